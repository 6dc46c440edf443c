#include <algorithm>
#include <cmath>
#include <exception>

#include <boost/random/bernoulli_distribution.hpp>
#include <boost/random/mersenne_twister.hpp>
#include <boost/random/normal_distribution.hpp>
#include <boost/random/uniform_int_distribution.hpp>

#include <gramsmith/framework/base/errors.hpp>
#include <gramsmith/framework/laws/search.hpp>
#include <gramsmith/framework/linalg/matrix_checks.hpp>

namespace gramsmith::detail {
namespace {

class Sampler {
 public:
  Sampler(const Subject& subject, std::uint64_t seed) : subject_(subject), engine_(seed) {}

  /// A few small whole numbers, and one change to them.
  Sample plain() {
    const double unit = between(0, 1) == 0 ? 1.0 : std::pow(10.0, between(-2, 2));
    const auto changed = [&](arma::mat point) {
      const auto corner = [&](arma::uword size) {
        return between(0, static_cast<int>(std::min<arma::uword>(size, 3)) - 1);
      };
      const int i = corner(point.n_rows);
      const int j = corner(point.n_cols);
      const bool mirrored = subject_.shape == Shape::symmetric && i < j;
      (mirrored ? point(j, i) : point(i, j)) = unit * between(-3, 3);
      return point;
    };
    const arma::mat x = changed(changed(changed(arma::zeros(subject_.size))));
    return {in_shape(subject_.shape, x), in_shape(subject_.shape, changed(x))};
  }

  /// It calls nothing of the subject's, which may not even give finite values.
  Sample blind() { return {anywhere(), anywhere(), std::pow(10.0, between(-2, 2))}; }

  /// Wrong projections hide from distant pairs, so many of these lie close to each other, inside
  /// the set or just off it.
  Sample next() {
    Sample sample = blind();
    if (subject_.operation == Operation::linear_map) {
      return sample;
    }
    const auto image = [&](const arma::mat& point) { return subject_.map(point, sample.step); };
    const int place = between(0, 5);
    if (place == 0) {
      sample.x = in_shape(subject_.shape, (image(sample.x) + image(sample.y)) / 2);
    } else if (place == 1) {
      sample.x = beside(image(sample.x));
    }
    const int partner = between(0, 4);
    if (partner == 4) {
      sample.y = with_one_change(image(sample.x));
    } else if (partner > 0) {
      sample.y = beside(partner == 1 ? sample.x : image(sample.x));
    }
    return sample;
  }

  arma::mat noise() {
    arma::mat values(subject_.size);
    values.imbue([this] { return normal_(engine_); });
    return values;
  }

 private:
  int between(int least, int most) {
    return boost::random::uniform_int_distribution<int>(least, most)(engine_);
  }

  arma::mat anywhere() {
    arma::mat point = noise();
    const int style = between(0, 7);
    if (style == 0) {
      point = arma::abs(point);
    } else if (style == 1) {
      point = arma::round(point);  // Ties and zeros.
    } else if (style == 2) {
      point = -arma::abs(point);
    } else if (style == 3) {
      // One wrong entry is lost among n² right ones.
      const double keep = 4.0 / static_cast<double>(point.n_elem);
      point.transform([&](double value) {
        return boost::random::bernoulli_distribution<>(std::min(keep, 1.0))(engine_) ? value : 0.0;
      });
    }
    const int range = between(0, 7);
    const int exponent = range < 4 ? between(-1, 0) : between(-range - 1, range + 1);
    return in_shape(subject_.shape, std::pow(10.0, exponent) * point);
  }

  arma::mat beside(const arma::mat& point) {
    const arma::mat direction = noise();
    const double length = std::pow(10.0, between(-4, 0)) * size_of(point) / size_of(direction);
    return in_shape(subject_.shape, point + length * direction);
  }

  /// A neighbour in a discrete set differs in one place.
  arma::mat with_one_change(arma::mat point) {
    const int row = between(0, static_cast<int>(point.n_rows) - 1);
    const int last = subject_.shape == Shape::symmetric ? row : static_cast<int>(point.n_cols) - 1;
    point(row, between(0, last)) += normal_(engine_) * std::max(arma::abs(point).max(), 1.0);
    return in_shape(subject_.shape, point);
  }

  const Subject& subject_;
  boost::random::mt19937_64 engine_;
  boost::random::normal_distribution<double> normal_;
};

Breach breach_of(const Law& law, const Sample& sample) {
  try {
    return law.breach(sample);
  } catch (const std::exception& error) {
    return concat("it throws \"", error.what(), '"');
  }
}

/// Random points find more faults, but plain ones explain them better.
std::optional<Sample> plain_breach(Sampler& sampler, const Law& law) {
  for (int trial = 0; trial < 1'000; ++trial) {
    if (Sample sample = sampler.plain(); breach_of(law, sample)) {
      return sample;
    }
  }
  return std::nullopt;
}

/// Zeroes and rounds as much of a counter-example as leaves it one.
Sample simplified(Sample sample, const Law& law, Shape shape) {
  int budget = 600;
  const auto attempt = [&](const auto& change) {
    Sample trial = sample;
    change(trial);
    trial = {in_shape(shape, trial.x), in_shape(shape, trial.y), trial.step};
    const bool differs = arma::accu(trial.x != sample.x) + arma::accu(trial.y != sample.y) > 0;
    const bool kept = differs && budget-- > 0 && breach_of(law, trial);
    if (kept) {
      sample = std::move(trial);
    }
    return kept;
  };
  const arma::uword count = sample.x.n_elem;
  for (arma::uword length = count; length > 0 && budget > 0; length /= 2) {
    for (arma::uword first = 0; first < count && budget > 0; first += length) {
      const auto zero = [&](arma::mat& point) {
        std::fill_n(&point[first], std::min(length, count - first), 0.0);
      };
      const bool both = attempt([&](Sample& trial) {
        zero(trial.x);
        zero(trial.y);
      });
      if (!both && law.uses_y && !attempt([&](Sample& trial) { zero(trial.y); })) {
        attempt([&](Sample& trial) { zero(trial.x); });
      }
    }
  }
  constexpr int most_digits = 6;
  budget = most_digits;
  for (int digits = 1; digits <= most_digits; ++digits) {
    const auto rounded = [digits](double value) {
      const double unit = std::pow(10.0, std::floor(std::log10(std::abs(value))) + 1 - digits);
      return unit > 0.0 ? std::round(value / unit) * unit : 0.0;
    };
    if (attempt([&](Sample& trial) {
          trial.x.transform(rounded);
          trial.y.transform(rounded);
        })) {
      break;
    }
  }
  return sample;
}

std::optional<LawFailure> search(const Subject& subject, const Law& law, bool trusted,
                                 const LawOptions& options) {
  Sampler sampler(subject, options.seed);
  for (std::size_t trial = 0; trial < options.trials; ++trial) {
    const Sample sample = trusted ? sampler.next() : sampler.blind();
    if (const Breach breach = breach_of(law, sample)) {
      const Sample small =
          simplified(plain_breach(sampler, law).value_or(sample), law, subject.shape);
      const std::string how = breach_of(law, small).value_or(*breach);
      const bool throws = how.starts_with("it throws");
      return LawFailure{law.name,
                        how + display_sample(subject, small, law.uses_y, trusted && !throws),
                        small.x, law.uses_y ? small.y : arma::mat()};
    }
  }
  return std::nullopt;
}

}  // namespace

arma::mat in_shape(Shape shape, const arma::mat& point) {
  if (shape == Shape::spectrum) {
    return arma::sort(point);
  }
  return shape == Shape::symmetric ? arma::mat(arma::symmatl(point)) : point;
}

arma::mat random_point(const Points& points, std::uint64_t seed) {
  const Subject subject{points, Operation::projection, {}};
  return in_shape(points.shape, Sampler(subject, seed).noise());
}

Points images_of(const AnyMap& map, arma::uword n, bool directed) {
  const arma::mat image = map.apply(random_point(graphs_of(n, directed), 0));
  return {image.is_symmetric(1e-10) ? Shape::symmetric : Shape::any, arma::size(image)};
}

Law sign_equivariance(const Subject& subject, double tolerance) {
  return {"singular_values", false, [&subject, tolerance](const Sample& sample) -> Breach {
            const arma::mat sizes = arma::sort(arma::abs(subject.map(sample.x, sample.step)));
            const arma::mat of_sizes = subject.map(arma::sort(arma::abs(sample.x)), sample.step);
            const double error = size_of(sizes - arma::sort(of_sizes));
            return error <= tolerance * (size_of(sample.x) + size_of(sizes))
                       ? Breach()
                       : concat("dropping the signs of x changes the sizes of its image by ",
                                error);
          }};
}

arma::mat input_for_laws(arma::uword n, const LawOptions& options) {
  if (n == 0 || options.trials == 0 || !(options.tolerance > 0.0)) {
    reject("check_laws needs at least one point, at least one trial and a positive tolerance");
  }
  require_within_limit(n);
  if (!options.input.is_empty()) {
    require_points(n, options.input.n_rows, "the laws");
    const arma::mat symmetric = checked_symmetric_part(options.input, "the input matrix");
    return options.directed ? options.input : symmetric;
  }
  const arma::mat points = random_point({Shape::any, arma::size(n, 3)}, options.seed);
  arma::mat kernel(n, n);
  for (arma::uword j = 0; j < n; ++j) {
    kernel.col(j) = arma::exp(-arma::sum(arma::square(points.each_row() - points.row(j)), 1) / 8);
  }
  return kernel;
}

LawReport try_laws(const std::string& name, const Subject& subject, const std::vector<Law>& laws,
                   const LawOptions& options) {
  const Law finite{"finite output", false, [&](const Sample& sample) -> Breach {
                     const arma::mat image = subject.map(sample.x, sample.step);
                     if (subject.operation == Operation::linear_map) {
                       const arma::mat at_zero = subject.map(arma::zeros(subject.size), 1.0);
                       if (image.is_empty() || arma::size(image) != arma::size(at_zero)) {
                         return "its result is empty, or has a size that depends on x";
                       }
                     } else if (arma::size(image) != subject.size) {
                       return "it changes the size of x";
                     }
                     return image.is_finite() ? Breach() : "it turns x into NaN or infinity";
                   }};
  LawReport report{name, {finite.name}, {}};
  if (auto failure = search(subject, finite, false, options)) {
    report.failures.push_back(std::move(*failure));
    return report;
  }
  for (const Law& law : laws) {
    report.checked.push_back(law.name);
    if (auto failure = search(subject, law, true, options)) {
      report.failures.push_back(std::move(*failure));
    }
  }
  return report;
}

Law non_expansiveness(const Subject& subject, double tolerance, double offset) {
  return {"non-expansiveness", true, [&subject, tolerance, offset](const Sample& sample) -> Breach {
            const arma::mat of_x = subject.map(sample.x, sample.step);
            const double before = size_of(sample.x - sample.y);
            const double after = size_of(of_x - subject.map(sample.y, sample.step));
            if (after <= before + tolerance * (size_of(sample.x) + size_of(sample.y) +
                                               size_of(of_x) + offset)) {
              return std::nullopt;
            }
            return concat("x and y are ", before, " apart, but their images ", after,
                          "; if it is not convex, declare `static constexpr bool convex = false`");
          }};
}

// P(QXQᵀ) = Q P(X) Qᵀ holds when the eigenvalues keep their order, and equal ones stay equal.
Law equivariance(const Subject& subject, bool convex, double tolerance) {
  return {"equivariance", false, [&subject, convex, tolerance](const Sample& sample) -> Breach {
            const arma::mat image = subject.map(sample.x, sample.step);
            const double slack = tolerance * (size_of(sample.x) + size_of(image));
            for (arma::uword k = 1; k < image.n_elem; ++k) {
              const double rise = image[k] - image[k - 1];
              const bool tied = sample.x[k] == sample.x[k - 1];
              if (!tied && rise < -slack) {
                return "the eigenvalues change places, so it depends on their order";
              }
              if (tied && convex && std::abs(rise) > slack) {
                return "equal eigenvalues become different, so it depends on their order or is not "
                       "convex";
              }
            }
            return std::nullopt;
          }};
}

void merge(LawReport& report, const LawReport& other) {
  for (const std::string& law : other.checked) {
    if (std::ranges::count(report.checked, law) == 0) {
      report.checked.push_back(law);
    }
  }
  report.failures.insert(report.failures.end(), other.failures.begin(), other.failures.end());
}

}  // namespace gramsmith::detail
