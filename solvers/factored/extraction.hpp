#pragma once

#include <gramsmith/framework/model/result.hpp>
#include <gramsmith/solvers/factored/iterates.hpp>

namespace gramsmith::detail {

struct ExtractedGraph {
  GraphFactors factors;
  /// ‖X‖ and ⟨W − shift·11ᵀ, X⟩.
  double norm = 0.0;
  double on_input = 0.0;
};

/// G = Π(X) for the entrywise sets, in double precision and in the input's own unit.
ExtractedGraph extract_graph(FactoredIterates& iterates);

struct GraphDistances {
  double to_iterate = 0.0;
  /// ‖G − W‖² + 2·shift·Σ G_ij
  double objective = 0.0;
};

/// Of an extracted graph whose BBᵀ has since been scaled to `kept` times X.
GraphDistances measure_graph(const ExtractedGraph& graph, double kept, const arma::sp_mat& input,
                             double shift);

/// Fills in each set's multiplier norm.
void report_multipliers(const Problem& problem, FactoredIterates& iterates,
                        std::vector<SetReport>& reports);

}  // namespace gramsmith::detail
