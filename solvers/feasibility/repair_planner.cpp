#include <algorithm>
#include <cmath>
#include <numbers>

#include <gramsmith/framework/linalg/lapack_armadillo.hpp>
#include <gramsmith/solvers/feasibility/repair_planner.hpp>
#include <gramsmith/solvers/spectral/spectrum_projection.hpp>

namespace gramsmith::detail {
namespace {

/// Relative to ‖G‖: what a repair adds beyond the floor, to outweigh the rounding of a projection
/// and of Cholesky's factorisation; and a shortfall that is only rounding.
constexpr double floor_margin = 2e-13;
constexpr double floor_rounding = 1e-14;
/// Row sums are kept unless that makes the move this many times as long.
constexpr double price_of_row_sums = 4.0;
/// In tolerances: where shrinking aims to leave the trace's error, and the most that it may shrink
/// for that before further iterations are the better way.
constexpr double trace_target = 0.95;
constexpr double most_trace_share = 0.45;
/// Factored storage forms no larger block.
constexpr arma::uword largest_anchor_block = 2'000;

struct Floor {
  std::size_t member;
  double value;
};

std::optional<Floor> highest_floor(const Problem& problem, arma::uword n, double scale) {
  std::optional<Floor> highest;
  for (const std::size_t member : problem.of_kind(problem.all(), SetKind::spectral)) {
    const auto value = eigenvalue_floor(problem.sets[member], n, scale);
    if (value && (!highest || *value > highest->value)) {
      highest = {member, *value};
    }
  }
  return highest;
}

bool eigenvalues_exceed(arma::mat graph, double level) {
  graph.diag() -= level;
  return is_positive_definite(lower(graph));
}

/// The diagonal entry of a node without edges is an eigenvalue, and has no bearing on the others.
void spare_isolated(const arma::mat& graph, double floor, arma::vec& lift) {
  for (arma::uword j = 0; j < graph.n_cols; ++j) {
    if (arma::accu(graph.col(j) != 0.0) == (graph.at(j, j) != 0.0 ? 1U : 0U)) {
      lift[j] = std::max(floor - graph.at(j, j), 0.0);
    }
  }
}

/// The least share of the way from `from` to `to` that ends at or below `most`, or infinity.
double share_to_reach(double from, double to, double most) {
  if (from <= most) {
    return 0.0;
  }
  return to < most ? (from - most) / (from - to) : arma::datum::inf;
}

}  // namespace

std::optional<Repair> RepairPlanner::plan(const std::function<Draft(std::size_t)>& draft_beside,
                                          double scale) {
  const std::optional<Floor> floor = highest_floor(problem_, n_, scale);
  if (!floor) {
    return std::nullopt;
  }
  draft_ = draft_beside(floor->member);
  const bool dense = draft_.graph != nullptr;
  Outline graph{floor->value, scale, draft_.diagonal(), {}, {}, diagonal_bounds(problem_, n_)};
  // A correlation or covariance matrix will be factorised, so it must not even be singular.
  const bool fixed_diagonal = std::ranges::any_of(graph.bounds, [&](const Interval& bounds) {
    return bounds.lower == bounds.upper && bounds.upper > graph.floor;
  });
  const double wanted =
      graph.floor + (scale * (fixed_diagonal ? floor_margin / 2 : -floor_rounding));
  if (dense && eigenvalues_exceed(*draft_.graph, wanted)) {
    return Repair{};
  }
  // Where the diagonal cannot rise, the largest lift sets the share, and an even one is the least.
  const bool has_rows = !problem_.of_kind(problem_.all(), SetKind::row_sums).empty();
  graph.lift = draft_.lift(fixed_diagonal || has_rows);
  graph.lift(arma::find(graph.diagonal > floor_margin * scale)) += floor_margin * scale;
  if (dense) {
    spare_isolated(*draft_.graph, graph.floor, graph.lift);
  }
  std::optional<Repair> repair = mix(graph);
  if (!repair) {
    return std::nullopt;
  }
  if (has_rows) {
    graph.row_sums = draft_.row_sums();
    if (auto keeping = mix(graph); keeping && keeping->move <= price_of_row_sums * repair->move) {
      return keeping;
    }
    graph.row_sums.reset();
  }
  return with_trace_held(graph, std::move(*repair));
}

// The lift adds up over all n nodes, so the trace feels it far more than the Frobenius norm does.
Repair RepairPlanner::with_trace_held(const Outline& graph, Repair repair) {
  const double excess = repair.trace_error - (trace_target * tolerance_);
  if (excess <= 0.0 || excess > most_trace_share * tolerance_) {
    return repair;
  }
  auto shrunk = mix(graph, repair.share + excess);
  return shrunk && shrunk->trace_error < repair.trace_error - (shrunk->share - repair.share) / 2
             ? std::move(*shrunk)
             : std::move(repair);
}

std::optional<Repair> RepairPlanner::mix(const Outline& graph, double least_share) {
  const bool keeps_rows = !graph.row_sums.is_empty();
  Repair repair{.share = least_share, .diagonal = graph.diagonal + graph.lift};
  const bool fits = std::ranges::equal(
      repair.diagonal, graph.bounds,
      [](double entry, const Interval& bounds) { return entry <= bounds.upper; });
  if (keeps_rows || !fits || least_share > 0.0) {
    const std::optional<Anchor>& anchor = anchor_for(graph);
    if (!anchor) {
      return std::nullopt;
    }
    const arma::vec ones(n_, arma::fill::ones);
    const arma::vec sums = anchor->diagonal + anchor->below * ones + (ones.t() * anchor->below).t();
    for (arma::uword i = 0; i < n_; ++i) {
      const double for_row =
          keeps_rows ? share_to_reach(graph.lift[i], sums[i] - graph.row_sums[i], 0.0) : 0.0;
      repair.share = std::max(
          {repair.share, for_row,
           share_to_reach(repair.diagonal[i], anchor->diagonal[i], graph.bounds[i].upper)});
    }
    if (repair.share >= 1.0) {
      return std::nullopt;
    }
    repair.anchor = anchor->below;
    if (keeps_rows) {
      repair.diagonal = graph.diagonal +
                        repair.share * (graph.row_sums - graph.diagonal - sums + anchor->diagonal);
    } else {
      repair.diagonal += repair.share * (anchor->diagonal - repair.diagonal);
    }
  }
  for (arma::uword i = 0; i < n_; ++i) {
    repair.diagonal[i] =
        std::clamp(repair.diagonal[i], graph.bounds[i].lower, graph.bounds[i].upper);
  }
  // The entries of G and of K off the diagonal mostly agree in sign, so this errs on the long side.
  const double beside = std::sqrt(
      std::max((graph.norm * graph.norm) - arma::dot(graph.diagonal, graph.diagonal), 0.0));
  repair.move = std::hypot(repair.share * beside,
                           repair.share * std::numbers::sqrt2 * arma::norm(repair.anchor, "fro"),
                           arma::norm(repair.diagonal - graph.diagonal));
  if (const double after = trace_error(repair.diagonal, graph.norm);
      after > trace_error(graph.diagonal, graph.norm)) {
    repair.trace_error = after;
  }
  return repair;
}

const std::optional<Anchor>& RepairPlanner::anchor_for(const Outline& graph) {
  const bool keeps_rows = !graph.row_sums.is_empty();
  const auto [place, is_new] = anchors_.try_emplace(keeps_rows);
  if (is_new) {
    const Members members =
        keeps_rows ? problem_.all() : problem_.of_kind(problem_.all(), SetKind::entrywise);
    const auto blocks = find_forced_blocks(
        problem_, members, n_, draft_.graph != nullptr ? n_ : largest_anchor_block, memory_limit_);
    place->second = blocks ? find_anchor(*blocks, graph.floor) : std::nullopt;
  }
  return place->second;
}

double RepairPlanner::trace_error(const arma::vec& diagonal, double scale) const {
  const double trace = arma::accu(diagonal);
  double worst = 0.0;
  for (const AnySet& set : problem_.sets) {
    if (set.shares_spectrum()) {
      worst = std::max(worst, trace_violation(set, n_, trace));
    }
  }
  return worst / std::max(std::abs(trace), scale);
}

}  // namespace gramsmith::detail
