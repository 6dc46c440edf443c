#pragma once

#include <map>
#include <optional>
#include <vector>

#include <armadillo>

#include <gramsmith/framework/base/options.hpp>
#include <gramsmith/solvers/feasibility/forced_blocks.hpp>
#include <gramsmith/solvers/feasibility/repair.hpp>

namespace gramsmith::detail {

/// A matrix K with no eigenvalue below a floor, whose entries off the diagonal are within their
/// bounds, and whose diagonal is as far below its upper bounds as a short search can put it.
struct Anchor {
  arma::vec diagonal;
  /// The entries below the diagonal.
  arma::sp_mat below;
};

/// Where no entry is forced it is floor · I. Returns nothing if some block leaves no room.
std::optional<Anchor> find_anchor(const ForcedBlocks& blocks, double floor);

/// Plans the repair of a graph G that is inside its entrywise sets, and just below the floor that a
/// spectral set puts under its eigenvalues. With G + diag(d) and an anchor K both above the floor,
///
///     G ← (1 − t)(G + diag(d)) + tK
///
/// for the least t that keeps the diagonal under its bounds, the row sums where they were and the
/// trace within the tolerance. The diagonal is then raised to meet its lower bounds and those sums,
/// which lowers no eigenvalue.
class RepairPlanner {
 public:
  RepairPlanner(const Problem& problem, arma::uword n, const Options& options)
      : problem_(problem),
        n_(n),
        tolerance_(options.tolerance),
        memory_limit_(options.memory_limit) {}

  /// For an algorithm's present graph, whose norm is `scale`. Returns nothing if there is no floor,
  /// or no room above it.
  std::optional<Repair> plan(const std::function<Draft(std::size_t member)>& draft_beside,
                             double scale);

  /// What the last plan was for.
  [[nodiscard]] const Draft& draft() const { return draft_; }

 private:
  /// What a plan knows of G.
  struct Outline {
    double floor;
    double norm;
    arma::vec diagonal;
    /// Empty unless they are to be kept.
    arma::vec row_sums;
    arma::vec lift;
    std::vector<Interval> bounds;
  };

  std::optional<Repair> mix(const Outline& graph, double least_share = 0.0);
  Repair with_trace_held(const Outline& graph, Repair repair);
  const std::optional<Anchor>& anchor_for(const Outline& graph);
  [[nodiscard]] double trace_error(const arma::vec& diagonal, double scale) const;

  const Problem& problem_;
  arma::uword n_;
  double tolerance_;
  std::optional<double> memory_limit_;
  Draft draft_;
  /// By whether they heed the row sums.
  std::map<bool, std::optional<Anchor>> anchors_;
};

}  // namespace gramsmith::detail
