#pragma once

#include <optional>
#include <vector>

#include <armadillo>

#include <gramsmith/framework/base/options.hpp>
#include <gramsmith/framework/linalg/partial_eigensolver.hpp>
#include <gramsmith/solvers/spectral/spectrum_projection.hpp>

namespace gramsmith::detail {

/// Below this size a full decomposition costs less than the bookkeeping of a partial one.
inline constexpr arma::uword least_partial_size = 100;

/// How well a block must be projected.
struct Accuracy {
  double relative_error;
  /// Whether an inexact projection must be proven exact for a nearby matrix.
  bool certify;
};

struct ProjectionOutcome {
  /// An estimate of the stationarity error that an inexact projection adds.
  double dual_error = 0.0;
  /// Whether bounds from this projection are proven.
  bool certified = true;
  /// Whether the inner iteration of a fused block gave up.
  bool failed = false;
  std::optional<std::size_t> rank{};
  /// The size of the gradients of the block's terms.
  double force = 0.0;
};

/// Columns scaled by the square roots of the positive `values`.
arma::mat factor_of(const arma::mat& vectors, const arma::vec& values);

/// The spectral ones. With the set that implies PSD first, Dykstra's method ends in two sweeps for
/// the usual mixes.
Members spectral_members(const Problem& problem, const Members& members);

std::vector<const AnySet*> sets_at(const Problem& problem, const Members& members);

/// What the first of `rows` asks of every row, if there is one.
std::optional<double> common_row_sum(const Problem& problem, const Members& rows, arma::uword n);

double distance_to_spectral_set(const AnySet& set, const arma::vec& spectrum);

/// Projects a sequence of nearby matrices onto spectral sets, choosing for each between a partial
/// and a full eigendecomposition.
class SpectralProjector {
 public:
  /// `pinned` is an eigenvalue outside the matrices given, which the sets count too.
  SpectralProjector(std::vector<const AnySet*> sets, std::optional<double> pinned, arma::uword n,
                    Eigensolver eigensolver);

  /// From now on the projection is the prox of these terms within the sets.
  void set_terms(SpectralTerms terms) { terms_ = std::move(terms); }
  /// How far the terms moved the last spectrum.
  [[nodiscard]] double taken_by_terms() const { return spectrum_.taken_by_terms; }

  /// Writes the projection of `point` to `copy`. `dual_error` is the estimated error in `copy`.
  /// Certifying moves `point` to a nearby matrix whose projection is exactly `copy`.
  ProjectionOutcome project(Symmetric point, Symmetric copy, const Accuracy& accuracy);

  /// The same, exactly and with no attempt at a partial eigendecomposition. `copy` may be `point`,
  /// and is untouched on failure.
  ProjectionOutcome project_fully(Symmetric point, Symmetric copy);

  /// The last projection is F₊F₊ᵀ − F₋F₋ᵀ. This is F₊.
  [[nodiscard]] const arma::mat& positive_factor() const& { return factor_; }
  [[nodiscard]] arma::mat positive_factor() && { return std::move(factor_); }

  [[nodiscard]] bool was_full() const { return was_full_; }

  struct Corrections {
    /// The norm of what each set took away.
    arma::vec norms;
    /// What the pin would have taken from an eigenvalue that was already in place.
    double pin;
  };
  [[nodiscard]] Corrections last_corrections() const;

 private:
  std::optional<ProjectionOutcome> project_partially(Symmetric point, Symmetric copy,
                                                     const Accuracy& accuracy);

  /// Projects the top values with `padding` in place of all the others.
  [[nodiscard]] ProjectedSpectrum project_padded(const arma::vec& top, double padding) const;

  [[nodiscard]] double partial_error(arma::uword rank) const;

  /// The largest value that eigenvalues below the top `rank` may have and still project to zero.
  [[nodiscard]] double threshold(arma::uword rank) const;

  bool certify(Symmetric point, Symmetric workspace, arma::uword rank, double slack);
  void measure_unseen(Symmetric point);

  std::vector<const AnySet*> sets_;
  SpectralTerms terms_;
  std::optional<double> pinned_;
  arma::uword n_;
  /// The widest basis that pays, or 0 if the partial eigensolver is ruled out.
  arma::uword max_width_ = 0;
  bool use_partial_ = false;
  bool was_full_ = true;
  bool all_vectors_;

  StagedEigensolver full_;
  arma::mat reflections_;
  PartialEigensolver partial_;
  /// Those of the last full decomposition.
  arma::vec eigenvalues_;
  ProjectedSpectrum spectrum_;
  arma::mat factor_;
  /// What the padding understates of the squared norm that the PSD set takes away.
  double unseen_correction_ = 0.0;
};

}  // namespace gramsmith::detail
