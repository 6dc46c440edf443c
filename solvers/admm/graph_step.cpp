#include <algorithm>
#include <cmath>
#include <utility>

#include <gramsmith/framework/linalg/row_shift.hpp>
#include <gramsmith/framework/linalg/triangles.hpp>
#include <gramsmith/solvers/admm/column_kernels.hpp>
#include <gramsmith/solvers/admm/graph_step.hpp>
#include <gramsmith/solvers/driver/monitor.hpp>
#include <gramsmith/solvers/feasibility/entry_multipliers.hpp>

namespace gramsmith::detail {
namespace {

constexpr arma::uword strip_columns = 32;

template <class Matrix>
auto* from_diagonal(Matrix& matrix, arma::uword column) {
  return matrix.colptr(column) + column;
}

/// Whether a set on the row sums has one of them, or their total, at a bound.
bool holds_rows(const AnySet& set, const arma::vec& sums) {
  const auto touches = [](double sum, const Interval& bounds) {
    return std::min(sum - bounds.lower, bounds.upper - sum) <= 1e-9 * std::abs(sum);
  };
  bool holds = set.kind == SetKind::row_sums || touches(arma::accu(sums), set.total);
  for (arma::uword row = 0; row < sums.n_elem; ++row) {
    holds = holds || touches(sums[row], bounds_of_row(set, row));
  }
  return holds;
}

void add_squares(const Norms& part, Norms& total) {
  for (double Norms::* const sum :
       {&Norms::step, &Norms::graph, &Norms::multiplier, &Norms::distance_to_input, &Norms::normal,
        &Norms::normal_on_input, &Norms::support}) {
    total.*sum += part.*sum;
  }
}

}  // namespace

GraphStep::GraphStep(const Problem& problem, const arma::mat& input)
    : problem_(problem),
      input_(input),
      n_(input.n_rows),
      block_pull_(distance_curvature * problem.plan.block_share()),
      squared_distance_(problem.objective.squared_distance()),
      terms_(problem, squared_distance_ ? Members{} : problem.plan.graph_step.terms, input),
      projects_(terms_.affine()),
      bounds_(problem, problem.of_kind(problem.plan.graph_step.sets, SetKind::entrywise), n_),
      shift_(n_),
      exact_shift_(n_),
      pool_(useful_threads()),
      rooms_(pool_.size(), ColumnRoom(n_)),
      strip_squares_((n_ + strip_columns - 1) / strip_columns) {
  impose_rows(problem.plan.graph_step);
}

std::size_t GraphStep::useful_threads() const {
  // Below this many columns for each, a pass is over before a thread has woken.
  constexpr arma::uword least_columns = 400;
  if (!projects_ || bounds_.calls_sets()) {
    return 1;
  }
  return std::clamp<std::size_t>(n_ / least_columns, 1, thread_count());
}

void GraphStep::impose_rows(const Group& among) {
  if (problem_.has_rows(among)) {
    newton_.emplace(bounds_, RowFunction(problem_, among, n_));
  }
}

// The spectral block spreads a row's correction over all its entries, and the clamp takes back all
// but the free ones' share.
void GraphStep::share_rows_if_sparse(const arma::mat& graph) {
  if (!newton_ && problem_.may_share_rows() && 4 * bounds_.count_free(graph) < n_ * n_ / 2) {
    impose_rows({problem_.plan.blocks.front().sets});
  }
}

void GraphStep::aim(double penalty, const arma::mat& graph, std::vector<BlockState>& blocks) const {
  const double inverse = 1.0 / block_weight(penalty);
  for (BlockState& block : blocks) {
    for (arma::uword j = 0; j < n_; ++j) {
      for (arma::uword i = j; i < n_; ++i) {
        block.point.at(i, j) = block_point(graph.at(i, j), input_.at(i, j),
                                           block.multiplier.at(i, j), block_pull_, inverse);
      }
    }
  }
}

Norms GraphStep::run(const Step& step, arma::mat& graph, std::vector<BlockState>& blocks) {
  const double weight = own_weight(step.next_penalty, blocks.size());
  Norms norms;
  if (newton_) {
    RowSumNewton& newton = *newton_;
    norms.failed = !find_shift(newton, step, graph, blocks);
    // The graph is the exact projection for the row sums reached, not quite for those wanted.
    norms.support = 2 * weight * arma::dot(exact_shift_, newton.excess());
    norms.force = newton.rows().has_terms() ? weight * row_shift_norm(shift_) : 0.0;
  }
  strip_distances_.zeros(blocks.size(), strip_squares_.size());
  pool_.run(strip_squares_.size(), [&](std::size_t strip, std::size_t member) {
    run_strip(strip, rooms_[member], step, graph, blocks);
  });
  for (const Norms& squares : strip_squares_) {
    add_squares(squares, norms);
  }
  for (std::size_t b = 0; b < blocks.size(); ++b) {
    const BlockState& block = blocks[b];
    norms.primal +=
        (block.hidden_residual * block.hidden_residual) + arma::accu(strip_distances_.row(b));
    norms.support += block.hidden_support;
  }
  for (double* square : {&norms.primal, &norms.step, &norms.graph, &norms.multiplier,
                         &norms.distance_to_input, &norms.normal}) {
    *square = std::sqrt(*square);
  }
  const bool proximal_point = blocks.empty() && !squared_distance_;
  norms.dual = norms.step * (proximal_point ? step.next_penalty
                                            : static_cast<double>(blocks.size()) * step.penalty);
  norms.dual += weight * row_shift_norm(exact_shift_ - shift_);
  return norms;
}

void GraphStep::run_strip(std::size_t strip, ColumnRoom& room, const Step& step, arma::mat& graph,
                          std::vector<BlockState>& blocks) {
  const double weight = own_weight(step.next_penalty, blocks.size());
  BlockRates rates{.early = step.early * step.penalty,
                   .late = step.late * step.next_penalty,
                   .weight = 0.0,
                   .pull = block_pull_,
                   .inverse = 1.0 / block_weight(step.next_penalty)};
  Norms squares;
  const arma::uword first = strip * strip_columns;
  for (arma::uword j = first; j < std::min(first + strip_columns, n_); ++j) {
    const GraphColumn column{n_ - j,
                             from_diagonal(input_, j),
                             from_diagonal(graph, j),
                             room.minimizer.memptr(),
                             room.updated.memptr(),
                             room.normal.memptr(),
                             room.multiplier.memptr()};
    minimize(j, rates.early, step.next_penalty, graph, blocks, column.minimizer);
    const ColumnBounds bounds = bounds_.column(j, room.bounds);
    clamp_minimizer(column, bounds);
    for (std::size_t b = 0; b < blocks.size(); ++b) {
      BlockState& block = blocks[b];
      rates.weight = block.weight;
      strip_distances_.at(b, strip) +=
          advance_block(column,
                        {from_diagonal(block.copy, j), from_diagonal(block.multiplier, j),
                         from_diagonal(block.point, j)},
                        rates, squares);
    }
    const double* shift = exact_shift_.memptr() + j;
    squares.support += projects_ ? add_clamp_normal(column, weight, shift)
                                 : add_cancelling_normal(column, weight, shift, bounds);
    advance_graph(column, squares);
  }
  strip_squares_[strip] = squares;
}

void GraphStep::gather(arma::uword j, double advance, double penalty, const arma::mat& graph,
                       const std::vector<BlockState>& blocks, double* point) const {
  const arma::uword length = n_ - j;
  const double* g = from_diagonal(graph, j);
  if (blocks.empty()) {
    // One projection of the input, or else a step of the proximal point method.
    std::copy_n(squared_distance_ ? from_diagonal(input_, j) : g, length, point);
    return;
  }
  const double mean = 1.0 / static_cast<double>(blocks.size());
  std::fill_n(point, length, 0.0);
  for (const BlockState& block : blocks) {
    add_block_wish({point, length}, mean, from_diagonal(block.copy, j),
                   from_diagonal(block.multiplier, j), g, advance, penalty);
  }
}

double GraphStep::prox_step(double penalty, std::size_t blocks) const {
  const double share = 1.0 - (block_pull_ / distance_curvature);
  return share / (static_cast<double>(std::max<std::size_t>(blocks, 1)) * penalty);
}

void GraphStep::apply_prox(arma::uword j, double step, std::span<double> entries) const {
  if (step <= 0.0) {
    return;
  }
  if (squared_distance_) {
    pull_to_input(entries, from_diagonal(input_, j), step);
  } else {
    terms_.prox(j, step, entries);
  }
}

// The shift may follow an affine prox, and Newton's method then need not call it.
void GraphStep::minimize(arma::uword j, double advance, double penalty, const arma::mat& graph,
                         const std::vector<BlockState>& blocks, double* minimizer) const {
  const std::span entries(minimizer, n_ - j);
  const double step = prox_step(penalty, blocks.size());
  gather(j, advance, penalty, graph, blocks, minimizer);
  if (projects_) {
    apply_prox(j, step, entries);
  }
  if (newton_) {
    shift_column(entries, 1.0, minimizer, shift_.memptr() + j);
  }
  if (!projects_) {
    apply_prox(j, step, entries);
  }
}

bool GraphStep::find_shift(RowSumNewton& newton, const Step& step, const arma::mat& graph,
                           const std::vector<BlockState>& blocks) {
  const double length = prox_step(step.next_penalty, blocks.size());
  const RowSumNewton::Prox prox = [this, length](arma::uword j, double scale,
                                                 std::span<double> entries) {
    apply_prox(j, scale * length, entries);
  };
  const bool projects_input = squared_distance_ && blocks.empty();
  if (!projects_input) {
    newton_target_.set_size(n_, n_);
    pool_.run(n_, [&](std::size_t j, std::size_t /*member*/) {
      double* column = from_diagonal(newton_target_, j);
      gather(j, step.early * step.penalty, step.next_penalty, graph, blocks, column);
      if (projects_) {
        prox(j, 1.0, {column, n_ - j});
      }
    });
  }
  const bool reached =
      newton.solve(projects_input ? input_ : newton_target_,
                   own_weight(step.next_penalty, blocks.size()), projects_ ? nullptr : prox);
  shift_ = newton.shift();
  exact_shift_ = newton.exact_shift();
  return reached;
}

double GraphStep::own_weight(double penalty, std::size_t blocks) const {
  if (squared_distance_) {
    return distance_curvature - block_pull_ + (static_cast<double>(blocks) * penalty);
  }
  return (projects_ ? terms_.curvature() : 0.0) +
         (static_cast<double>(std::max<std::size_t>(blocks, 1)) * penalty);
}

void GraphStep::report(const Step& step, const std::vector<BlockState>& blocks,
                       ResultData& result) {
  const double weight = own_weight(step.next_penalty, blocks.size());
  double* minimizer = rooms_.front().minimizer.memptr();
  const arma::vec cuts = entry_multiplier_norms(problem_, bounds_, n_, [&](arma::uword j) {
    // Undoing the late multiplier step recovers the minimiser that was clamped.
    minimize(j, -step.late * step.next_penalty, step.next_penalty, result.graph, blocks, minimizer);
    return minimizer;
  });
  // Row sums that stand twice are counted once.
  double of_rows = weight * row_shift_norm(exact_shift_);
  if (problem_.may_share_rows()) {
    const Members shared = problem_.of_kind(problem_.plan.blocks.front().sets, SetKind::row_sums);
    result.constraints[shared.front()].multiplier_norm = of_rows;
  }
  for (const std::size_t member : problem_.plan.graph_step.sets) {
    SetReport& report = result.constraints[member];
    if (problem_.sets[member].kind == SetKind::entrywise) {
      report.multiplier_norm = weight * cuts[member];
    } else if (holds_rows(problem_.sets[member], newton_ ? newton_->sums() : arma::vec())) {
      report.multiplier_norm = std::exchange(of_rows, 0.0);
    }
  }
}

void GraphStep::add_dual_parts(const Step& step, const arma::mat& graph,
                               const std::vector<BlockState>& blocks, const Reach& reach,
                               std::vector<DualPart>& parts) {
  const double weight = own_weight(step.next_penalty, blocks.size());
  const auto spread = [this](const arma::vec& shift) -> arma::mat {
    return arma::repmat(shift, 1, n_) + arma::repmat(shift.t(), n_, 1);
  };
  const ConvexFunction entries{[this](arma::mat& point, double length) {
                                 terms_.prox(point, length);
                                 bounds_.clamp(point);
                                 mirror_lower(point, point);
                                 return true;
                               },
                               [this](const arma::mat& point) { return terms_.value(point); }};
  const auto least_at = [entries, &graph, &reach](const arma::mat& slope) {
    return least_value(entries, slope.is_empty() ? 0 * graph : slope, graph, Space::entries, reach);
  };
  // The graph step leaves the multipliers equal to its subgradient.
  const arma::mat fixed = terms_.slopes().is_empty() ? arma::mat(n_, n_) : terms_.slopes();
  arma::mat own = weight * spread(shift_) - fixed;
  for (const BlockState& block : blocks) {
    own += arma::symmatl(block.multiplier);
  }
  parts.push_back({[own] { return arma::mat(own); },
                   [=](double factor) { return least_at(fixed + factor * own); }, least_at, fixed});
  if (!newton_) {
    return;
  }
  const RowSumNewton& newton = *newton_;
  const ConvexFunction rows{[&newton](arma::mat& sums, double length) {
                              sums = newton.rows().prox(sums, length).sums;
                              return true;
                            },
                            [&newton](const arma::mat& sums) { return newton.rows().value(sums); }};
  const double root = std::sqrt(static_cast<double>(n_));
  parts.push_back({[=, this] { return arma::mat(-weight * spread(exact_shift_)); },
                   [=, this, &newton, &reach](double factor) {
                     return least_value(
                         rows, -2 * weight * factor * exact_shift_, newton.sums(), Space::entries,
                         {.length = root * reach.length, .force = reach.force / root});
                   }});
}

}  // namespace gramsmith::detail
