#include <gramsmith/framework/base/errors.hpp>
#include <gramsmith/framework/linalg/lapack_armadillo.hpp>
#include <gramsmith/framework/linalg/singular_values.hpp>
#include <gramsmith/framework/linalg/triangles.hpp>
#include <gramsmith/framework/model/any_parts.hpp>

namespace gramsmith::detail {

std::optional<arma::uword> EntryLine::diagonal(arma::uword length) const {
  // Below the diagonal the difference wraps around.
  const arma::uword place =
      columns != nullptr ? std::find(columns, columns + length, row) - columns : column - row;
  return place < length ? std::optional(place) : std::nullopt;
}

arma::mat AnyTerm::argument_at(const arma::mat& graph) const {
  if (kind == TermKind::spectral) {
    return directed ? detail::singular_values(graph) : eigenvalues(graph);
  }
  if (kind == TermKind::row_sums) {
    return arma::sum(graph, 1);
  }
  return kind == TermKind::mapped ? map.apply(graph) : graph;
}

arma::mat AnyTerm::prox_of(arma::mat argument, double step, const arma::mat& input) const {
  if (kind == TermKind::row_sums) {
    entry_prox({}, step, nullptr, {argument.memptr(), argument.n_elem});
  } else if (on_entries()) {
    for (arma::uword j = 0; j < argument.n_cols; ++j) {
      const arma::uword first = directed ? 0 : j;
      entry_prox({first, j}, step, input.colptr(j) + first,
                 {argument.colptr(j) + first, argument.n_rows - first});
    }
    if (!directed) {
      mirror_lower(argument, argument);
    }
  } else {
    prox(argument, step, input);
  }
  return argument;
}

double linear_value(const EntryProx& prox, const arma::mat& graph, const arma::mat& input) {
  double sum = 0.0;
  for (arma::uword j = 0; j < graph.n_cols; ++j) {
    arma::vec moved(graph.n_rows);
    prox({0, j}, 1.0, input.colptr(j), {moved.memptr(), moved.n_elem});
    sum -= arma::dot(moved, graph.col(j));
  }
  return sum;
}

void symmetrize_bounds(AnySet& set) {
  set.bounds = [own = set.own_bounds](arma::uword i, arma::uword j) {
    Interval both = own(i, j);
    narrow_entry(both.lower, both.upper, own(j, i));
    return both;
  };
  set.narrow = [bounds = set.bounds](arma::uword column, std::span<double> lower,
                                     std::span<double> upper) {
    for (arma::uword k = 0; k < lower.size(); ++k) {
      narrow_entry(lower[k], upper[k], bounds(column + k, column));
    }
  };
}

arma::vec tabulate_row_sums(const AnySet& set, arma::uword n) {
  arma::vec sums(n);
  for (arma::uword row = 0; row < n; ++row) {
    sums[row] = set.row_sum(row);
  }
  if (!sums.is_finite()) {
    reject("the set ", set.name, " asks for a row sum that is not finite");
  }
  return sums;
}

}  // namespace gramsmith::detail
