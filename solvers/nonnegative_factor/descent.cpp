#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include <gramsmith/solvers/nonnegative_factor/descent.hpp>

namespace gramsmith::detail {
namespace {

/// The gradient of this many entries stays in the first cache until its step is taken.
constexpr std::size_t tile_entries = 2'048;
/// Each chunk has a BᵀB of its own, which must cost little beside its rows.
constexpr std::size_t chunk_rows_per_column = 16;
/// Until then, a row may take a column from a rival.
constexpr std::size_t free_steps = 50;
/// A step is this much shorter than the largest curvature met would allow.
constexpr double step_caution = 1.1;
/// A factor of a smaller norm counts as nearly zero.
constexpr double least_norm = 1e-3;

std::size_t tile_rows(std::size_t stride) {
  return std::max<std::size_t>(tile_entries / stride, 1);
}

std::size_t chunk_count(std::size_t rows, std::size_t stride) {
  return std::max<std::size_t>(rows / (chunk_rows_per_column * stride), rows > 256 ? 2 : 1);
}

}  // namespace

template <class Real>
FactorDescent<Real>::FactorDescent(const FactorModel& model, const arma::mat& warm)
    : model_(model, warm),
      constant_(model.constant),
      zeros_(model.labels, model.pairs, model_.places),
      rows_(model_.row_sums),
      next_(std::move(model_.start)),
      factor_(model_.places.size(), model.width),
      gradient_(model_.places.size(), model.width),
      masks_(model_.places.size()),
      table_(factor_.stride() + 2, model.width),
      pool_(std::min(thread_count(), chunk_count(masks_.size(), factor_.stride()))) {
  const std::size_t n = masks_.size();
  const std::size_t stride = factor_.stride();
  const std::size_t count = chunk_count(n, stride);
  for (std::size_t chunk = 0; chunk < count; ++chunk) {
    chunks_.push_back({{chunk * n / count, (chunk + 1) * n / count}, {stride + 1, stride}});
  }
  tiles_.assign(pool_.size(), {tile_rows(stride), stride});
  next_squares_ = std::inner_product(next_[0], next_[n], next_[0], 0.0);
}

template <class Real>
FactorFacts FactorDescent<Real>::step() {
  accept_next();
  find_next();
  return judge();
}

template <class Real>
void FactorDescent<Real>::accept_next() {
  std::swap(factor_, next_);
  const double squares = next_squares_ - zeros_.separate(factor_);
  const double allowed = std::clamp(squares, model_.trace.lower, model_.trace.upper);
  trace_side_ = int{squares >= model_.trace.upper} - int{squares <= model_.trace.lower};
  const auto scale = static_cast<Real>(squares > 0.0 ? std::sqrt(allowed / squares) : 0.0);
  pool_.run(chunks_.size(), [&](std::size_t chunk, std::size_t /*thread*/) {
    measure_rows(factor_, chunks_[chunk].run, scale, masks_, chunks_[chunk].gram);
  });

  const std::size_t stride = factor_.stride();
  arma::mat sums(stride, stride + 1);
  for (const Chunk& chunk : chunks_) {
    std::transform(sums.begin(), sums.end(), chunk.gram[0], sums.begin(), std::plus());
  }
  gram_ = sums.head_cols(stride);
  std::ranges::transform(gram_, table_[0], [&](double entry) {
    const double weighted = model_.curvature * entry;
    return static_cast<Real>(weighted > 1e-20 ? weighted : 0.0);
  });
  if (!rows_.values().empty()) {
    measure_row_sums(sums.col(stride));
  }
}

template <class Real>
void FactorDescent<Real>::measure_row_sums(const arma::vec& totals) {
  const std::size_t stride = factor_.stride();
  arma::mat pulls(stride, chunks_.size());
  pool_.run(chunks_.size(), [&](std::size_t chunk, std::size_t /*thread*/) {
    rows_.measure(factor_, chunks_[chunk].run, totals, pulls.colptr(chunk));
  });
  const arma::mat both = arma::join_rows(totals, arma::sum(pulls, 1));
  std::ranges::transform(both, table_[stride], [](double sum) { return static_cast<Real>(sum); });
}

template <class Real>
void FactorDescent<Real>::find_next() {
  // Short of the worst case, which few graphs reach. `stiffness_` catches those that do.
  const double expected = (0.4 * model_.pull_norm) +
                          (2 * model_.curvature * arma::sum(gram_).eval().max()) +
                          (4 * rows_.penalty());
  const double length = 1.0 / std::max({expected, step_caution * stiffness_, 1e-6});
  const auto run = static_cast<double>(steps_since_restart_);
  const double momentum = run / (run + 3);
  pool_.run(chunks_.size(), [&](std::size_t chunk, std::size_t thread) {
    step_chunk(chunks_[chunk], tiles_[thread], static_cast<Real>(length),
               static_cast<Real>(momentum));
  });
}

template <class Real>
void FactorDescent<Real>::step_chunk(Chunk& chunk, PaddedRows<Real>& gradient, Real length,
                                     Real momentum) {
  const GradientParts<Real> parts{model_.pulls, factor_, masks_, table_, rows_.values()};
  const std::size_t stride = factor_.stride();
  chunk.sums = {};
  chunk.blocked = 0.0;
  for (std::size_t first = chunk.run.first; first < chunk.run.last; first += tile_rows(stride)) {
    const RowRun tile{first, std::min(first + tile_rows(stride), chunk.run.last)};
    find_gradient(parts, tile, gradient[0]);
    chunk.blocked += locked_ ? zeros_.block(factor_, tile, gradient[0]) : 0.0;
    chunk.sums +=
        take_step(StepParts<Real>{factor_[first], gradient[0], next_[first], gradient_[first],
                                  length, momentum, static_cast<Real>(trace_multiplier_)},
                  (tile.last - first) * stride);
  }
}

template <class Real>
FactorFacts FactorDescent<Real>::judge() {
  StepSums sums;
  double blocked = 0.0;
  for (const Chunk& chunk : chunks_) {
    sums += chunk.sums;
    blocked += chunk.blocked;
  }
  next_squares_ = sums.next;
  const double squares = arma::trace(gram_);
  const double on_factor = sums.on_factor - (trace_multiplier_ * squares);
  // The multiplier that leaves the least error, if the bound that it belongs to is reached.
  const double best = squares > 0.0 ? -on_factor / squares : 0.0;
  const bool holds = best * trace_side_ > 0.0 || model_.trace.lower == model_.trace.upper;
  const double change = (holds ? best : 0.0) - trace_multiplier_;
  trace_multiplier_ += change;
  const double residual = sums.residual + (change * ((2 * sums.on_factor) + (change * squares)));

  const double norm = std::max(std::sqrt(squares), least_norm);
  const double graph_norm = arma::norm(gram_, "fro");
  const double quartic = model_.curvature * graph_norm * graph_norm;
  const double scale = std::max(model_.pull_norm, model_.curvature * gram_.max());
  const double unit = 2 * model_.target_unit;
  const auto n = static_cast<double>(masks_.size());
  const FactorFacts facts{
      .objective = constant_ + (model_.graph_unit * model_.target_unit *
                                ((2 * (on_factor - rows_.on_factor())) - quartic)),
      .graph_norm = model_.graph_unit * graph_norm,
      .rank = arma::accu(gram_.diag() > 1e-12 * squares),
      .stationarity = std::sqrt(std::max(residual, 0.0)) / (norm * (scale > 0.0 ? scale : 1.0)),
      .row_error = rows_.relative_violation(),
      .step = std::sqrt(sums.move) / norm,
      .row_distance = model_.graph_unit * rows_.violation() * std::sqrt(2 / n),
      .of_trace = unit * std::abs(trace_multiplier_) * std::sqrt(n),
      .of_rows = unit * std::sqrt(2 * n *
                                  std::inner_product(rows_.values().begin(), rows_.values().end(),
                                                     rows_.values().begin(), 0.0)),
      .of_zeros = unit * std::sqrt(blocked) / norm,
      .gradient_scale = unit * scale};

  // The curvature along a move that is mostly rounding means nothing.
  if (comparable_ && facts.step > 100 * std::numeric_limits<Real>::epsilon()) {
    stiffness_ = std::max(stiffness_, sums.curvature / sums.move);
  }
  const bool locks = !zeros_.empty() && ++steps_ == free_steps;
  locked_ = locked_ || locks;
  const bool uphill = comparable_ && sums.on_move > 0.0;
  comparable_ = !rows_.advance(facts.stationarity) && !locks;
  steps_since_restart_ = uphill || !comparable_ ? 0 : steps_since_restart_ + 1;
  return facts;
}

template <class Real>
arma::mat FactorDescent<Real>::take_factor() {
  next_ = gradient_ = {0, 0};
  model_.pulls = {};
  return model_.unscaled(factor_);
}

template class FactorDescent<float>;
template class FactorDescent<double>;

}  // namespace gramsmith::detail
