#include <algorithm>
#include <functional>

#include <gramsmith/solvers/factored/row_products.hpp>

namespace gramsmith::detail {
namespace {

/// `term(first, count, matrix)` writes what some of the points add to the sum.
template <class T, class Term>
void sum_over_points(Workers& workers, std::size_t points, Patch<T> sum, bool lower,
                     const Term& term) {
  workers.share_out(points, [&](std::size_t first, std::size_t count, std::size_t share) {
    term(first, count, share == 0 ? sum : workers.scratch<T>(share, sum.rows, sum.columns));
  });
  for (std::size_t share = 1; share < workers.shares(points); ++share) {
    const Patch<T> own = workers.scratch<T>(share, sum.rows, sum.columns);
    for (std::size_t j = 0; j < sum.columns; ++j) {
      const std::size_t top = lower ? j : 0;
      std::transform(sum.column(j) + top, sum.column(j) + sum.rows, own.column(j) + top,
                     sum.column(j) + top, std::plus());
    }
  }
}

}  // namespace

template <class T>
void RowProducts<T>::inner(Workers& workers, In a, In b, Out c) {
  sum_over_points(workers, a.columns, c, false, [&](std::size_t first, std::size_t count, Out to) {
    Blas<T>::multiply(1, a.some_columns(first, count), Form::plain, b.some_columns(first, count),
                      Form::transposed, 0, to);
  });
}

template <class T>
void RowProducts<T>::symmetric_inner(Workers& workers, In a, In b, Out c) {
  const std::size_t strip = std::max<std::size_t>(64, ((c.rows / 64) + 1) * 16);
  sum_over_points(workers, a.columns, c, true, [&](std::size_t first, std::size_t count, Out to) {
    for (std::size_t left = 0; left < c.rows; left += strip) {
      const std::size_t below = c.rows - left;
      const std::size_t width = std::min(strip, below);
      Blas<T>::multiply(1, a.some_columns(first, count).some_rows(left, below), Form::plain,
                        b.some_columns(first, count).some_rows(left, width), Form::transposed, 0,
                        to.some_columns(left, width).some_rows(left, below));
    }
  });
}

template <class T>
void RowProducts<T>::combine(Workers& workers, T scale, In c, In a, T keep, Out b) {
  workers.share_out(a.columns, [&](std::size_t first, std::size_t count, std::size_t /*share*/) {
    Blas<T>::multiply(scale, c, Form::transposed, a.some_columns(first, count), Form::plain, keep,
                      b.some_columns(first, count));
  });
}

template <class T>
void RowProducts<T>::divide(Workers& workers, In l, Out a) {
  workers.share_out(a.columns, [&](std::size_t first, std::size_t count, std::size_t /*share*/) {
    Blas<T>::divide(l, Form::plain, a.some_columns(first, count));
  });
}

template <class T>
void RowProducts<T>::divide_upper(Workers& workers, In l, Out a) {
  constexpr std::size_t strip = 96;
  // The tallest strips come first, so that the members finish together.
  workers.run((a.columns + strip - 1) / strip, [&](std::size_t task, std::size_t /*member*/) {
    const std::size_t end = a.columns - (task * strip);
    const std::size_t width = std::min(strip, end);
    Blas<T>::divide(l.some_rows(0, end).some_columns(0, end), Form::plain,
                    a.some_columns(end - width, width).some_rows(0, end));
  });
}

template struct RowProducts<float>;
template struct RowProducts<double>;

}  // namespace gramsmith::detail
