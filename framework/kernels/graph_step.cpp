#include <algorithm>
#include <cmath>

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
      bounds_(problem, problem.of_kind(problem.graph_step, SetKind::entrywise), n_),
      no_shift_(n_),
      counts_(n_, arma::fill::value(2.0)),
      minimizer_(n_),
      updated_(n_),
      normal_(n_),
      multiplier_(n_) {
  counts_.front() = 1.0;
  const Members rows = problem.of_kind(problem.graph_step, SetKind::row_sums);
  if (!rows.empty()) {
    newton_.emplace(bounds_, tabulate_row_sums(problem.sets[rows.front()], n_));
    newton_target_.zeros(n_, n_);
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
    for (arma::uword j = 0; j < n_; ++j) {
      minimize(j, advance, step.next_penalty, graph, blocks, from_diagonal(newton_target_, j));
    }
    norms.failed = !newton_->solve(newton_target_);
    // The graph is the exact projection for the row sums reached, not quite for those wanted.
    norms.support = 2 * weight * arma::dot(newton_->shift(), newton_->excess());
  }
  const arma::vec& shift = newton_ ? newton_->shift() : no_shift_;
  for (BlockState& block : blocks) {
    block.distance = block.skew_norm * block.skew_norm;
    norms.support += block.skew_support;
  }
  for (arma::uword j = 0; j < n_; ++j) {
    minimize(j, advance, step.next_penalty, graph, blocks, minimizer_.memptr());
    clamp_column(j, shift);
    for (BlockState& block : blocks) {
      update_block(j, step, graph, block, norms);
    }
    update_column(j, weight, graph, norms);
  }
  for (BlockState& block : blocks) {
    norms.primal += block.distance;
    block.distance = std::sqrt(block.distance);
  }
  for (double* square : {&norms.primal, &norms.step, &norms.graph, &norms.multiplier,
                         &norms.distance_to_input, &norms.normal}) {
    *square = std::sqrt(*square);
  }
  norms.dual = static_cast<double>(blocks.size()) * step.penalty * norms.step;
  return norms;
}

void GraphStep::minimize(arma::uword j, double advance, double penalty, const arma::mat& graph,
                         const std::vector<BlockState>& blocks, double* minimizer) const {
  const arma::uword length = n_ - j;
  const double* w = from_diagonal(input_, j);
  if (blocks.empty()) {
    std::copy_n(w, length, minimizer);
    return;
  }
  const double* g = from_diagonal(graph, j);
  const auto count = static_cast<double>(blocks.size());
  const double mean = 1.0 / count;
  const double inverse = 1.0 / penalty;
  std::fill_n(minimizer, length, 0.0);
  for (const BlockState& block : blocks) {
    const double* x = from_diagonal(block.copy, j);
    const double* l = from_diagonal(block.multiplier, j);
#pragma omp simd
    for (arma::uword k = 0; k < length; ++k) {
      minimizer[k] += mean * (x[k] + (l[k] + advance * (x[k] - g[k])) * inverse);
    }
  }
  const double share = 1.0 - (block_pull_ / distance_curvature);
  if (problem_.objective.entrywise && share > 0.0) {
    problem_.objective.column_prox(j, share / (count * penalty), w, {minimizer, length});
  }
}

void GraphStep::clamp_column(arma::uword j, const arma::vec& shift) {
  const arma::uword length = n_ - j;
  const ColumnBounds bounds = bounds_.column(j);
  const double* shifts = shift.memptr() + j;
  const double own_shift = shift[j];
  const double* minimizer = minimizer_.memptr();
  double* updated = updated_.memptr();
#pragma omp simd
  for (arma::uword k = 0; k < length; ++k) {
    updated[k] = bounds.clamp(minimizer[k] + shifts[k] + own_shift, k);
  }
  for (arma::vec* sum : {&normal_, &multiplier_}) {
    std::fill_n(sum->memptr(), length, 0.0);
  }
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

void GraphStep::update_column(arma::uword j, double weight, arma::mat& graph, Norms& squares) {
  const double* w = from_diagonal(input_, j);
  double* g = from_diagonal(graph, j);
  const double* counts = counts_.memptr();
  const double* minimizer = minimizer_.memptr();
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
  double support = 0.0;
#pragma omp simd reduction(+ : step, size, multiplier, distance, normal, on_input, support)
  for (arma::uword k = 0; k < length; ++k) {
    const double count = counts[k];
    const double entry = updated[k];
    const double own_normal = weight * (minimizer[k] - entry);
    const double y = normals[k] + own_normal;
    step += count * (entry - g[k]) * (entry - g[k]);
    size += count * entry * entry;
    multiplier += count * multipliers[k] * multipliers[k];
    distance += count * (entry - w[k]) * (entry - w[k]);
    normal += count * y * y;
    on_input += count * y * w[k];
    support += count * own_normal * entry;
    g[k] = entry;
  }
  squares.step += step;
  squares.graph += size;
  squares.multiplier += multiplier;
  squares.distance_to_input += distance;
  squares.normal += normal;
  squares.normal_on_input += on_input;
  squares.support += support;
}

double GraphStep::own_weight(double penalty, std::size_t blocks) const {
  const double curvature =
      problem_.objective.squared_distance ? distance_curvature - block_pull_ : 0.0;
  return curvature + (static_cast<double>(blocks) * penalty);
}

void GraphStep::report(const Step& step, const std::vector<BlockState>& blocks,
                       ResultData& result) {
  const double weight = own_weight(step.next_penalty, blocks.size());
  const arma::vec& shift = newton_ ? newton_->shift() : no_shift_;
  const Members entrywise = problem_.of_kind(problem_.graph_step, SetKind::entrywise);
  arma::vec squares(problem_.sets.size());
  for (arma::uword j = 0; j < n_; ++j) {
    // Undoing the late multiplier step recovers the minimiser that was clamped.
    minimize(j, -step.late * step.next_penalty, step.next_penalty, result.graph, blocks,
             minimizer_.memptr());
    minimizer_.head(n_ - j) += shift.tail(n_ - j) + shift[j];
    // Each set is credited with what it cuts off after the sets before it.
    for (const std::size_t member : entrywise) {
      const ColumnBounds bounds = bounds_.column_of(problem_.sets[member], j);
      for (arma::uword k = 0; k < n_ - j; ++k) {
        const double cut = minimizer_[k] - bounds.clamp(minimizer_[k], k);
        squares[member] += counts_[k] * cut * cut;
        minimizer_[k] -= cut;
      }
    }
  }
  for (const std::size_t member : problem_.graph_step) {
    SetReport& report = result.constraints[member];
    if (problem_.sets[member].kind == SetKind::entrywise) {
      report.multiplier_norm = weight * std::sqrt(squares[member]);
    } else {
      report.multiplier_norm = weight * row_shift_norm(shift);
      report.violation =
          distance_to_row_sums(result.graph, tabulate_row_sums(problem_.sets[member], n_));
    }
  }
}

}  // namespace gramsmith::detail
