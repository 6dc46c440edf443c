#include <cmath>
#include <cstdint>
#include <exception>
#include <optional>
#include <utility>

#include <gramsmith/framework/base/errors.hpp>
#include <gramsmith/framework/laws/search.hpp>

namespace gramsmith::detail {
namespace {

Law linearity(const AnyMap& map, Points graphs, double tolerance) {
  return {"linearity", true, [&map, graphs, tolerance](const Sample& sample) -> Breach {
            // An image can be rounding alone, so the map's own size sets what is allowed.
            const arma::mat usual = random_point(graphs, 0);
            const double gain = size_of(map.apply(usual)) / size_of(usual);
            const arma::mat expected = map.apply(sample.x) - (2 * map.apply(sample.y));
            const double error = size_of(map.apply(sample.x - (2 * sample.y)) - expected);
            return error <= tolerance * (size_of(expected) +
                                         (gain * (size_of(sample.x) + size_of(sample.y))))
                       ? Breach()
                       : concat("apply(x − 2y) is ", error, " away from apply(x) − 2 apply(y)");
          }};
}

/// ⟨apply(x), y⟩ = ⟨x, adjoint(y)⟩, for a graph x and any y.
class AdjointLaw {
 public:
  static constexpr const char* name = "the adjoint";

  AdjointLaw(const AnyMap& map, arma::uword n, const LawOptions& options)
      : map_(map),
        n_(n),
        tolerance_(options.tolerance),
        graphs_(graphs_of(n, options.directed)),
        images_{Shape::any, images_of(map, n, options.directed).size} {}

  [[nodiscard]] std::optional<LawFailure> try_at(std::uint64_t seed) const {
    Sample sample{random_point(graphs_, 2 * seed), random_point(images_, (2 * seed) + 1)};
    if (!breach(sample)) {
      return std::nullopt;
    }
    narrow(sample, sample.x, graphs_.shape);
    narrow(sample, sample.y, Shape::any);
    return LawFailure{name,
                      concat(breach(sample).value_or(""), "\n    x = ", display_point(sample.x),
                             "\n    y = ", display_point(sample.y)),
                      sample.x, sample.y};
  }

 private:
  [[nodiscard]] Breach breach(const Sample& sample) const {
    arma::mat back;
    try {
      back = map_.adjoint(sample.y, n_);
    } catch (const std::exception& error) {
      return concat("adjoint(y, n) throws \"", error.what(), '"');
    }
    if (arma::size(back) != arma::size(n_, n_) || !back.is_finite()) {
      return concat("adjoint(y, n) must give ", n_, " by ", n_, " finite numbers");
    }
    const arma::mat image = map_.apply(sample.x);
    const double forward = arma::dot(image, sample.y);
    const double backward = arma::dot(sample.x, back);
    const double size = (size_of(image) * size_of(sample.y)) + (size_of(sample.x) * size_of(back));
    return std::abs(forward - backward) <= tolerance_ * size
               ? Breach()
               : concat("⟨apply(x), y⟩ is ", forward + 0.0, ", but ⟨x, adjoint(y, n)⟩ is ",
                        backward + 0.0);
  }

  /// Both sides are linear in `point`, so one half of it breaks the law too, and so does one entry.
  void narrow(const Sample& sample, arma::mat& point, Shape shape) const {
    const auto attempt = [&](arma::mat trial) {
      point.swap(trial);
      const bool breaks = breach(sample).has_value();
      if (!breaks) {
        point.swap(trial);
      }
      return breaks;
    };
    const auto only = [&](const arma::uvec& places) {
      arma::mat kept(arma::size(point));
      kept(places) = point(places);
      return in_shape(shape, kept);
    };
    for (bool halved = true; halved;) {
      const arma::uvec places =
          arma::find(shape == Shape::symmetric ? arma::mat(arma::trimatl(point)) : point);
      const arma::uword half = places.n_elem / 2;
      halved = half > 0 && (attempt(only(places.head(half))) ||
                            attempt(only(places.tail(places.n_elem - half))));
    }
    attempt(arma::abs(arma::sign(point)));
  }

  const AnyMap& map_;
  arma::uword n_;
  double tolerance_;
  Points graphs_;
  Points images_;
};

}  // namespace

LawReport check_map_laws(const AnyMap& map, arma::uword n, const LawOptions& options) {
  const Subject subject{
      graphs_of(n, options.directed), Operation::linear_map,
      [&map](const arma::mat& graph, double /*step*/) { return map.apply(graph); }};
  LawReport report =
      try_laws(map.name, subject, {linearity(map, subject, options.tolerance)}, options);
  if (!report.passed()) {
    return report;
  }
  report.checked.emplace_back(AdjointLaw::name);
  const AdjointLaw law(map, n, options);
  for (std::size_t trial = 0; trial < options.trials && report.passed(); ++trial) {
    if (auto failure = law.try_at((options.seed * options.trials) + trial)) {
      report.failures.push_back(std::move(*failure));
    }
  }
  return report;
}

}  // namespace gramsmith::detail
