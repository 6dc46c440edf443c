#include <algorithm>
#include <cmath>
#include <numbers>

#include <gramsmith/framework/base/errors.hpp>
#include <gramsmith/framework/linalg/lapack_armadillo.hpp>
#include <gramsmith/solvers/spectral/spectral_projector.hpp>

namespace gramsmith::detail {
namespace {

/// Room above the rank lets eigenvalues cross the threshold in view, and speeds up the others.
arma::uword width_for(arma::uword rank) { return rank + (rank / 5) + 16; }

}  // namespace

arma::mat factor_of(const arma::mat& vectors, const arma::vec& values) {
  const arma::uvec positive = arma::find(values > 0.0);
  arma::mat factor(vectors.n_rows, positive.n_elem, arma::fill::none);
  for (arma::uword k = 0; k < positive.n_elem; ++k) {
    factor.col(k) = std::sqrt(values[positive[k]]) * vectors.col(positive[k]);
  }
  return factor;
}

Members spectral_members(const Problem& problem, const Members& members) {
  Members spectral = problem.of_kind(members, SetKind::spectral);
  std::ranges::stable_partition(spectral,
                                [&](std::size_t k) { return problem.sets[k].implies_psd; });
  return spectral;
}

std::vector<const AnySet*> sets_at(const Problem& problem, const Members& members) {
  std::vector<const AnySet*> sets;
  for (const std::size_t member : members) {
    sets.push_back(&problem.sets[member]);
  }
  return sets;
}

std::optional<double> common_row_sum(const Problem& problem, const Members& rows, arma::uword n) {
  if (rows.empty()) {
    return std::nullopt;
  }
  const AnySet& set = problem.sets[rows.front()];
  const arma::vec sums = tabulate_row_sums(set, n);
  if (sums.min() != sums.max()) {
    reject("the set ", set.name, " declares constant_row_sums, but its sums differ");
  }
  return sums.front();
}

double distance_to_spectral_set(const AnySet& set, const arma::vec& spectrum) {
  arma::vec projected = spectrum;
  project_spectrum(set, projected);
  return arma::norm(projected - spectrum);
}

SpectralProjector::SpectralProjector(std::vector<const AnySet*> sets, std::optional<double> pinned,
                                     arma::uword n, Eigensolver eigensolver)
    : sets_(std::move(sets)),
      pinned_(pinned),
      n_(n),
      all_vectors_(eigensolver == Eigensolver::full) {
  if (!sets_.empty() && sets_.front()->implies_psd && sets_.front()->convex) {
    if (eigensolver == Eigensolver::partial) {
      max_width_ = n / 2;
    } else if (eigensolver == Eigensolver::automatic && n >= least_partial_size) {
      max_width_ = n / 4;
    }
  }
  use_partial_ = max_width_ >= width_for(0);
}

ProjectionOutcome SpectralProjector::project(Symmetric point, Symmetric copy,
                                             const Accuracy& accuracy) {
  if (use_partial_) {
    if (const auto outcome = project_partially(point, copy, accuracy)) {
      was_full_ = false;
      return *outcome;
    }
  }
  was_full_ = true;
  return project_fully(point, copy);
}

ProjectionOutcome SpectralProjector::project_fully(Symmetric point, Symmetric copy) {
  eigenvalues_.set_size(n_);
  reflections_.set_size(n_, n_);
  copy_scaled(point, 1.0, lower(reflections_));
  full_.find_values(lower(reflections_), eigenvalues_.memptr());
  spectrum_ = project_spectrum(sets_, eigenvalues_, pinned_, terms_);
  unseen_correction_ = 0.0;
  const arma::uvec nonzero = arma::find(spectrum_.values);
  const arma::uword rank = nonzero.n_elem;
  if (!spectrum_.converged) {
    return {.failed = true, .rank = rank};
  }
  use_partial_ = width_for(rank) <= max_width_;

  const arma::uword used =
      std::max(rank == 0 ? 0 : n_ - nonzero.front(), use_partial_ ? width_for(rank) : 0);
  const arma::uword count = all_vectors_ ? n_ : used;
  const arma::mat vectors(full_.top_vectors(lower(reflections_), count), n_, count, false);
  const arma::vec kept = spectrum_.values.tail(count);
  factor_ = factor_of(vectors, kept);
  if (arma::norm(spectrum_.values - eigenvalues_, "inf") <=
      1e-13 * arma::norm(eigenvalues_, "inf")) {
    copy_scaled(point, 1.0, copy);
  } else {
    add_outer(copy, 0.0, 1.0, columns(factor_));
    add_outer(copy, 1.0, -1.0, columns(factor_of(vectors, -kept)));
  }
  if (use_partial_) {
    partial_.reset(vectors.tail_cols(width_for(rank)));
  }
  return {.rank = rank};
}

std::optional<ProjectionOutcome> SpectralProjector::project_partially(Symmetric point,
                                                                      Symmetric copy,
                                                                      const Accuracy& accuracy) {
  partial_.bind(point);
  partial_.resize(std::max(partial_.width(), width_for(0)));
  // Refining this many columns in all costs about as much as a full decomposition.
  const arma::uword budget = std::max<arma::uword>(2 * n_, 1'000);
  for (arma::uword spent = 0; spent < budget; spent += partial_.width()) {
    partial_.refine();
    spectrum_ = project_padded(partial_.values(), partial_.values().front());
    const arma::vec kept = spectrum_.values.tail(partial_.width());
    const arma::uword rank = arma::accu(kept != 0.0);
    // Growing a wide basis from random vectors costs more than starting from a decomposition.
    const bool far_to_grow = rank == partial_.width() && 4 * rank > max_width_;
    if (!spectrum_.converged || far_to_grow || width_for(rank) > max_width_) {
      break;
    }
    if (partial_.width() < rank + ((width_for(rank) - rank) / 2)) {
      partial_.resize(std::min(rank == partial_.width() ? 2 * rank : width_for(rank), max_width_));
      continue;
    }
    const double allowed = accuracy.relative_error * arma::norm(kept);
    const double error = partial_error(rank);
    if (error > allowed) {
      continue;
    }
    if (accuracy.certify) {
      measure_unseen(point);
      if (!certify(point, copy, rank, 0.0) && !certify(point, copy, rank, allowed)) {
        break;
      }
    }
    factor_ = factor_of(partial_.vectors(), kept);
    add_outer(copy, 0.0, 1.0, columns(factor_));
    partial_.resize(std::min(partial_.width(), width_for(rank)));
    return ProjectionOutcome{.dual_error = error, .certified = accuracy.certify, .rank = rank};
  }
  return std::nullopt;
}

ProjectedSpectrum SpectralProjector::project_padded(const arma::vec& top, double padding) const {
  arma::vec values(n_, arma::fill::value(padding));
  values.tail(top.n_elem) = top;
  return project_spectrum(sets_, values, pinned_, terms_);
}

// A residual r turns its vector by at most ‖r‖ over the gap to the unseen eigenvalues, and the
// projection feels that in proportion to the vector's projected value.
double SpectralProjector::partial_error(arma::uword rank) const {
  const arma::vec lengths = arma::sqrt(arma::sum(arma::square(partial_.residuals(rank)))).t();
  const arma::vec gaps = partial_.values().tail(rank) - partial_.values().front();
  return std::numbers::sqrt2 * arma::norm(lengths % spectrum_.values.tail(rank) / gaps);
}

double SpectralProjector::threshold(arma::uword rank) const {
  const arma::vec top = partial_.values().tail(rank);
  double low = partial_.values()[partial_.width() - rank - 1];
  double high = rank > 0 ? top.front() : low + arma::norm(partial_.values(), "inf");
  for (int halving = 0; halving < 40; ++halving) {
    const double middle = (low + high) / 2;
    const ProjectedSpectrum trial = project_padded(top, middle);
    (trial.converged && trial.values.front() == 0.0 ? low : high) = middle;
  }
  return low;
}

// The kept Ritz pairs (Q, Λ), with residuals R, are exact for Ṽ = V − RQᵀ − QRᵀ. A Cholesky
// factorisation shows that Ṽ's other eigenvalues are below the threshold plus `slack`; lowering
// them by `slack` then gives a matrix whose projection is exactly the one computed.
bool SpectralProjector::certify(Symmetric point, Symmetric workspace, arma::uword rank,
                                double slack) {
  const arma::mat vectors = partial_.vectors().tail_cols(rank);
  const arma::mat residuals = partial_.residuals(rank);
  const double scale = arma::norm(partial_.values(), "inf");
  const double ceiling = threshold(rank) + slack + (1e-13 * scale);
  copy_scaled(point, -1.0, workspace);
  add_cross(workspace, 1.0, columns(residuals), columns(vectors));
  add_outer(workspace, 1.0, 1.0,
            columns(factor_of(vectors, partial_.values().tail(rank) - ceiling + scale)));
  add_to_diagonal(workspace, ceiling);
  if (!is_positive_definite(workspace)) {
    return false;
  }
  add_cross(point, -1.0, columns(residuals), columns(vectors));
  add_outer(point, 1.0, slack, columns(vectors));
  add_to_diagonal(point, -slack);
  return true;
}

// The other sets take the same amount from every unseen eigenvalue, and the PSD set takes the rest.
// The trace and the norm give the sum of its squares without the eigenvalues themselves.
void SpectralProjector::measure_unseen(Symmetric point) {
  const arma::vec& seen = partial_.values();
  double sum = -arma::accu(seen);
  for (arma::uword j = 0; j < n_; ++j) {
    sum += *point.from_diagonal(j);
  }
  const double squares = std::pow(frobenius_norm(point), 2) - arma::dot(seen, seen);
  const double padded = spectrum_.corrections.front().front();
  const double others = seen.front() - padded;
  const auto count = static_cast<double>(n_ - seen.n_elem);
  unseen_correction_ = squares - 2 * others * sum + count * (others * others - padded * padded);
}

SpectralProjector::Corrections SpectralProjector::last_corrections() const {
  // Only the whole spectrum can show that a set is idle.
  const ProjectedSpectrum last =
      was_full_ ? without_idle_sets(sets_, eigenvalues_, pinned_, spectrum_, terms_) : spectrum_;
  arma::vec squares(sets_.size());
  for (std::size_t k = 0; k < sets_.size(); ++k) {
    squares[k] = arma::dot(last.corrections[k], last.corrections[k]);
  }
  if (!sets_.empty()) {
    squares.front() = std::max(squares.front() + unseen_correction_, 0.0);
  }
  return {arma::sqrt(squares), last.pin_correction};
}

}  // namespace gramsmith::detail
