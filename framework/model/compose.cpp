#include <algorithm>
#include <cmath>
#include <memory>
#include <utility>

#include <gramsmith/framework/base/errors.hpp>
#include <gramsmith/framework/linalg/lapack_armadillo.hpp>
#include <gramsmith/framework/linalg/matrix_checks.hpp>
#include <gramsmith/framework/linalg/singular_values.hpp>
#include <gramsmith/framework/linalg/triangles.hpp>
#include <gramsmith/framework/maps/row_sum_map.hpp>
#include <gramsmith/framework/maps/symmetry_probe.hpp>
#include <gramsmith/framework/model/compose.hpp>
#include <gramsmith/framework/model/weight.hpp>

namespace gramsmith::detail {
namespace {

/// An argument, and the zero input that its outer part sees.
struct Inside : Argument {
  /// Whether a spectral part takes the argument's singular values.
  bool is_singular = false;
  arma::mat zeros{arma::size(offset)};

  [[nodiscard]] arma::mat of_image(const arma::mat& image) const { return scale * image - offset; }
  [[nodiscard]] arma::mat to_image(const arma::mat& value) const {
    return (value + offset) / scale;
  }

  /// The bounds on the image that put entry (i, j) of the argument within `bounds`.
  [[nodiscard]] Interval to_image(const Interval& bounds, arma::uword i, arma::uword j) const {
    const double first = (bounds.lower + offset.at(i, j)) / scale;
    const double second = (bounds.upper + offset.at(i, j)) / scale;
    return scale > 0.0 ? Interval{first, second} : Interval{second, first};
  }

  /// An entrywise term's prox on some entries of the image.
  void prox(const AnyTerm& outer, EntryLine line, double step, std::span<double> entries) const {
    const double inverse = 1.0 / scale;
    for (std::size_t k = 0; k < entries.size(); ++k) {
      entries[k] = (scale * entries[k]) - offset.at(line.i(k), line.j(k));
    }
    outer.entry_prox(line, step * scale * scale, zeros.memptr(), entries);
    for (std::size_t k = 0; k < entries.size(); ++k) {
      entries[k] = (entries[k] + offset.at(line.i(k), line.j(k))) * inverse;
    }
  }

  /// Whether the argument is a·G − b·I, which has the graph's own eigenvectors, or a·Z.
  [[nodiscard]] bool keeps_eigenvectors() const {
    return map.kind == MapKind::identity && offset.is_diagmat() &&
           offset.diag().min() == offset.diag().max() && (!directed || offset.front() == 0.0);
  }

  /// A spectral part's step on a whole argument.
  void change(arma::mat& argument, const std::function<void(arma::vec&)>& step) const;

  /// A spectral part's step on the eigenvalues of such an argument.
  void change_eigenvalues(arma::vec& values, const std::function<void(arma::vec&)>& change) const;

  [[nodiscard]] bool keeps_symmetry() const { return directed || offset.is_symmetric(); }
};

/// A spectral part's step on a column, or on a symmetric matrix.
void change_values(arma::mat& argument, const std::function<void(arma::vec&)>& change) {
  if (argument.n_cols > 1) {
    change_spectrum(argument, change);
    return;
  }
  const arma::uvec order = arma::stable_sort_index(argument);
  arma::vec sorted = argument(order);
  change(sorted);
  argument(order) = sorted;
}

void Inside::change_eigenvalues(arma::vec& values,
                                const std::function<void(arma::vec&)>& change) const {
  values = scale * values - offset.front();
  change_values(values, change);
  values = (values + offset.front()) / scale;
}

void Inside::change(arma::mat& argument, const std::function<void(arma::vec&)>& step) const {
  is_singular ? change_singular_values(argument, step) : change_values(argument, step);
}

/// Refuses an argument that has no spectrum for the part.
std::shared_ptr<const Inside> inside_of(const Argument& argument, const auto& outer,
                                        bool is_spectral) {
  if (!is_spectral || argument.offset.n_cols == 1) {
    return std::make_shared<const Inside>(Inside{argument});
  }
  const arma::mat image = argument.map.apply(symmetry_probe(argument.points, argument.directed));
  const bool symmetric = image.is_symmetric(1e-10) && argument.offset.is_symmetric(1e-10);
  if (!symmetric && !(argument.directed && outer.singular_values)) {
    reject(name_through(argument.map, outer.name),
           " needs a symmetric matrix or a column, but its argument is a ", image.n_rows, " by ",
           image.n_cols, " matrix that is not symmetric");
  }
  return std::make_shared<const Inside>(Inside{argument, !symmetric});
}

/// Whether a linear term has any slope on the argument, if each entry of its input is `input`.
bool has_slope(const AnyTerm& outer, const Inside& inside, double input) {
  const arma::vec inputs(inside.offset.n_rows, arma::fill::value(input));
  arma::vec moved(inputs.n_elem);
  for (arma::uword j = 0; j < inside.offset.n_cols; ++j) {
    outer.entry_prox({0, j}, 1.0, inputs.memptr(), {moved.memptr(), moved.n_elem});
    if (!moved.is_zero()) {
      return true;
    }
  }
  return false;
}

/// Refuses a term that would vanish, since it sees zero as its input.
void require_own_slopes(const AnyTerm& outer, const Inside& inside) {
  if (outer.kind == TermKind::linear && !has_slope(outer, inside, 0.0) &&
      has_slope(outer, inside, 1.0)) {
    reject(outer.name, " takes its coefficients from the input, which a term on a map or a shift ",
           "does not see; use inner, which has a matrix of its own");
  }
}

/// The outer term's own prox, on a whole argument of any shape.
void prox_outer(const AnyTerm& outer, const Inside& inside, arma::mat& argument, double step) {
  if (outer.kind == TermKind::spectral) {
    inside.change(argument, [&](arma::vec& values) { outer.prox(values, step, inside.zeros); });
  } else if (outer.prox) {
    outer.prox(argument, step, inside.zeros);
  } else {
    for (arma::uword j = 0; j < argument.n_cols; ++j) {
      outer.entry_prox({0, j}, step, inside.zeros.memptr(), {argument.colptr(j), argument.n_rows});
    }
  }
}

double value_of_outer(const AnyTerm& outer, const Inside& inside, const arma::mat& image) {
  arma::mat argument = inside.of_image(image);
  if (inside.is_singular) {
    argument = singular_values(argument);
  } else if (outer.kind == TermKind::spectral) {
    argument = argument.n_cols > 1 ? eigenvalues(argument) : arma::vec(arma::sort(argument));
  }
  return outer.value(argument, inside.zeros);
}

void project_outer(const AnySet& outer, const Inside& inside, arma::mat& argument) {
  if (outer.kind == SetKind::spectral) {
    inside.change(argument, outer.project_spectrum);
  } else if (outer.kind == SetKind::general) {
    outer.project(argument);
  } else {
    for (arma::uword j = 0; j < argument.n_cols; ++j) {
      for (arma::uword i = 0; i < argument.n_rows; ++i) {
        const Interval bounds = outer.own_bounds(i, j);
        argument.at(i, j) = std::min(std::max(argument.at(i, j), bounds.lower), bounds.upper);
      }
    }
  }
}

/// Bounds that leave one value for each row are equations, which more algorithms can use.
void settle_rows(AnySet& set, arma::uword n) {
  arma::vec sums(n);
  for (arma::uword row = 0; row < n; ++row) {
    const Interval bounds = set.row_bounds(row);
    if (bounds.lower != bounds.upper) {
      return;
    }
    sums[row] = bounds.lower;
  }
  set.kind = SetKind::row_sums;
  set.constant_row_sums = sums.min() == sums.max();
  set.row_sum = [sums](arma::uword row) { return sums[row]; };
}

void fuse_bounds(AnySet& set, const AnySet& outer, const std::shared_ptr<const Inside>& inside) {
  const auto bounds = [inside, own = outer.own_bounds](arma::uword i, arma::uword j) {
    return inside->to_image(own(i, j), i, j);
  };
  const MapKind map = inside->map.kind;
  if (map == MapKind::total) {
    set.total = bounds(0, 0);
  } else if (map == MapKind::row_sums) {
    set.row_bounds = [bounds](arma::uword row) { return bounds(row, 0); };
    settle_rows(set, inside->points);
  } else {
    set.own_bounds = [bounds, map](arma::uword i, arma::uword j) {
      if (map == MapKind::identity) {
        return bounds(i, j);
      }
      return i == j ? bounds(i, 0) : Interval{};
    };
    symmetrize_bounds(set);
  }
}

AnyMap row_sum_map() {
  return {std::string(RowSumMap::name), RowSumMap::kind, RowSumMap::apply, RowSumMap::adjoint};
}

}  // namespace

Argument::Argument(AnyMap given, const InputMatrix& input, const arma::mat& given_offset,
                   double factor)
    : map(std::move(given)),
      points(input.size()),
      directed(input.directed()),
      scale(factor),
      offset(map.apply(arma::mat(points, points))) {
  if (!std::isfinite(scale) || scale == 0.0) {
    reject("the scale of ", map.name, " must be finite and not zero, but is ", scale);
  }
  if (offset.is_empty() || !offset.is_zero()) {
    reject("the map ", map.name, " must be linear, and have at least one entry");
  }
  if (const arma::mat back = map.adjoint(offset, points);
      back.n_rows != points || back.n_cols != points) {
    reject("the adjoint of ", map.name, " must give a ", points, " by ", points, " matrix");
  }
  if (given_offset.n_elem == 1) {
    offset.fill(given_offset.front());
  } else if (arma::size(given_offset) == arma::size(offset)) {
    offset = given_offset;
  } else if (!given_offset.is_empty()) {
    reject("the map ", map.name, " gives ", offset.n_rows, " by ", offset.n_cols,
           " numbers, but its offset has ", given_offset.n_rows, " by ", given_offset.n_cols);
  }
  require_finite(offset, "the offset of " + map.name);
}

AnyTerm weighted(AnyTerm term, double weight) {
  term.weight *= checked_weight(weight, term.name);
  term.curvature = {weight * term.curvature.least, weight * term.curvature.typical};
  term.image_curvature *= weight;
  term.at_zero *= weight;
  term.value = [weight, plain = term.value](const arma::mat& argument, const arma::mat& input) {
    return weight * plain(argument, input);
  };
  if (term.entry_prox) {
    term.entry_prox = [weight, plain = term.entry_prox](EntryLine line, double step,
                                                        const double* input,
                                                        std::span<double> entries) {
      plain(line, weight * step, input, entries);
    };
  } else {
    term.prox = [weight, plain = term.prox](arma::mat& argument, double step,
                                            const arma::mat& input) {
      plain(argument, weight * step, input);
    };
  }
  if (term.positive_slope) {
    term.positive_slope = [weight, plain = term.positive_slope](arma::uword i, arma::uword j) {
      return weight * plain(i, j);
    };
  }
  if (term.uniform_slope) {
    *term.uniform_slope *= weight;
  }
  return term;
}

std::string name_through(const AnyMap& map, const std::string& part) {
  return map.kind == MapKind::identity ? part : concat(part, " of ", map.name);
}

AnyTerm through(const Argument& argument, const AnyTerm& outer) {
  const auto inside = inside_of(argument, outer, outer.kind == TermKind::spectral);
  const MapKind map = argument.map.kind;
  AnyTerm term{
      traits_through(map == MapKind::identity && !inside->keeps_symmetry() ? MapKind::other : map,
                     outer),
      name_through(argument.map, outer.name), outer.weight};
  if (outer.kind == TermKind::row_sums || outer.composed || outer.domain) {
    reject(outer.name, " applies only to the graph itself, and not to a map or a shift of it");
  }
  require_own_slopes(outer, *inside);
  term.composed = true;
  term.directed = argument.directed;
  const double square = argument.scale * argument.scale;
  term.image_curvature = square * outer.curvature.least;
  const bool whole = map == MapKind::identity;
  term.curvature = {whole ? square * outer.curvature.least : 0.0, square * outer.curvature.typical};

  if (outer.kind == TermKind::spectral && inside->keeps_eigenvectors()) {
    term.kind = TermKind::spectral;
    term.singular_values = outer.singular_values;
    term.value = [inside, outer](const arma::mat& values, const arma::mat& /*input*/) {
      return outer.value(arma::sort(inside->scale * values - inside->offset.front()), {});
    };
    term.prox = [inside, outer, square](arma::mat& column, double step,
                                        const arma::mat& /*input*/) {
      arma::vec values = column;
      inside->change_eigenvalues(
          values, [&](arma::vec& moved) { moved = outer.prox_of(moved, square * step, {}); });
      column = values;
    };
    return term;
  }

  const bool on_diagonal = term.on_entries() && !whole;
  term.value = [inside, outer, on_diagonal](const arma::mat& image, const arma::mat& /*input*/) {
    return on_diagonal ? value_of_outer(outer, *inside, image.diag())
                       : value_of_outer(outer, *inside, image);
  };
  if (term.on_entries() || term.kind == TermKind::row_sums) {
    term.entry_prox = [inside, outer, on_diagonal](EntryLine line, double step,
                                                   const double* /*input*/,
                                                   std::span<double> entries) {
      if (!on_diagonal) {
        inside->prox(outer, line, step, entries);
      } else if (const auto place = line.diagonal(entries.size())) {
        inside->prox(outer, {line.i(*place)}, step, entries.subspan(*place, 1));
      }
    };
    return term;
  }
  term.prox = [inside, outer, square](arma::mat& image, double step, const arma::mat& /*input*/) {
    arma::mat moved = inside->of_image(image);
    prox_outer(outer, *inside, moved, square * step);
    image = inside->to_image(moved);
  };
  if (term.kind == TermKind::mapped) {
    term.map = argument.map;
  }
  return term;
}

AnySet through(const Argument& argument, const AnySet& outer) {
  const auto inside = inside_of(argument, outer, outer.kind == SetKind::spectral);
  AnySet set{traits_through(argument.map.kind, outer), name_through(argument.map, outer.name)};
  set.owner = outer.owner;
  set.composed = true;
  if (outer.on_rows() || outer.composed || outer.kind == SetKind::factor) {
    reject(outer.name, " applies only to the graph itself, and not to a map or a shift of it");
  }
  if (outer.kind == SetKind::spectral && inside->keeps_eigenvectors()) {
    set.kind = SetKind::spectral;
    set.singular_values = outer.singular_values;
    set.implies_psd = outer.implies_psd && argument.scale > 0.0 && argument.offset.front() >= 0.0;
    set.project_spectrum = [inside, outer](arma::vec& values) {
      inside->change_eigenvalues(values, outer.project_spectrum);
    };
    return set;
  }
  if (set.kind == SetKind::entrywise || set.kind == SetKind::row_bounds) {
    fuse_bounds(set, outer, inside);
    return set;
  }
  set.project = [inside, outer](arma::mat& image) {
    arma::mat moved = inside->of_image(image);
    project_outer(outer, *inside, moved);
    image = inside->to_image(moved);
  };
  if (set.kind == SetKind::mapped) {
    set.map = argument.map;
  }
  return set;
}

AnyTerm as_mapped(const AnyTerm& term) {
  AnyTerm mapped = term;
  if (term.kind == TermKind::row_sums) {
    mapped.kind = TermKind::mapped;
    mapped.map = row_sum_map();
    mapped.prox = [term](arma::mat& sums, double step, const arma::mat& input) {
      sums = term.prox_of(sums, step, input);
    };
  }
  return mapped;
}

AnySet as_mapped(const AnySet& set, arma::uword n) {
  AnySet mapped = set;
  if (set.kind == SetKind::row_bounds) {
    mapped.kind = SetKind::mapped;
    mapped.map = row_sum_map();
    mapped.project = [set, n](arma::mat& sums) {
      const double total = arma::accu(sums);
      sums +=
          (std::clamp(total, set.total.lower, set.total.upper) - total) / static_cast<double>(n);
      for (arma::uword row = 0; row < n && set.row_bounds; ++row) {
        const Interval bounds = set.row_bounds(row);
        sums[row] = std::min(std::max(sums[row], bounds.lower), bounds.upper);
      }
    };
  }
  return mapped;
}

void change_spectrum(arma::mat& matrix, const std::function<void(arma::vec&)>& change) {
  arma::mat vectors = matrix;
  const arma::vec before = decompose_in_place(vectors);
  arma::vec after = before;
  change(after);
  if (after.n_elem != before.n_elem || !after.is_finite()) {
    reject("a spectral term or set must leave ", before.n_elem, " finite values");
  }
  // Often few eigenvalues change, or few are left.
  const bool few_change = arma::accu(after != before) < arma::accu(after != 0.0) &&
                          arma::norm(before, "inf") <= 1e3 * arma::norm(after, "inf");
  const arma::vec added = few_change ? arma::vec(after - before) : after;
  double keep = few_change ? 1.0 : 0.0;
  for (const double sign : {1.0, -1.0}) {
    const arma::uvec used = arma::find(sign * added > 0.0);
    arma::mat factor = vectors.cols(used);
    factor.each_row() %= arma::sqrt(sign * added(used)).t();
    add_outer(lower(matrix), std::exchange(keep, 1.0), sign, columns(factor));
  }
  mirror_lower(matrix, matrix);
}

}  // namespace gramsmith::detail
