#include <algorithm>
#include <utility>

#include <gramsmith/solvers/nonnegative_factor/row_multipliers.hpp>

namespace gramsmith::detail {
namespace {

constexpr double first_penalty = 0.5;
constexpr double most_penalty = 100.0;
/// The penalty grows by this factor after a round that leaves more than this share of the
/// violation.
constexpr double penalty_growth = 1.5;
constexpr double wanted_shrinkage = 0.7;
constexpr std::size_t shortest_round = 5;
constexpr std::size_t longest_round = 200;

}  // namespace

template <class Real>
RowMultipliers<Real>::RowMultipliers(arma::vec sums)
    : sums_(std::move(sums)),
      settled_(sums_.n_elem),
      errors_(sums_.n_elem),
      values_(sums_.n_elem),
      unit_(1.0 / std::max(arma::accu(sums_), 1.0)),
      penalty_(sums_.is_empty() ? 0.0 : first_penalty) {}

template <class Real>
void RowMultipliers<Real>::measure(const PaddedRows<Real>& factor, RowRun run,
                                   const arma::vec& totals, double* pull) {
  const std::size_t stride = factor.stride();
  for (std::size_t i = run.first; i < run.last; ++i) {
    const Real* row = factor[i];
    double sum = 0.0;
#pragma omp simd reduction(+ : sum)
    for (std::size_t k = 0; k < stride; ++k) {
      sum += row[k] * totals[k];
    }
    errors_[i] = sum - sums_[i];
    const double multiplier = settled_[i] + (penalty_ * unit_ * errors_[i]);
    values_[i] = static_cast<Real>(multiplier);
#pragma omp simd
    for (std::size_t k = 0; k < stride; ++k) {
      pull[k] += multiplier * row[k];
    }
  }
}

template <class Real>
double RowMultipliers<Real>::relative_violation() const {
  return violation() / std::max(arma::norm(sums_), 1.0);
}

template <class Real>
double RowMultipliers<Real>::on_factor() const {
  return 2 * arma::dot(settled_ + (penalty_ * unit_) * errors_, sums_ + errors_);
}

template <class Real>
bool RowMultipliers<Real>::advance(double stationarity) {
  const double now = relative_violation();
  ++steps_;
  if (sums_.is_empty() || steps_ < shortest_round ||
      (stationarity > penalty_ * now && steps_ < longest_round)) {
    return false;
  }
  steps_ = 0;
  settled_ += (penalty_ * unit_) * errors_;
  if (now > wanted_shrinkage * std::exchange(last_violation_, now) && now > stationarity) {
    penalty_ = std::min(penalty_growth * penalty_, most_penalty);
  }
  return true;
}

template class RowMultipliers<float>;
template class RowMultipliers<double>;

}  // namespace gramsmith::detail
