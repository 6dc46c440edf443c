#pragma once

#include <algorithm>
#include <memory>
#include <span>
#include <string>
#include <utility>

#include <gramsmith/framework/maps/identity_map.hpp>
#include <gramsmith/framework/model/combinations.hpp>
#include <gramsmith/framework/model/compose.hpp>
#include <gramsmith/framework/model/problem.hpp>

// From typed parts to a Problem. A type of no kind passes through, so that its one error is the
// assertion about it.
namespace gramsmith::detail {

template <class M>
constexpr MapKind map_kind() {
  if constexpr (requires {
                  { M::kind } -> std::convertible_to<MapKind>;
                }) {
    return M::kind;
  } else {
    return MapKind::other;
  }
}

template <class T>
using MapOf = decltype(T::map);

template <class S>
constexpr SetTraits set_traits() {
  SetTraits traits{SetKind::general,   !Nonconvex<S>,         ImpliesPsd<S>,
                   ConstantRowSums<S>, ImpliesNonnegative<S>, LimitsFactor<S> || RowSumSet<S>};
  traits.singular_values = TakesSingularValues<S>;
  traits.sums_columns = SumsColumns<S>;
  traits.lists_entries = ListsEntries<S>;
  if constexpr (Mapped<S>) {
    traits = traits_through(map_kind<MapOf<S>>(), set_traits<typename S::MappedPart>());
  } else if constexpr (EntrywiseSet<S>) {
    traits.kind = SetKind::entrywise;
  } else if constexpr (SpectralSet<S>) {
    traits.kind = SetKind::spectral;
  } else if constexpr (RowSumSet<S>) {
    traits.kind = SetKind::row_sums;
  } else if constexpr (RowBoundSet<S>) {
    traits.kind = SetKind::row_bounds;
  } else if constexpr (FactorSet<S>) {
    traits.kind = SetKind::factor;
  }
  return traits;
}

template <class F>
constexpr TermTraits term_traits() {
  TermTraits traits{TermKind::general,      !Nonconvex<F>,
                    SquaredDistance<F>,     Isotropic<F>,
                    LinearIfNonnegative<F>, TakesSingularValues<F>,
                    SymmetricProx<F>,       SquaredDistance<F> || ZeroAtZero<F>};
  if constexpr (Weighted<F>) {
    traits = term_traits<typename F::WeightedTerm>();
  } else if constexpr (Mapped<F>) {
    traits = traits_through(map_kind<MapOf<F>>(), term_traits<typename F::MappedPart>());
  } else if constexpr (LinearTerm<F>) {
    traits.kind = TermKind::linear;
  } else if constexpr (EntrywiseObjective<F>) {
    traits.kind = TermKind::entrywise;
  } else if constexpr (SpectralTerm<F>) {
    traits.kind = TermKind::spectral;
  } else if constexpr (RowSumTerm<F>) {
    traits.kind = TermKind::row_sums;
  } else if constexpr (BreaksSymmetry<F>) {
    traits.kind = TermKind::mapped;
    traits.breaks_symmetry = true;
  }
  return traits;
}

/// A type that is derived from `On` or `Scaled` may have a name of its own.
template <class Part>
std::string name_of_part() {
  if constexpr (Weighted<Part>) {
    if (Part::name == Part::WeightedTerm::name) {
      return name_of_part<typename Part::WeightedTerm>();
    }
  } else if constexpr (Mapped<Part>) {
    if (Part::name == Part::MappedPart::name) {
      return name_through({std::string(MapOf<Part>::name), map_kind<MapOf<Part>>()},
                          std::string(Part::name));
    }
  }
  return std::string(std::string_view(Part::name));
}

// What a plan's description needs: everything but the part's parameters.

template <class S>
AnySet outline_set() {
  return {set_traits<S>(), name_of_part<S>()};
}

template <class F>
AnyTerm outline_term() {
  return {term_traits<F>(), name_of_part<F>()};
}

template <class M>
AnyMap erase_map(M given) {
  const auto map = std::make_shared<const M>(std::move(given));
  AnyMap erased{
      std::string(std::string_view(M::name)), map_kind<M>(),
      [map](const arma::mat& graph) -> arma::mat { return map->apply(graph); },
      [map](const arma::mat& image, arma::uword n) -> arma::mat { return map->adjoint(image, n); }};
  if constexpr (map_kind<M>() == MapKind::product) {
    erased.factor = map->factor();
  }
  return erased;
}

template <Mapped Part>
Argument argument_of(const Part& part, const InputMatrix& input) {
  return {erase_map(part.map), input, part.offset, part.scale};
}

template <class S>
void bind_set(AnySet& erased, const S& set) {
  if constexpr (LimitsFactor<S>) {
    erased.on_factor = [&set] { return set.on_factor(); };
  }
  if constexpr (ListsEntries<S>) {
    erased.listed = &set.listed();
  }
  if constexpr (EntrywiseSet<S>) {
    erased.own_bounds = [&set](arma::uword i, arma::uword j) { return set.bounds(i, j); };
    symmetrize_bounds(erased);
    erased.narrow = [&set](arma::uword column, std::span<double> lower, std::span<double> upper) {
      for (arma::uword k = 0; k < lower.size(); ++k) {
        double least = lower[k];
        double most = upper[k];
        narrow_entry(least, most, set.bounds(column + k, column));
        narrow_entry(least, most, set.bounds(column, column + k));
        lower[k] = least;
        upper[k] = most;
      }
    };
  } else if constexpr (SpectralSet<S>) {
    erased.project_spectrum = [&set](arma::vec& values) { set.project_spectrum(values); };
  } else if constexpr (RowSumSet<S>) {
    erased.row_sum = [&set](arma::uword row) -> double { return set.row_sum(row); };
  } else if constexpr (RowBoundSet<S>) {
    erased.row_bounds = [&set](arma::uword row) { return set.row_bounds(row); };
  } else if constexpr (GeneralSet<S>) {
    erased.project = [&set](arma::mat& matrix) { set.project(matrix); };
  }
}

/// `set` is prepared for the input.
template <class S>
AnySet erase_set(S set, [[maybe_unused]] const InputMatrix& input) {
  if constexpr (Mapped<S>) {
    const Argument argument = argument_of(set, input);
    const InputMatrix zeros = argument.zero_input();
    AnySet erased = through(argument, erase_set(prepared(std::move(set.part), zeros), zeros));
    erased.name = name_of_part<S>();
    return erased;
  } else {
    AnySet erased = outline_set<S>();
    const auto held = std::make_shared<const S>(std::move(set));
    bind_set(erased, *held);
    erased.owner = held;
    return erased;
  }
}

template <LinearTerm F>
void bind_linear(AnyTerm& erased, const std::shared_ptr<const F>& term) {
  const auto slope = [term, directed = erased.directed](double w, arma::uword i, arma::uword j) {
    return directed || i >= j ? term->coefficient(w, i, j) : term->coefficient(w, j, i);
  };
  erased.value = [slope](const arma::mat& graph, const arma::mat& input) {
    double sum = 0.0;
    for (arma::uword j = 0; j < graph.n_cols; ++j) {
      for (arma::uword i = 0; i < graph.n_rows; ++i) {
        sum += slope(input.at(i, j), i, j) * graph.at(i, j);
      }
    }
    return sum;
  };
  erased.entry_prox = [slope](EntryLine line, double step, const double* input,
                              std::span<double> entries) {
    for (arma::uword k = 0; k < entries.size(); ++k) {
      entries[k] -= step * slope(input[k], line.i(k), line.j(k));
    }
  };
}

template <class F>
void bind_prox(AnyTerm& erased, const std::shared_ptr<const F>& term) {
  if constexpr (EntrywiseObjective<F>) {
    erased.entry_prox = [term](EntryLine line, double step, const double* input,
                               std::span<double> entries) {
      const F& own = *term;
      // Apart, so that the compiler can vectorise the walk down a column.
      if (line.columns == nullptr) {
        for (arma::uword k = 0; k < entries.size(); ++k) {
          entries[k] = own.prox(entries[k], step, input[k], line.row + k, line.column);
        }
        return;
      }
      for (arma::uword k = 0; k < entries.size(); ++k) {
        entries[k] = own.prox(entries[k], step, input[k], line.row, line.columns[k]);
      }
    };
  } else if constexpr (SpectralTerm<F>) {
    erased.prox = [term](arma::mat& column, double step, const arma::mat& /*input*/) {
      arma::vec values = column;
      term->prox_spectrum(values, step);
      column = values;
    };
  } else if constexpr (RowSumTerm<F>) {
    erased.entry_prox = [term](EntryLine line, double step, const double* /*input*/,
                               std::span<double> sums) {
      for (arma::uword k = 0; k < sums.size(); ++k) {
        sums[k] = term->prox_row_sum(sums[k], step, line.row + k);
      }
    };
  } else if constexpr (MatrixObjective<F>) {
    erased.prox = [term](arma::mat& point, double step, const arma::mat& input) {
      term->prox(point, step, input);
    };
  }
}

template <class F>
void bind_term(AnyTerm& erased, const std::shared_ptr<const F>& term, const InputMatrix& input) {
  erased.directed = input.directed();
  if constexpr (LinearTerm<F>) {
    bind_linear(erased, term);
  } else if constexpr (Term<F>) {
    bind_prox(erased, term);
    erased.value = [term](const arma::mat& argument,
                          [[maybe_unused]] const arma::mat& given) -> double {
      if constexpr (Valued<F>) {
        return term->value(argument, given);
      } else {
        return term->value(arma::vec(argument));
      }
    };
  }
  if constexpr (SquaredDistance<F>) {
    erased.curvature.least = distance_curvature;
  } else if constexpr (HasCurvature<F>) {
    erased.curvature = input.show([&](const auto& matrix) -> decltype(term->curvature(matrix)) {
      return term->curvature(matrix);
    });
  }
  erased.declares_curvature = SquaredDistance<F> || HasCurvature<F>;
  if constexpr (BreaksSymmetry<F>) {
    erased.map = erase_map(IdentityMap{});
  }
  if constexpr (HasDomain<F>) {
    erased.domain = [term](double w, arma::uword i, arma::uword j) {
      return term->domain(w, i, j);
    };
  }
  if constexpr (LinearIfNonnegative<F>) {
    erased.positive_slope = [term](arma::uword i, arma::uword j) {
      return term->positive_slope(i, j);
    };
    erased.uniform_slope = term->uniform_slope();
  }
}

/// `term` is prepared for the input.
template <class F>
AnyTerm erase_term(F term, const InputMatrix& input) {
  AnyTerm erased = outline_term<F>();
  if constexpr (Weighted<F>) {
    erased = weighted(erase_term(prepared(std::move(term.term), input), input), term.weight);
  } else if constexpr (Mapped<F>) {
    const Argument argument = argument_of(term, input);
    const InputMatrix zeros = argument.zero_input();
    erased = through(argument, erase_term(prepared(std::move(term.part), zeros), zeros));
  } else {
    bind_term(erased, std::make_shared<const F>(std::move(term)), input);
  }
  erased.name = name_of_part<F>();
  return erased;
}

/// Adds a term or a set that is prepared for the input.
template <class Part>
void add_part(Problem& problem, Part part, const InputMatrix& input) {
  if constexpr (Term<Part>) {
    problem.objective.terms.push_back(erase_term(std::move(part), input));
  } else if constexpr (ConstraintSet<Part>) {
    problem.sets.push_back(erase_set(std::move(part), input));
  }
}

template <class Part>
void add_outline(Problem& problem) {
  if constexpr (std::same_as<Part, Directed>) {
    problem.directed = true;
  } else if constexpr (MeantAsObjective<Part>) {
    problem.objective.terms.push_back(outline_term<Part>());
  } else {
    problem.sets.push_back(outline_set<Part>());
  }
}

}  // namespace gramsmith::detail
