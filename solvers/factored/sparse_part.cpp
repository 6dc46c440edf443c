#include <algorithm>
#include <array>
#include <numeric>
#include <span>

#include <gramsmith/framework/base/vectorized.hpp>
#include <gramsmith/solvers/factored/short_dot.hpp>
#include <gramsmith/solvers/factored/sparse_part.hpp>

namespace gramsmith::detail {
namespace {

/// So many rows are multiplied at once that a point's share of them fills two cache lines.
template <class T>
constexpr std::size_t lanes = 128 / sizeof(T);

/// y ← y + S x for entries of the lower triangle and their mirror images, on `Lanes` vectors that
/// are interleaved.
template <std::size_t Lanes, class T, class Start, class Row, class Value>
inline void add_entries(const std::vector<Start>& starts, const Row* rows, const Value* values,
                        std::size_t top, std::size_t left, const T* __restrict x, T* __restrict y) {
  for (std::size_t j = 0; j + 1 < starts.size(); ++j) {
    std::size_t k = starts[j];
    const std::size_t end = starts[j + 1];
    if (k == end) {
      continue;
    }
    const std::size_t own = (left + j) * Lanes;
    const T on_diagonal = top + rows[k] == left + j ? static_cast<T>(values[k++]) : T{0};
    std::array<T, Lanes> given;
    std::array<T, Lanes> sum;
    for (std::size_t lane = 0; lane < Lanes; ++lane) {
      given[lane] = x[own + lane];
      sum[lane] = y[own + lane] + (on_diagonal * given[lane]);
    }
    for (; k < end; ++k) {
      const std::size_t other = (top + rows[k]) * Lanes;
      const auto value = static_cast<T>(values[k]);
#pragma omp simd
      for (std::size_t lane = 0; lane < Lanes; ++lane) {
        sum[lane] += value * x[other + lane];
        y[other + lane] += value * given[lane];
      }
    }
    std::ranges::copy(sum, y + own);
  }
}

/// y ← y − shift·11ᵀx
template <std::size_t Lanes, class T>
inline void add_shift(double shift, std::size_t size, const T* __restrict x, T* __restrict y) {
  std::array<double, Lanes> sums{};
  for (std::size_t j = 0; j < size; ++j) {
    for (std::size_t lane = 0; lane < Lanes; ++lane) {
      sums[lane] += x[(j * Lanes) + lane];
    }
  }
  for (std::size_t j = 0; j < size; ++j) {
    for (std::size_t lane = 0; lane < Lanes; ++lane) {
      y[(j * Lanes) + lane] -= static_cast<T>(shift * sums[lane]);
    }
  }
}

/// Takes every `shares`-th tile. The first share has the input too.
template <std::size_t Lanes, class T>
inline void add_product(const SparsePart& part, WhichValues values, const T* x, T* y,
                        std::size_t share = 0, std::size_t shares = 1) {
  if (share == 0) {
    add_entries<Lanes>(part.input.starts, part.input.rows.data(), part.input.values.data(), 0, 0, x,
                       y);
    if (part.shift != 0.0) {
      add_shift<Lanes>(part.open_shift(), part.size(), x, y);
    }
  }
  for (std::size_t t = share; t < part.tiles.size(); t += shares) {
    const Tile& tile = part.tiles[t];
    for (const TileEntries* entries : {&tile.active, &tile.special}) {
      add_entries<Lanes>(entries->starts, entries->rows.data(), (entries->*values).data(), tile.top,
                         tile.left, x, y);
    }
  }
}

template <class T>
void centre_rows(Patch<T> rows) {
  std::array<double, lanes<T>> sums{};
  for (std::size_t j = 0; j < rows.columns; ++j) {
    for (std::size_t k = 0; k < rows.rows; ++k) {
      sums[k] += rows.column(j)[k];
    }
  }
  const double share = 1.0 / static_cast<double>(rows.columns);
  for (std::size_t j = 0; j < rows.columns; ++j) {
    for (std::size_t k = 0; k < rows.rows; ++k) {
      rows.column(j)[k] -= static_cast<T>(share * sums[k]);
    }
  }
}

/// Up to `lanes` rows of a product.
template <class T>
struct Panel {
  Patch<const T> x;
  Patch<T> y;
  Recurrence<T> recurrence;
  /// Room for a copy of x and for its product, both without gaps.
  T* scratch;

  void multiply(const SparsePart& part, WhichValues values) const {
    T* given = scratch;
    T* product = scratch + (lanes<T> * x.columns);
    std::fill_n(scratch, 2 * lanes<T> * x.columns, T{0});
    for (std::size_t j = 0; j < x.columns; ++j) {
      std::copy_n(x.column(j), x.rows, given + (j * lanes<T>));
    }
    add_product<lanes<T>>(part, values, given, product);
    std::array<T, lanes<T>> shifts{};
    std::copy_n(recurrence.shifts, recurrence.shifts != nullptr ? x.rows : 0, shifts.begin());
    const T scale = recurrence.scale;
    const T keep = recurrence.keep;
    for (std::size_t j = 0; j < x.columns; ++j, given += lanes<T>, product += lanes<T>) {
      T* to = y.column(j);
#pragma omp simd
      for (std::size_t k = 0; k < x.rows; ++k) {
        to[k] = (scale * product[k]) + (shifts[k] * given[k]) + (keep == 0 ? T{0} : keep * to[k]);
      }
    }
    if (part.centred) {
      centre_rows(y);
    }
  }
};

GRAMSMITH_VECTORIZED void multiply_panel(const SparsePart& part, WhichValues values,
                                         const Panel<float>& panel) {
  panel.multiply(part, values);
}

GRAMSMITH_VECTORIZED void multiply_panel(const SparsePart& part, WhichValues values,
                                         const Panel<double>& panel) {
  panel.multiply(part, values);
}

template <class T>
inline double dot_columns(const InputEntries& input, Patch<const T> factor, std::size_t first,
                          std::size_t count) {
  double sum = 0.0;
  for (std::size_t j = first; j < first + count; ++j) {
    for (std::size_t k = input.starts[j]; k < input.starts[j + 1]; ++k) {
      const T entry = short_dot(factor.column(j), factor.column(input.rows[k]), factor.rows);
      sum += (input.rows[k] == j ? 1 : 2) * input.values[k] * entry;
    }
  }
  return sum;
}

GRAMSMITH_VECTORIZED double dot_input_columns(const InputEntries& input, Patch<const float> factor,
                                              std::size_t first, std::size_t count) {
  return dot_columns(input, factor, first, count);
}

GRAMSMITH_VECTORIZED double dot_input_columns(const InputEntries& input, Patch<const double> factor,
                                              std::size_t first, std::size_t count) {
  return dot_columns(input, factor, first, count);
}

}  // namespace

template <class T>
void SparsePart::apply(Workers& workers, WhichValues values, Patch<const T> x, Patch<T> y,
                       const Recurrence<T>& recurrence) const {
  workers.run((x.rows + lanes<T> - 1) / lanes<T>, [&](std::size_t panel, std::size_t member) {
    const std::size_t first = panel * lanes<T>;
    const std::size_t count = std::min(lanes<T>, x.rows - first);
    Recurrence<T> own = recurrence;
    own.shifts += own.shifts != nullptr ? first : 0;
    multiply_panel(*this, values,
                   Panel<T>{x.some_rows(first, count), y.some_rows(first, count), own,
                            workers.scratch<T>(member, 2 * lanes<T>, size()).data});
  });
}

arma::vec SparsePart::times(Workers& workers, WhichValues values, const arma::vec& x) const {
  arma::mat terms(size(), workers.shares(size()));
  workers.run(terms.n_cols, [&](std::size_t share, std::size_t /*member*/) {
    add_product<1>(*this, values, x.memptr(), terms.colptr(share), share, terms.n_cols);
  });
  return arma::sum(terms, 1);
}

template <class T>
void SparsePart::add_to(WhichValues values, Patch<T> matrix) const {
  for (std::size_t j = 0; j < size(); ++j) {
    for (std::size_t k = input.starts[j]; k < input.starts[j + 1]; ++k) {
      matrix.column(j)[input.rows[k]] += static_cast<T>(input.values[k]);
    }
    for (std::size_t i = j; i < size() && shift != 0.0; ++i) {
      matrix.column(j)[i] -= static_cast<T>(open_shift());
    }
  }
  for (const Tile& tile : tiles) {
    for (const TileEntries* entries : {&tile.active, &tile.special}) {
      entries->for_each([&](std::size_t k, std::size_t i, std::size_t j) {
        matrix.column(tile.left + j)[tile.top + i] += (entries->*values)[k];
      });
    }
  }
}

template <class T>
double SparsePart::dot_input(Workers& workers, Patch<const T> factor) const {
  arma::vec terms(workers.size());
  workers.share_out(size(), [&](std::size_t first, std::size_t count, std::size_t share) {
    terms[share] = dot_input_columns(input, factor, first, count);
  });
  arma::vec sums(factor.rows);
  for (std::size_t j = 0; j < size() && shift != 0.0; ++j) {
    std::transform(sums.begin(), sums.end(), factor.column(j), sums.begin(), std::plus());
  }
  return arma::accu(terms) - (shift * arma::dot(sums, sums));
}

template void SparsePart::apply(Workers&, WhichValues, Patch<const float>, Patch<float>,
                                const Recurrence<float>&) const;
template void SparsePart::apply(Workers&, WhichValues, Patch<const double>, Patch<double>,
                                const Recurrence<double>&) const;
template void SparsePart::add_to(WhichValues, Patch<float>) const;
template void SparsePart::add_to(WhichValues, Patch<double>) const;
template double SparsePart::dot_input(Workers&, Patch<const float>) const;
template double SparsePart::dot_input(Workers&, Patch<const double>) const;

}  // namespace gramsmith::detail
