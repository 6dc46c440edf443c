#include <algorithm>
#include <cmath>
#include <utility>

#include <gramsmith/framework/base/errors.hpp>
#include <gramsmith/framework/laws/search.hpp>

namespace gramsmith::detail {
namespace {

/// Where the term's argument lies.
Points points_for(const AnyTerm& term, arma::uword n) {
  if (term.kind == TermKind::spectral) {
    return spectra_of(n);
  }
  if (term.kind == TermKind::row_sums) {
    return row_sums_of(n);
  }
  return term.kind == TermKind::mapped
             ? images_of(term.map, n, term.directed || term.breaks_symmetry)
             : graphs_of(n, term.directed);
}

class TermLaws {
 public:
  TermLaws(const AnyTerm& term, const arma::mat& input, double tolerance)
      : term_(term),
        input_(input),
        tolerance_(tolerance),
        subject_{points_for(term, input.n_rows), Operation::prox,
                 std::bind_front(&TermLaws::prox, this)} {}

  [[nodiscard]] const Subject& subject() const { return subject_; }

  [[nodiscard]] std::vector<Law> all() const {
    std::vector<Law> laws;
    const auto add = [&](bool applies, const char* name, bool uses_y, auto member) {
      if (applies) {
        laws.push_back({name, uses_y, std::bind_front(member, this)});
      }
    };
    const bool on_rows = term_.kind == TermKind::row_sums;
    add(!term_.directed && (term_.on_entries() || term_.kind == TermKind::general), "symmetry",
        false, &TermLaws::symmetry);
    if (term_.kind == TermKind::spectral) {
      laws.push_back(equivariance(subject_, term_.convex, tolerance_));
    }
    if (term_.kind == TermKind::spectral && term_.singular_values && term_.directed) {
      laws.push_back(sign_equivariance(subject_, tolerance_));
    }
    add(true, "finite value", false, &TermLaws::finite_value);
    add(on_rows, "separability", true, &TermLaws::separability);
    add(true, "the minimiser", true, &TermLaws::minimizer);
    add(term_.convex, "the subgradient inequality", true, &TermLaws::subgradient);
    if (term_.convex) {
      laws.push_back(non_expansiveness(subject_, tolerance_, size_of(input_)));
    }
    add(term_.curvature.least > 0.0, "curvature", true, &TermLaws::curvature);
    add(term_.isotropic, "isotropic", true, &TermLaws::isotropic);
    add(term_.linear_if_nonnegative, "positive_slope", false, &TermLaws::positive_slope);
    add(term_.domain != nullptr, "domain", false, &TermLaws::domain);
    return laws;
  }

 private:
  [[nodiscard]] arma::mat prox(arma::mat point, double step) const {
    return term_.prox_of(std::move(point), step, input_);
  }

  [[nodiscard]] double value_at(const arma::mat& point) const {
    return term_.value(subject_.shape == Shape::spectrum ? arma::mat(arma::sort(point)) : point,
                       input_);
  }

  [[nodiscard]] arma::mat within_domain(arma::mat point) const {
    if (!term_.domain) {
      return point;
    }
    for (arma::uword j = 0; j < point.n_cols; ++j) {
      for (arma::uword i = term_.directed ? 0 : j; i < point.n_rows; ++i) {
        const Interval bounds = term_.domain(input_(i, j), i, j);
        point(i, j) = std::min(std::max(point(i, j), bounds.lower), bounds.upper);
      }
    }
    return in_shape(subject_.shape, point);
  }

  /// How far a prox may be from the true one.
  [[nodiscard]] double error_of(const Sample& sample, const arma::mat& image) const {
    return tolerance_ * (size_of(sample.x) + size_of(image) + size_of(input_));
  }

  /// The value at `image`, which is prox(x). A right prox can be so near the edge of the domain
  /// that rounding takes it across, as that of −log det is for a large x. The value is then taken
  /// a little way towards another prox, within the error that is allowed.
  [[nodiscard]] double value_at_prox(const Sample& sample, const arma::mat& image) const {
    const double value = value_at(image);
    if (std::isfinite(value)) {
      return value;
    }
    const double far = size_of(sample.x) + size_of(image) + (sample.step * size_of(input_));
    // Deep inside the definite matrices, those of one sign, and a bounded domain.
    const arma::mat definite = in_shape(subject_.shape, far * arma::eye(subject_.size));
    const arma::mat flat = far * arma::ones(subject_.size);
    for (const arma::mat& inside : {definite, flat, arma::mat(subject_.size),
                                    in_shape(subject_.shape, -definite), arma::mat(-flat)}) {
      const arma::mat way = prox(inside, sample.step) - image;
      const double share = std::min(error_of(sample, image) / size_of(way), 0.5);
      if (const double near = value_at(image + share * way); std::isfinite(near)) {
        return near;
      }
    }
    return value;
  }

  /// The most that the value at y or at prox(y) falls below the parabola of this curvature which
  /// touches it at prox(x), with the slope that the prox implies. Zero if that is rounding. With a
  /// `side` of −1, the most that it rises above.
  [[nodiscard]] double shortfall(const Sample& sample, double curvature, double side = 1.0) const {
    const arma::mat own = prox(sample.x, sample.step);
    const arma::mat slope = (sample.x - own) / sample.step;
    const double at_own = value_at_prox(sample, own);
    double worst = 0.0;
    for (const arma::mat& other : {within_domain(sample.y), prox(sample.y, sample.step)}) {
      const double at_other = value_at(other);
      const double distance = size_of(other - own);
      const double gap = side * (at_own + arma::dot(slope, other - own) +
                                 (curvature * distance * distance / 2) - at_other);
      const double error = error_of(sample, own);
      const double allowed = (tolerance_ * (std::abs(at_own) + std::abs(at_other))) +
                             (error * (size_of(slope) + (distance + error) / sample.step));
      worst = gap > allowed ? std::max(worst, gap) : worst;
    }
    return worst;
  }

  [[nodiscard]] Breach symmetry(const Sample& sample) const {
    const arma::mat image = prox(sample.x, sample.step);
    return size_of(image - image.t()) <= tolerance_ * (size_of(sample.x) + size_of(image))
               ? Breach()
               : "prox(x) is not symmetric, though x is; minimise over symmetric matrices";
  }

  [[nodiscard]] Breach finite_value(const Sample& sample) const {
    const double value = value_at_prox(sample, prox(sample.x, sample.step));
    return std::isfinite(value) ? Breach() : concat("the value at prox(x) is ", value);
  }

  /// A sum of one function for each row does not change when two points swap some rows.
  [[nodiscard]] Breach separability(const Sample& sample) const {
    const arma::mat one = prox(sample.x, sample.step);
    const arma::mat other = prox(sample.y, sample.step);
    const arma::vec values{value_at(one), value_at(other), -value_at(arma::min(one, other)),
                           -value_at(arma::max(one, other))};
    const double change = std::abs(arma::accu(values));
    return change > tolerance_ * arma::accu(arma::abs(values))
               ? concat(
                     "value(prox(x)) + value(prox(y)) changes by ", change,
                     " when the two swap some rows, so it is no sum of one function for each row")
               : Breach();
  }

  [[nodiscard]] Breach minimizer(const Sample& sample) const {
    const double gap = shortfall(sample, -1.0 / sample.step);
    return gap == 0.0
               ? Breach()
               : concat(
                     "value(G) + ‖G − x‖² / (2 step) is lower at y or prox(y) than at prox(x), by ",
                     gap);
  }

  [[nodiscard]] Breach subgradient(const Sample& sample) const {
    const double gap = shortfall(sample, 0.0);
    return gap == 0.0
               ? Breach()
               : concat("the value at y or prox(y) is ", gap,
                        " below the plane through prox(x) with the slope (x − prox(x)) / step");
  }

  [[nodiscard]] Breach curvature(const Sample& sample) const {
    if (term_.kind == TermKind::row_sums && input_.n_rows > 1) {
      return "a function of the row sums is flat along some graphs, so its least curvature is 0";
    }
    return shortfall(sample, term_.curvature.least) == 0.0
               ? Breach()
               : concat(
                     "between prox(x) and y or prox(y), the second derivative is below the "
                     "declared ",
                     term_.curvature.least);
  }

  [[nodiscard]] Breach isotropic(const Sample& sample) const {
    return shortfall(sample, term_.curvature.least, -1.0) == 0.0
               ? Breach()
               : concat(
                     "between prox(x) and y or prox(y), the second derivative is above the least ",
                     "curvature, which is declared as ", term_.curvature.least);
  }

  [[nodiscard]] Breach positive_slope(const Sample& sample) const {
    arma::mat slopes(subject_.size);
    for (arma::uword j = 0; j < slopes.n_cols; ++j) {
      for (arma::uword i = 0; i < slopes.n_rows; ++i) {
        slopes(i, j) = term_.positive_slope(i, j);
      }
    }
    if (term_.uniform_slope && arma::accu(slopes != *term_.uniform_slope) > 0) {
      return concat("uniform_slope() is ", *term_.uniform_slope, ", but the slopes range from ",
                    slopes.min(), " to ", slopes.max());
    }
    const arma::mat point = arma::abs(sample.x);
    const double value = value_at(point);
    const double linear = arma::dot(slopes, point);
    return std::abs(value - linear) <= tolerance_ * size_of(slopes) * size_of(point)
               ? Breach()
               : concat("the value at abs(x) is ", value, ", but the slopes give ", linear);
  }

  [[nodiscard]] Breach domain(const Sample& sample) const {
    const arma::mat image = prox(sample.x, sample.step);
    return size_of(image - within_domain(image)) <= tolerance_ * size_of(image)
               ? Breach()
               : "prox(x) lies outside the domain";
  }

  const AnyTerm& term_;
  const arma::mat& input_;
  double tolerance_;
  Subject subject_;
};

LawReport check_term_laws(const AnyTerm& term, const arma::mat& input, const LawOptions& options) {
  LawReport report =
      term.kind == TermKind::mapped ? check_map_laws(term.map, input.n_rows, options) : LawReport{};
  if (report.passed()) {
    const TermLaws laws(term, input, options.tolerance);
    merge(report, try_laws(term.name, laws.subject(), laws.all(), options));
  }
  return report;
}

}  // namespace

LawReport check_objective_laws(const Problem& problem, const arma::mat& input,
                               const LawOptions& options) {
  Problem{problem.objective, {}, {}, options.directed}.require_directed_parts();
  LawReport report{problem.objective.name(), {}, {}};
  for (const AnyTerm& term : problem.objective.terms) {
    // The solver leaves it out too.
    if (term.weight == 0.0) {
      continue;
    }
    LawReport own = check_term_laws(term, input, options);
    for (LawFailure& failure : own.failures) {
      failure.explanation.insert(
          0, problem.objective.terms.size() > 1 ? "in " + term.name + ", " : "");
    }
    merge(report, own);
  }
  return report;
}

}  // namespace gramsmith::detail
