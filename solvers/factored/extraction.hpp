#pragma once

#include <gramsmith/framework/model/result.hpp>
#include <gramsmith/solvers/factored/iterates.hpp>

namespace gramsmith::detail {

struct ExtractedGraph {
  GraphFactors factors;
  /// ‖X‖ and ⟨W, X⟩.
  double norm = 0.0;
  double on_input = 0.0;
};

/// G = Π(X) for the entrywise sets, in double precision and in the input's own unit.
ExtractedGraph extract_graph(FactoredIterates& iterates);

struct GraphDistances {
  double to_iterate = 0.0;
  double squared_to_input = 0.0;
};

/// Of an extracted graph whose BBᵀ has since been scaled to `kept` times X.
GraphDistances measure_graph(const ExtractedGraph& graph, double kept, const arma::sp_mat& input);

/// Fills in each set's multiplier norm.
void report_multipliers(const Problem& problem, FactoredIterates& iterates,
                        std::vector<SetReport>& reports);

}  // namespace gramsmith::detail
