#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <ostream>
#include <string>
#include <tuple>
#include <vector>

#include <armadillo>

#include <gramsmith/framework/model/erase.hpp>

namespace gramsmith {

struct LawOptions {
  std::uint64_t seed = 0;
  /// Random points for each law, of sizes from 1e-8 to 1e8.
  std::size_t trials = 400;
  /// The relative error that a projection, a prox or a map may have.
  double tolerance = 1e-8;
  /// W, for objectives and for sets that `check` or `prepare`. By default a Gaussian kernel.
  arma::mat input{};
  /// Whether to try the part on directed graphs.
  bool directed = false;
};

struct LawFailure {
  std::string law;
  /// What went wrong, and the simplest points found at which it does.
  std::string explanation;
  /// Those points: matrices, or what else the part acts on, such as eigenvalues or row sums.
  arma::mat x;
  /// Empty if the law is about one point.
  arma::mat y;
};

/// Passing is evidence, not proof: the laws are tried at random points.
struct LawReport {
  /// The part's.
  std::string name;
  std::vector<std::string> checked;
  std::vector<LawFailure> failures;

  [[nodiscard]] bool passed() const { return failures.empty(); }
  explicit operator bool() const { return passed(); }
};

std::ostream& operator<<(std::ostream& stream, const LawReport& report);

namespace detail {

arma::mat input_for_laws(arma::uword n, const LawOptions& options);

/// `offset` is the size of a shift that the projection takes away and adds back, with rounding.
LawReport check_set_laws(const AnySet& set, arma::uword n, const LawOptions& options,
                         double offset = 0.0);
/// Of each term in turn.
LawReport check_objective_laws(const Problem& problem, const arma::mat& input,
                               const LawOptions& options);
LawReport check_map_laws(const AnyMap& map, arma::uword n, const LawOptions& options);

template <class T>
concept MeantAsMap = !ConstraintSet<T> && !MeantAsObjective<T> &&
                     (LinearMap<T> || requires { &T::apply; } || requires { &T::adjoint; });

template <class F>
Problem problem_for_laws(const F& objective, const InputMatrix& input) {
  Problem problem;
  std::apply([&](const auto&... terms) { (add_part(problem, prepared(terms, input), input), ...); },
             terms_of(objective));
  return problem;
}

template <class S>
double size_of_offset([[maybe_unused]] const S& set) {
  if constexpr (Mapped<S>) {
    return arma::norm(set.offset, "fro") / std::abs(set.scale);
  } else {
    return 0.0;
  }
}

}  // namespace detail

/// Tries the laws that a set, a term, a sum of terms or a linear map must obey, on n points.
template <class Part>
[[nodiscard]] LawReport check_laws(const Part& part, arma::uword n,
                                   const LawOptions& options = {}) {
  const arma::mat matrix = detail::input_for_laws(n, options);
  const detail::InputMatrix input(detail::GraphMatrix::borrow(matrix), options.directed);
  if constexpr (detail::MeantAsObjective<Part>) {
    static_assert(detail::require_objective<Part>());
    return detail::check_objective_laws(detail::problem_for_laws(part, input), matrix, options);
  } else if constexpr (detail::MeantAsMap<Part>) {
    static_assert(detail::require_map<Part>());
    return detail::check_map_laws(detail::erase_map(part), n, options);
  } else {
    static_assert(detail::require_set<Part>());
    const Part ready = detail::prepared(part, input);
    return detail::check_set_laws(detail::erase_set(ready, input), n, options,
                                  detail::size_of_offset(ready));
  }
}

}  // namespace gramsmith
