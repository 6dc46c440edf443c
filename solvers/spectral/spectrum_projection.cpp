#include <algorithm>

#include <gramsmith/framework/base/errors.hpp>
#include <gramsmith/framework/linalg/anderson.hpp>
#include <gramsmith/solvers/spectral/spectrum_projection.hpp>

namespace gramsmith::detail {
namespace {

/// Calls a part's `change` on the values in ascending order, and checks what it returns.
template <class Change>
void change_in_order(arma::vec& values, const char* what, const std::string& name,
                     const Change& change) {
  const arma::uvec order = !values.is_empty() && values.is_sorted()
                               ? arma::regspace<arma::uvec>(0, values.n_elem - 1)
                               : arma::uvec(arma::stable_sort_index(values));
  arma::vec sorted = values(order);
  change(sorted);
  if (sorted.n_elem != values.n_elem || !sorted.is_finite()) {
    reject(what, name, " must leave ", values.n_elem, " finite values");
  }
  values(order) = sorted;
}

/// The projection of a vector d onto the intersection of sets, from their own projections. At the
/// end d − x is the sum of one normal of each set at x.
class VectorProjection {
 public:
  VectorProjection(const std::vector<const AnySet*>& sets, const arma::vec& values,
                   std::optional<double> pinned, const SpectralTerms& terms)
      : sets_(sets),
        terms_(terms),
        pinned_(pinned),
        input_(pinned ? arma::vec(arma::join_cols(values, arma::vec{*pinned})) : values),
        point_(input_),
        normals_(input_.n_elem, sets.size() + terms.terms.size() + (pinned ? 1 : 0)) {}

  ProjectedSpectrum solve() {
    // Dykstra's method ends at once on the usual mixes, and can take millions of sweeps on others.
    const bool converged = sweep() || normals_.n_cols == 1 || sweep() || sweep() || split();
    ProjectedSpectrum found{point_.head(input_.n_elem - (pinned_ ? 1 : 0)),
                            {},
                            pinned_ ? normals_.back() : 0.0,
                            converged};
    found.values.clean(rounding());
    for (std::size_t k = 0; k < sets_.size(); ++k) {
      found.corrections.emplace_back(normals_.col(k));
    }
    for (std::size_t k = 0; k < terms_.terms.size(); ++k) {
      found.taken_by_terms += arma::norm(normals_.col(sets_.size() + k));
    }
    return found;
  }

 private:
  /// The sets come first, then the terms, whose step is divided by `weight`, and then the pin.
  [[nodiscard]] arma::vec projected(arma::uword k, arma::vec values, double weight) const {
    if (k < sets_.size()) {
      project_spectrum(*sets_[k], values);
    } else if (k - sets_.size() < terms_.terms.size()) {
      const AnyTerm& term = *terms_.terms[k - sets_.size()];
      change_in_order(values, "prox_spectrum of the term ", term.name, [&](arma::vec& sorted) {
        sorted = term.prox_of(sorted, terms_.step / weight, {});
      });
    } else {
      values.back() = pinned_.value_or(0.0);
    }
    return values;
  }

  /// Column k is projected on set k + 1.
  [[nodiscard]] arma::mat projected_apart(arma::mat copies, double penalty) const {
    for (arma::uword k = 0; k < copies.n_cols; ++k) {
      copies.col(k) = projected(k + 1, copies.col(k), penalty);
    }
    return copies;
  }

  [[nodiscard]] double rounding() const {
    return 1e-13 * std::max(arma::norm(input_, "inf"), arma::norm(point_, "inf"));
  }

  /// One sweep of Dykstra's method. When no set moves the point, it is the answer.
  bool sweep() {
    double movement = 0.0;
    for (arma::uword k = 0; k < normals_.n_cols; ++k) {
      const arma::vec shifted = point_ + normals_.col(k);
      const arma::vec next = projected(k, shifted, 1.0);
      movement = std::max(movement, arma::norm(next - point_, "inf"));
      normals_.col(k) = shifted - next;
      point_ = next;
    }
    return movement <= rounding();
  }

  /// ADMM between the first set and a copy for each of the others. Acceleration finds the few
  /// multipliers of sets such as a trace, and a large penalty ends the stalls of nearly nested
  /// ones.
  bool split() {
    constexpr int max_steps = 1'000;
    constexpr int steps_per_penalty = 10;
    constexpr arma::uword anderson_memory = 7;
    const arma::uword others = normals_.n_cols - 1;
    arma::mat state = normals_.tail_cols(others).eval().each_col() + point_;
    arma::mat plain;
    double plain_norm = 0.0;
    double penalty = 1.0;
    double error = 0.0;
    Anderson anderson(anderson_memory);
    for (int step = 0, held = 0; step < max_steps && penalty < 1e13; ++step) {
      const arma::mat copies = projected_apart(state, penalty);
      const arma::mat residual = advance(state, copies, penalty);
      const double gap = arma::abs(residual).max();
      error = gap * std::max(penalty, 1.0);
      if (error <= rounding() || gap <= rounding() / 100) {
        return true;
      }
      const double norm = arma::norm(residual, "fro");
      if (anderson.extrapolated() && norm > 1.0001 * plain_norm) {
        anderson.reset();
        state = plain;
        continue;
      }
      plain = state + residual;
      plain_norm = norm;
      if (++held % steps_per_penalty == 0 && rebalance(plain, copies, penalty)) {
        anderson.reset();
        state = plain;
      } else {
        state = arma::reshape(anderson.mix(plain.as_col(), residual.as_col()), arma::size(plain));
      }
    }
    return error <= 1e4 * rounding();
  }

  /// Sets the point and the normals, and returns the point less each copy.
  arma::mat advance(const arma::mat& state, const arma::mat& copies, double penalty) {
    const arma::mat normals = penalty * (state - copies);
    const double weight = 1.0 + (penalty * static_cast<double>(copies.n_cols));
    const arma::vec target = (input_ + arma::sum(penalty * copies - normals, 1)) / weight;
    point_ = projected(0, target, weight);
    normals_ = arma::join_rows(weight * (target - point_), normals);
    return point_ - copies.each_col();
  }

  /// Changes the penalty, and the state with it, if one residual is far above the other.
  bool rebalance(arma::mat& state, const arma::mat& last_copies, double& penalty) const {
    const arma::mat copies = projected_apart(state, penalty);
    const double primal = std::max(penalty, 1.0) * arma::norm(point_ - copies.each_col(), "fro");
    const double dual = penalty * arma::norm(copies - last_copies, "fro");
    if (primal <= 3 * dual && dual <= 3 * primal) {
      return false;
    }
    const double factor = primal > dual ? 10.0 : 0.1;
    state = copies + (state - copies) / factor;
    penalty *= factor;
    return true;
  }

  const std::vector<const AnySet*>& sets_;
  const SpectralTerms& terms_;
  std::optional<double> pinned_;
  arma::vec input_;
  arma::vec point_;
  arma::mat normals_;
};

}  // namespace

double SpectralTerms::value(const arma::vec& spectrum) const {
  const arma::vec sorted = arma::sort(spectrum);
  double sum = 0.0;
  for (const AnyTerm* term : terms) {
    sum += term->value(sorted, {});
  }
  return sum;
}

void project_spectrum(const AnySet& set, arma::vec& values) {
  change_in_order(values, "project_spectrum of the set ", set.name, set.project_spectrum);
}

ProjectedSpectrum project_spectrum(const std::vector<const AnySet*>& sets, const arma::vec& values,
                                   std::optional<double> pinned, const SpectralTerms& terms) {
  return VectorProjection(sets, values, pinned, terms).solve();
}

ProjectedSpectrum without_idle_sets(const std::vector<const AnySet*>& sets, const arma::vec& values,
                                    std::optional<double> pinned, ProjectedSpectrum found,
                                    const SpectralTerms& terms) {
  AnySet everything;
  everything.project_spectrum = [](arma::vec& /*values*/) {};
  const double noise = 1e-10 * std::max(arma::norm(values), arma::norm(found.values));
  std::vector<const AnySet*> needed = sets;
  for (std::size_t k = sets.size(); sets.size() + terms.terms.size() > 1 && k-- > 0;) {
    needed[k] = &everything;
    ProjectedSpectrum trial = project_spectrum(needed, values, pinned, terms);
    if (trial.converged && arma::norm(trial.values - found.values) <= noise) {
      found = std::move(trial);
    } else {
      needed[k] = sets[k];
    }
  }
  return found;
}

}  // namespace gramsmith::detail
