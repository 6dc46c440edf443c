#include <algorithm>

#include <gramsmith/solvers/admm/column_kernels.hpp>
#include <gramsmith/solvers/admm/entry_shortlist.hpp>

namespace gramsmith::detail {

bool EntryShortlist::draw_up(const arma::mat& target, double scale, const arma::vec& ceiling,
                             EntryBounds& bounds) {
  const arma::uword n = ceiling.n_elem;
  valid_ = false;
  scale_ = scale;
  ceiling_ = ceiling;
  candidates_.clear();
  candidates_.reserve(capacity(n));
  starts_.assign(1, 0);
  rest_sums_.zeros(n);
  rest_size_ = 0.0;
  values_.resize(n);
  positions_.resize(n);
  least_.resize(n, Interval{}.lower);
  most_.resize(n, Interval{}.upper);
  for (arma::uword j = 0; j < n; ++j) {
    const std::span values(values_.data(), n - j);
    const double* entries = target.colptr(j) + j;
    const ColumnBounds column = bounds.column(j);
    shift_column(values, scale, entries, ceiling.memptr() + j);
    const std::size_t count = find_raised(values, column, positions_.data());
    if (candidates_.size() + count > capacity(n)) {
      return false;
    }
    std::copy_n(column.lower, values.size(), values.begin());
    for (const std::uint32_t k : std::span(positions_.data(), count)) {
      candidates_.push_back({static_cast<std::uint32_t>(j + k), scale * entries[k], column.at(k)});
      values[k] = 0.0;
    }
    rest_size_ += add_clamped(values, {least_.data(), most_.data()}, rest_sums_.memptr() + j);
    starts_.push_back(candidates_.size());
  }
  valid_ = true;
  return true;
}

}  // namespace gramsmith::detail
