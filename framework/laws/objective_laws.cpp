#include <algorithm>
#include <cmath>

#include <gramsmith/framework/base/errors.hpp>
#include <gramsmith/framework/laws/search.hpp>
#include <gramsmith/framework/model/entry_bounds.hpp>

namespace gramsmith::detail {
namespace {

class ObjectiveLaws {
 public:
  ObjectiveLaws(const Problem& problem, const arma::mat& input, double tolerance)
      : problem_(problem),
        objective_(problem.objective.terms.front()),
        input_(input),
        tolerance_(tolerance),
        subject_{Shape::symmetric, input.n_rows, true,
                 std::bind_front(&ObjectiveLaws::prox, this)} {}

  [[nodiscard]] const Subject& subject() const { return subject_; }

  [[nodiscard]] std::vector<Law> all() const {
    std::vector<Law> laws;
    const auto add = [&](bool applies, const char* name, bool uses_y, auto member) {
      if (applies) {
        laws.push_back({name, uses_y, std::bind_front(member, this)});
      }
    };
    add(true, "symmetry", false, &ObjectiveLaws::symmetry);
    add(true, "finite value", false, &ObjectiveLaws::finite_value);
    add(true, "the minimiser", true, &ObjectiveLaws::minimizer);
    add(objective_.convex, "the subgradient inequality", true, &ObjectiveLaws::subgradient);
    if (objective_.convex) {
      laws.push_back(non_expansiveness(subject_, tolerance_));
    }
    add(objective_.curvature.least > 0.0, "curvature", true, &ObjectiveLaws::curvature);
    add(!problem_.sets.empty(), "domain", false, &ObjectiveLaws::domain);
    return laws;
  }

 private:
  [[nodiscard]] arma::mat prox(arma::mat point, double step) const {
    return objective_.prox_of(std::move(point), step, input_);
  }

  [[nodiscard]] arma::mat within_domain(arma::mat point) const {
    EntryBounds(problem_, problem_.all(), point.n_rows).clamp(point);
    return arma::symmatl(point);
  }

  /// How far a prox may be from the true one.
  [[nodiscard]] double error_of(const Sample& sample, const arma::mat& image) const {
    return tolerance_ * (size_of(sample.x) + size_of(image) + size_of(input_));
  }

  /// The value at `image`, which is prox(x). A right prox can be so near the edge of the domain
  /// that rounding takes it across, as that of −log det is for a large x. The value is then taken
  /// a little way towards another prox, within the error that is allowed.
  [[nodiscard]] double value_at_prox(const Sample& sample, const arma::mat& image) const {
    const double value = objective_.value(image, input_);
    if (std::isfinite(value)) {
      return value;
    }
    const arma::uword n = input_.n_rows;
    const double far = size_of(sample.x) + size_of(image) + (sample.step * size_of(input_));
    // Deep inside the positive definite matrices, the positive ones, and a bounded domain.
    for (const arma::mat& inside :
         {arma::mat(far * arma::eye(n, n)), arma::mat(far * arma::ones(n, n)), arma::mat(n, n)}) {
      const arma::mat way = prox(inside, sample.step) - image;
      const double share = std::min(error_of(sample, image) / size_of(way), 0.5);
      if (const double near = objective_.value(image + share * way, input_); std::isfinite(near)) {
        return near;
      }
    }
    return value;
  }

  /// The most that the value at y or at prox(y) falls below the parabola of this curvature which
  /// touches it at prox(x), with the slope that the prox implies. Zero if that is rounding.
  [[nodiscard]] double shortfall(const Sample& sample, double curvature) const {
    const arma::mat own = prox(sample.x, sample.step);
    const arma::mat slope = (sample.x - own) / sample.step;
    const double at_own = value_at_prox(sample, own);
    double worst = 0.0;
    for (const arma::mat& other : {within_domain(sample.y), prox(sample.y, sample.step)}) {
      const double at_other = objective_.value(other, input_);
      const double distance = size_of(other - own);
      const double gap =
          at_own + arma::dot(slope, other - own) + (curvature * distance * distance / 2) - at_other;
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
    return shortfall(sample, objective_.curvature.least) == 0.0
               ? Breach()
               : concat(
                     "between prox(x) and y or prox(y), the second derivative is below the "
                     "declared ",
                     objective_.curvature.least);
  }

  [[nodiscard]] Breach domain(const Sample& sample) const {
    const arma::mat image = prox(sample.x, sample.step);
    return size_of(image - within_domain(image)) <= tolerance_ * size_of(image)
               ? Breach()
               : "prox(x) lies outside the domain";
  }

  const Problem& problem_;
  const AnyTerm& objective_;
  const arma::mat& input_;
  double tolerance_;
  Subject subject_;
};

}  // namespace

LawReport check_objective_laws(const Problem& problem, const arma::mat& input,
                               const LawOptions& options) {
  const ObjectiveLaws laws(problem, input, options.tolerance);
  return try_laws(problem.objective.name(), laws.subject(), laws.all(), options);
}

}  // namespace gramsmith::detail
