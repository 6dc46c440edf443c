#include <algorithm>
#include <cmath>
#include <utility>

#include <gramsmith/framework/kernels/entry_credit.hpp>
#include <gramsmith/framework/kernels/graph_step.hpp>
#include <gramsmith/framework/kernels/row_shift.hpp>

namespace gramsmith::detail {
namespace {

/// The second derivative of ‖G − W‖².
constexpr double distance_curvature = 2.0;

template <class Matrix>
auto* from_diagonal(Matrix& matrix, arma::uword column) {
  return matrix.colptr(column) + column;
}

/// Written as a correction to g, so that an input which is already feasible comes back unchanged.
inline double block_point(double g, double w, double multiplier, double pull, double inverse) {
  return g + ((pull * (w - g) - multiplier) * inverse);
}

}  // namespace

GraphStep::GraphStep(const Problem& problem, const arma::mat& input)
    : problem_(problem),
      input_(input),
      n_(input.n_rows),
      block_pull_(distance_curvature * problem.block_share()),
      projects_(problem.objective.squared_distance || !problem.objective.entrywise),
      bounds_(problem, problem.of_kind(problem.graph_step, SetKind::entrywise), n_),
      shift_(n_),
      counts_(n_, arma::fill::value(2.0)),
      minimizer_(n_),
      updated_(n_),
      normal_(n_),
      multiplier_(n_) {
  counts_.front() = 1.0;
  impose_rows(problem.graph_step);
}

void GraphStep::impose_rows(const Members& among) {
  const Members rows = problem_.of_kind(among, SetKind::row_sums);
  if (!rows.empty()) {
    newton_.emplace(bounds_, tabulate_row_sums(problem_.sets[rows.front()], n_));
    newton_target_.zeros(n_, n_);
  }
}

// The spectral block spreads a row's correction over all its entries, and the clamp takes back all
// but the free ones' share.
void GraphStep::share_rows_if_sparse(const arma::mat& graph) {
  if (!newton_ && problem_.may_share_rows() && 4 * bounds_.count_free(graph) < n_ * n_ / 2) {
    impose_rows(problem_.blocks.front());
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
  const double advance = step.early * step.penalty;
  const double weight = own_weight(step.next_penalty, blocks.size());
  Norms norms;
  if (newton_) {
    norms.failed = !find_shift(step, graph, blocks);
    // The graph is the exact projection for the row sums reached, not quite for those wanted.
    norms.support = 2 * weight * arma::dot(shift_, newton_->excess());
  }
  for (BlockState& block : blocks) {
    block.distance = block.skew_norm * block.skew_norm;
    norms.support += block.skew_support;
  }
  for (arma::uword j = 0; j < n_; ++j) {
    minimize(j, advance, step.next_penalty, graph, blocks);
    const ColumnBounds bounds = clamp_column(j);
    for (BlockState& block : blocks) {
      update_block(j, step, graph, block, norms);
    }
    add_own_normal(j, weight, bounds, norms);
    update_column(j, graph, norms);
  }
  for (BlockState& block : blocks) {
    norms.primal += block.distance;
    block.distance = std::sqrt(block.distance);
  }
  for (double* square : {&norms.primal, &norms.step, &norms.graph, &norms.multiplier,
                         &norms.distance_to_input, &norms.normal}) {
    *square = std::sqrt(*square);
  }
  const bool proximal_point = blocks.empty() && !projects_;
  norms.dual = norms.step * (proximal_point ? step.next_penalty
                                            : static_cast<double>(blocks.size()) * step.penalty);
  return norms;
}

void GraphStep::gather(arma::uword j, double advance, double penalty, const arma::mat& graph,
                       const std::vector<BlockState>& blocks, double* point) const {
  const arma::uword length = n_ - j;
  const double* g = from_diagonal(graph, j);
  if (blocks.empty()) {
    // One projection of the input, or else a step of the proximal point method.
    std::copy_n(projects_ ? from_diagonal(input_, j) : g, length, point);
    return;
  }
  const double mean = 1.0 / static_cast<double>(blocks.size());
  const double inverse = 1.0 / penalty;
  std::fill_n(point, length, 0.0);
  for (const BlockState& block : blocks) {
    const double* x = from_diagonal(block.copy, j);
    const double* l = from_diagonal(block.multiplier, j);
#pragma omp simd
    for (arma::uword k = 0; k < length; ++k) {
      point[k] += mean * (x[k] + (l[k] + advance * (x[k] - g[k])) * inverse);
    }
  }
}

double GraphStep::prox_step(double penalty, std::size_t blocks) const {
  const double share = 1.0 - (block_pull_ / distance_curvature);
  return share / (static_cast<double>(std::max<std::size_t>(blocks, 1)) * penalty);
}

void GraphStep::apply_prox(arma::uword j, double step, std::span<double> entries) const {
  if (problem_.objective.entrywise && step > 0.0) {
    problem_.objective.column_prox(j, step, from_diagonal(input_, j), entries);
  }
}

// The Frobenius prox is affine, so the shift may follow it, and Newton's method need not call it.
void GraphStep::minimize(arma::uword j, double advance, double penalty, const arma::mat& graph,
                         const std::vector<BlockState>& blocks) {
  const arma::uword length = n_ - j;
  const double step = prox_step(penalty, blocks.size());
  gather(j, advance, penalty, graph, blocks, minimizer_.memptr());
  if (projects_) {
    apply_prox(j, step, {minimizer_.memptr(), length});
  }
  if (newton_) {
    minimizer_.head(length) = minimizer_.head(length) + shift_.tail(length) + shift_[j];
  }
  if (!projects_) {
    apply_prox(j, step, {minimizer_.memptr(), length});
  }
}

bool GraphStep::find_shift(const Step& step, const arma::mat& graph,
                           const std::vector<BlockState>& blocks) {
  const double length = prox_step(step.next_penalty, blocks.size());
  const RowSumNewton::Prox prox = [this, length](arma::uword j, double scale,
                                                 std::span<double> entries) {
    apply_prox(j, scale * length, entries);
  };
  for (arma::uword j = 0; j < n_; ++j) {
    double* column = from_diagonal(newton_target_, j);
    gather(j, step.early * step.penalty, step.next_penalty, graph, blocks, column);
    if (projects_) {
      prox(j, 1.0, {column, n_ - j});
    }
  }
  // NOLINTBEGIN(bugprone-unchecked-optional-access): the caller has checked.
  const bool reached = newton_->solve(newton_target_, own_weight(step.next_penalty, blocks.size()),
                                      projects_ ? nullptr : prox);
  shift_ = newton_->shift();
  // NOLINTEND(bugprone-unchecked-optional-access)
  return reached;
}

ColumnBounds GraphStep::clamp_column(arma::uword j) {
  const arma::uword length = n_ - j;
  const ColumnBounds bounds = bounds_.column(j);
  const double* minimizer = minimizer_.memptr();
  double* updated = updated_.memptr();
#pragma omp simd
  for (arma::uword k = 0; k < length; ++k) {
    updated[k] = bounds.clamp(minimizer[k], k);
  }
  for (arma::vec* sum : {&normal_, &multiplier_}) {
    std::fill_n(sum->memptr(), length, 0.0);
  }
  return bounds;
}

// Under another objective the clamp hides part of the normal in the prox. Any normal of the bounds
// serves a certificate, so this takes the one that cancels most of the others.
void GraphStep::add_own_normal(arma::uword j, double weight, const ColumnBounds& bounds,
                               Norms& squares) {
  const arma::uword length = n_ - j;
  const double* counts = counts_.memptr();
  const double* minimizer = minimizer_.memptr();
  const double* updated = updated_.memptr();
  const double* shifts = shift_.memptr() + j;
  double* normals = normal_.memptr();
  double support = 0.0;
  if (projects_) {
#pragma omp simd reduction(+ : support)
    for (arma::uword k = 0; k < length; ++k) {
      const double own = weight * (minimizer[k] - updated[k] - shifts[k] - shifts[0]);
      normals[k] += own;
      support += counts[k] * own * updated[k];
    }
  } else {
    for (arma::uword k = 0; k < length; ++k) {
      const double of_rows = -weight * (shifts[k] + shifts[0]);
      const double wanted = -(normals[k] + of_rows);
      const bool allowed = updated[k] == (wanted < 0.0 ? bounds.lower[k] : bounds.upper[k]);
      const double own = allowed ? -normals[k] : of_rows;
      normals[k] += own;
      support += counts[k] * own * updated[k];
    }
  }
  squares.support += support;
}

void GraphStep::update_block(arma::uword j, const Step& step, const arma::mat& graph,
                             BlockState& block, Norms& squares) {
  const double* w = from_diagonal(input_, j);
  const double* g = from_diagonal(graph, j);
  const double* x = from_diagonal(block.copy, j);
  double* l = from_diagonal(block.multiplier, j);
  double* v = from_diagonal(block.point, j);
  const double* counts = counts_.memptr();
  const double* updated = updated_.memptr();
  double* normals = normal_.memptr();
  double* multipliers = multiplier_.memptr();
  const arma::uword length = n_ - j;
  const double next_rho = step.next_penalty;
  const double early = step.early * step.penalty;
  const double late = step.late * next_rho;
  const double weight = block.weight;
  const double pull = block_pull_;
  const double inverse = 1.0 / block_weight(next_rho);
  double distance = 0.0;
  double support = 0.0;
#pragma omp simd reduction(+ : distance, support)
  for (arma::uword k = 0; k < length; ++k) {
    const double before = x[k] - g[k];
    const double after = x[k] - updated[k];
    const double normal = weight * (v[k] - x[k]);
    l[k] += early * before + late * after;
    v[k] = block_point(updated[k], w[k], l[k], pull, inverse);
    normals[k] += normal;
    multipliers[k] += l[k];
    distance += counts[k] * after * after;
    support += counts[k] * normal * x[k];
  }
  block.distance += distance;
  squares.support += support;
}

void GraphStep::update_column(arma::uword j, arma::mat& graph, Norms& squares) {
  const double* w = from_diagonal(input_, j);
  double* g = from_diagonal(graph, j);
  const double* counts = counts_.memptr();
  const double* updated = updated_.memptr();
  const double* normals = normal_.memptr();
  const double* multipliers = multiplier_.memptr();
  const arma::uword length = n_ - j;
  double step = 0.0;
  double size = 0.0;
  double multiplier = 0.0;
  double distance = 0.0;
  double normal = 0.0;
  double on_input = 0.0;
#pragma omp simd reduction(+ : step, size, multiplier, distance, normal, on_input)
  for (arma::uword k = 0; k < length; ++k) {
    const double count = counts[k];
    const double entry = updated[k];
    const double y = normals[k];
    step += count * (entry - g[k]) * (entry - g[k]);
    size += count * entry * entry;
    multiplier += count * multipliers[k] * multipliers[k];
    distance += count * (entry - w[k]) * (entry - w[k]);
    normal += count * y * y;
    on_input += count * y * w[k];
    g[k] = entry;
  }
  squares.step += step;
  squares.graph += size;
  squares.multiplier += multiplier;
  squares.distance_to_input += distance;
  squares.normal += normal;
  squares.normal_on_input += on_input;
}

double GraphStep::own_weight(double penalty, std::size_t blocks) const {
  const double curvature =
      problem_.objective.squared_distance ? distance_curvature - block_pull_ : 0.0;
  return curvature +
         (static_cast<double>(projects_ ? blocks : std::max<std::size_t>(blocks, 1)) * penalty);
}

void GraphStep::report(const Step& step, const std::vector<BlockState>& blocks,
                       ResultData& result) {
  const double weight = own_weight(step.next_penalty, blocks.size());
  const arma::vec cuts = credit_cuts(problem_, bounds_, n_, [&](arma::uword j) {
    // Undoing the late multiplier step recovers the minimiser that was clamped.
    minimize(j, -step.late * step.next_penalty, step.next_penalty, result.graph, blocks);
    return minimizer_.memptr();
  });
  // Row sums that stand twice are credited once.
  double of_rows = weight * row_shift_norm(shift_);
  if (problem_.may_share_rows()) {
    const Members shared = problem_.of_kind(problem_.blocks.front(), SetKind::row_sums);
    result.constraints[shared.front()].multiplier_norm = of_rows;
  }
  for (const std::size_t member : problem_.graph_step) {
    SetReport& report = result.constraints[member];
    if (problem_.sets[member].kind == SetKind::entrywise) {
      report.multiplier_norm = weight * cuts[member];
    } else {
      report.multiplier_norm = std::exchange(of_rows, 0.0);
      report.violation =
          distance_to_row_sums(result.graph, tabulate_row_sums(problem_.sets[member], n_));
    }
  }
}

}  // namespace gramsmith::detail
