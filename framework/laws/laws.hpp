#pragma once

#include <cstddef>
#include <cstdint>
#include <ostream>
#include <string>
#include <vector>

#include <armadillo>

#include <gramsmith/framework/model/erase.hpp>

namespace gramsmith {

struct LawOptions {
  std::uint64_t seed = 0;
  /// Random points for each law, of sizes from 1e-8 to 1e8.
  std::size_t trials = 400;
  /// The relative error that a projection or a prox may have.
  double tolerance = 1e-8;
  /// W, for objectives and for sets that `check` or `prepare`. By default a Gaussian kernel.
  arma::mat input{};
};

struct LawFailure {
  std::string law;
  /// What went wrong, and the simplest points found at which it does.
  std::string explanation;
  /// Those points: eigenvalues for a spectral set, else matrices.
  arma::mat x;
  /// Empty if the law is about one point.
  arma::mat y;
};

/// Passing is evidence, not proof: the laws are tried at random points.
struct LawReport {
  /// The set's or the objective's.
  std::string name;
  std::vector<std::string> checked;
  std::vector<LawFailure> failures;

  [[nodiscard]] bool passed() const { return failures.empty(); }
  explicit operator bool() const { return passed(); }
};

std::ostream& operator<<(std::ostream& stream, const LawReport& report);

namespace detail {
arma::mat input_for_laws(arma::uword n, const LawOptions& options);
LawReport check_set_laws(const AnySet& set, arma::uword n, const LawOptions& options);
LawReport check_objective_laws(const Problem& problem, const arma::mat& input,
                               const LawOptions& options);
}  // namespace detail

/// Tries the laws that a set's projection or an objective's prox must obey, on n points.
template <class Part>
[[nodiscard]] LawReport check_laws(const Part& part, arma::uword n,
                                   const LawOptions& options = {}) {
  const arma::mat input = detail::input_for_laws(n, options);
  const Part ready = detail::prepared(part, input);
  if constexpr (detail::MeantAsObjective<Part>) {
    static_assert(detail::require_objective<Part>());
    detail::Problem problem;
    const detail::InputMatrix matrix(input);
    detail::add_part(problem, ready, matrix);
    problem.complete(matrix, true);
    return detail::check_objective_laws(problem, input, options);
  } else {
    static_assert(detail::require_set<Part>());
    return detail::check_set_laws(detail::erase_set(ready, input), n, options);
  }
}

}  // namespace gramsmith
