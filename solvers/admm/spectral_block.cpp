#include <algorithm>
#include <cmath>
#include <numbers>
#include <utility>

#include <gramsmith/framework/linalg/lapack_armadillo.hpp>
#include <gramsmith/framework/linalg/row_shift.hpp>
#include <gramsmith/solvers/admm/block.hpp>
#include <gramsmith/solvers/spectral/spectral_projector.hpp>

namespace gramsmith::detail {
namespace {

/// The Householder reflection H = I − 2vvᵀ that swaps the first axis with −1/√n.
class Reflection {
 public:
  explicit Reflection(arma::uword n) : normal_(n, arma::fill::ones) {
    normal_.front() += std::sqrt(static_cast<double>(n));
    normal_ /= arma::norm(normal_);
  }

  /// A ← HAH
  void conjugate(Symmetric matrix) const {
    arma::vec image(normal_.n_elem);
    multiply(matrix, columns(normal_), image.memptr());
    image -= arma::dot(normal_, image) * normal_;
    add_cross(matrix, -2.0, columns(normal_), columns(image));
  }

  [[nodiscard]] arma::mat times(const arma::mat& block) const {
    return block - 2 * normal_ * (normal_.t() * block);
  }

 private:
  arma::vec normal_;
};

/// From the lower triangles.
double frobenius_norm_of(arma::mat matrix) { return frobenius_norm(lower(matrix)); }

/// Spectral sets and terms, and constant row sums: those make 1/√n an eigenvector, so after a
/// reflection they fix the first row and column and leave an eigenproblem of size n − 1.
class SpectralBlock final : public Block {
 public:
  SpectralBlock(const Problem& problem, const Group& group, arma::uword n, Eigensolver eigensolver)
      : problem_(problem),
        spectral_(spectral_members(problem, group.sets)),
        rows_(problem.of_kind(group.sets, SetKind::row_sums)),
        row_sum_(common_row_sum(problem, rows_, n)),
        reflection_(n),
        projector_(sets_at(problem, spectral_), row_sum_, row_sum_ ? n - 1 : n, eigensolver) {
    for (const std::size_t member : group.terms) {
      terms_.push_back(&problem.objective.terms[member]);
    }
  }

  ProjectionOutcome project(BlockState& state, const Step& /*step*/,
                            const Accuracy& accuracy) override {
    projector_.set_terms({terms_, 1.0 / state.weight});
    ProjectionOutcome outcome =
        row_sum_ ? project_with_rows(state, *row_sum_, accuracy)
                 : projector_.project(lower(state.point), lower(state.copy), accuracy);
    outcome.dual_error *= state.weight;
    outcome.force = state.weight * projector_.taken_by_terms();
    return outcome;
  }

  void report(const BlockState& state, ResultData& result) override {
    const arma::uword n = result.graph.n_rows;
    // Exact violations take the graph's whole spectrum, which the partial path exists to avoid.
    const arma::vec spectrum =
        projector_.was_full() && !spectral_.empty() ? eigenvalues(result.graph) : arma::vec();
    const double distance =
        projector_.was_full() ? 0.0 : frobenius_norm_of(result.graph - state.copy);
    const auto corrections = projector_.last_corrections();
    for (std::size_t k = 0; k < spectral_.size(); ++k) {
      SetReport& report = result.constraints[spectral_[k]];
      report.multiplier_norm = state.weight * corrections.norms[k];
      report.violation = projector_.was_full()
                             ? distance_to_spectral_set(problem_.sets[spectral_[k]], spectrum)
                             : distance;
    }
    // Row sums that stand twice are counted once.
    double of_rows = std::hypot(removed_beside_, removed_at_pin_ + corrections.pin);
    for (const std::size_t member : rows_) {
      result.constraints[member].violation =
          distance_to_row_sums(result.graph, tabulate_row_sums(problem_.sets[member], n));
      // The graph step may have had a part in them.
      result.constraints[member].multiplier_norm += state.weight * std::exchange(of_rows, 0.0);
    }
    if (!spectral_.empty() && problem_.sets[spectral_.front()].implies_psd) {
      result.factor = factor();
    }
  }

  void add_dual_parts(const BlockState& state, const Reach& reach,
                      std::vector<DualPart>& parts) const override {
    const auto own = std::make_shared<Slope>();
    parts.push_back(
        {[this, own, &state] {
           arma::mat slope = exact_slope(state);
           *own = slope_of(slope);
           return slope;
         },
         [this, own, &reach](double factor) {
           return least({factor * own->spectrum, factor * own->at_pin}, reach);
         },
         [this, &reach](const arma::mat& slope) { return least(slope_of(slope), reach); }});
  }

 private:
  /// All that the block's least value depends on.
  struct Slope {
    arma::vec spectrum;
    double at_pin = 0.0;
  };

  [[nodiscard]] Symmetric beside_pin(arma::mat& matrix) const {
    return row_sum_ ? lower(matrix).without_first() : lower(matrix);
  }

  [[nodiscard]] Slope slope_of(arma::mat slope) const {
    if (row_sum_) {
      reflection_.conjugate(lower(slope));
    }
    Slope found{arma::vec(beside_pin(slope).n), row_sum_ ? slope.front() : 0.0};
    FullEigensolver().values_only(beside_pin(slope), found.spectrum.memptr());
    return found;
  }

  /// The subgradient that the next step would find, by a full eigendecomposition.
  [[nodiscard]] arma::mat exact_slope(const BlockState& state) const {
    arma::mat copy = state.point;
    SpectralProjector exact(sets_at(problem_, spectral_), row_sum_, beside_pin(copy).n,
                            Eigensolver::automatic);
    exact.set_terms({terms_, 1.0 / state.weight});
    if (row_sum_) {
      reflection_.conjugate(lower(copy));
    }
    exact.project_fully(beside_pin(copy), beside_pin(copy));
    if (row_sum_) {
      pin(copy, *row_sum_);
    }
    return arma::symmatl(state.weight * (state.point - copy));
  }

  [[nodiscard]] double least(const Slope& slope, const Reach& reach) const {
    const std::vector<const AnySet*> sets = sets_at(problem_, spectral_);
    const arma::vec pinned(row_sum_ ? 1 : 0, arma::fill::value(row_sum_.value_or(0.0)));
    const ConvexFunction function{
        [&](arma::mat& values, double step) {
          const ProjectedSpectrum found = project_spectrum(sets, values, row_sum_, {terms_, step});
          values = found.values;
          return found.converged;
        },
        [&](const arma::mat& values) {
          return SpectralTerms{terms_}.value(arma::join_cols(values, pinned));
        }};
    return least_value(function, slope.spectrum, 0 * slope.spectrum, Space::spectrum, reach) -
           (slope.at_pin * row_sum_.value_or(0.0));
  }

  /// Fixes the first row and column of a reflected matrix, and reflects it back.
  void pin(arma::mat& matrix, double row_sum) const {
    matrix.col(0).zeros();
    matrix.front() = row_sum;
    reflection_.conjugate(lower(matrix));
  }

  ProjectionOutcome project_with_rows(BlockState& state, double row_sum, const Accuracy& accuracy) {
    reflection_.conjugate(lower(state.point));
    ProjectionOutcome outcome = projector_.project(lower(state.point).without_first(),
                                                   lower(state.copy).without_first(), accuracy);
    removed_at_pin_ = state.point.front() - row_sum;
    removed_beside_ =
        std::numbers::sqrt2 * arma::norm(state.point.col(0).tail(state.point.n_rows - 1));
    reflection_.conjugate(lower(state.point));
    pin(state.copy, row_sum);
    outcome.rank = outcome.rank.value_or(0) + (row_sum == 0.0 ? 0 : 1);
    return outcome;
  }

  [[nodiscard]] arma::mat factor() const {
    arma::mat rest = arma::fliplr(projector_.positive_factor());
    if (!row_sum_) {
      return rest;
    }
    const arma::uword n = rest.n_rows + 1;
    const double constant = std::sqrt(std::max(*row_sum_, 0.0) / static_cast<double>(n));
    return arma::join_rows(arma::mat(n, *row_sum_ == 0.0 ? 0 : 1, arma::fill::value(constant)),
                           reflection_.times(arma::join_cols(arma::mat(1, rest.n_cols), rest)));
  }

  const Problem& problem_;
  Members spectral_;
  Members rows_;
  std::vector<const AnyTerm*> terms_;
  std::optional<double> row_sum_;
  Reflection reflection_;
  SpectralProjector projector_;
  /// What the last projection took from the reflected matrix's corner, and from the rest of its
  /// first row and column.
  double removed_at_pin_ = 0.0;
  double removed_beside_ = 0.0;
};

}  // namespace

std::unique_ptr<Block> make_spectral_block(const Problem& problem, const Group& group,
                                           arma::uword n, Eigensolver eigensolver) {
  return std::make_unique<SpectralBlock>(problem, group, n, eigensolver);
}

}  // namespace gramsmith::detail
