#include <algorithm>
#include <map>
#include <ranges>
#include <utility>

#include <gramsmith/solvers/nonnegative_factor/zero_pattern.hpp>

namespace gramsmith::detail {
namespace {

/// Those of `points`, which are sorted by row, that lie in the run.
template <class Point>
std::span<const Point> within(const std::vector<Point>& points, RowRun run) {
  return {std::ranges::lower_bound(points, run.first, {}, &Point::row),
          std::ranges::lower_bound(points, run.last, {}, &Point::row)};
}

/// Zeroes the entry if `taken`, and returns the square that it lost.
template <class Real>
double take_if(bool taken, Real& entry) {
  const double lost = taken ? std::exchange(entry, 0) : 0;
  return lost * lost;
}

}  // namespace

template <class Real>
ZeroPattern<Real>::ZeroPattern(const std::vector<Labels>& labels, const std::vector<Pair>& pairs,
                               std::span<const std::uint32_t> places) {
  for (const Labels& known : labels) {
    Labeling& labeling = labelings_.emplace_back(Labeling{{}, known.class_names().size()});
    for (std::size_t point = 0; point < known.size(); ++point) {
      if (const auto label = known[point]) {
        labeling.points.push_back({places[point], static_cast<std::uint32_t>(*label)});
      }
    }
    std::ranges::sort(labeling.points, {}, &Labeled::row);
  }
  std::map<std::uint32_t, std::vector<std::uint32_t>> partners;
  for (const auto& [one, other] : pairs) {
    partners[places[one]].push_back(places[other]);
    partners[places[other]].push_back(places[one]);
  }
  for (auto& [row, its] : partners) {
    paired_.push_back({row, std::move(its)});
  }
}

template <class Real>
double ZeroPattern<Real>::separate(PaddedRows<Real>& factor) {
  double taken = separate_pairs(factor);
  for (Labeling& labeling : labelings_) {
    taken += separate_classes(labeling, factor);
  }
  return taken;
}

template <class Real>
double ZeroPattern<Real>::separate_classes(Labeling& labeling, PaddedRows<Real>& factor) {
  const std::size_t stride = factor.stride();
  arma::mat weights(stride, labeling.classes);
  for (const auto& [row, label] : labeling.points) {
    for (std::size_t k = 0; k < stride; ++k) {
      weights.at(k, label) += factor[row][k] * factor[row][k];
    }
  }
  labeling.owners.assign(stride, labeling.classes);
  for (const arma::uword k : arma::uvec(arma::find(arma::sum(weights, 1)))) {
    labeling.owners[k] = weights.row(k).index_max();
  }
  double taken = 0.0;
  for (const auto& [row, label] : labeling.points) {
    for (std::size_t k = 0; k < stride; ++k) {
      taken += take_if(labeling.owners[k] != label, factor[row][k]);
    }
  }
  return taken;
}

// The best choice is a heaviest independent set, which is hard to find. This one is greedy.
template <class Real>
double ZeroPattern<Real>::separate_pairs(PaddedRows<Real>& factor) const {
  struct Claim {
    Real entry;
    std::size_t column;
    const Paired* point;
  };
  const auto is_contested = [&](const Claim& claim) {
    return std::ranges::any_of(claim.point->partners, [&](std::uint32_t other) {
      return factor[other][claim.column] > 0;
    });
  };
  std::vector<Claim> claims;
  for (const Paired& point : paired_) {
    for (std::size_t k = 0; k < factor.stride(); ++k) {
      if (const Claim claim{factor[point.row][k], k, &point};
          claim.entry > 0 && is_contested(claim)) {
        claims.push_back(claim);
      }
    }
  }
  for (const Claim& claim : claims) {
    factor[claim.point->row][claim.column] = 0;
  }
  std::ranges::stable_sort(claims, std::greater(), &Claim::entry);
  double taken = 0.0;
  for (const Claim& claim : claims) {
    Real& entry = factor[claim.point->row][claim.column];
    entry = claim.entry;
    taken += take_if(is_contested(claim), entry);
  }
  return taken;
}

template <class Real>
double ZeroPattern<Real>::block(const PaddedRows<Real>& factor, RowRun run, Real* gradient) const {
  const std::size_t stride = factor.stride();
  double taken = 0.0;
  for (const Labeling& labeling : labelings_) {
    for (const auto& [row, label] : within(labeling.points, run)) {
      Real* slopes = gradient + ((row - run.first) * stride);
      for (std::size_t k = 0; k < stride; ++k) {
        const std::size_t owner = labeling.owners[k];
        taken += take_if(slopes[k] < 0 && owner != label && owner < labeling.classes, slopes[k]);
      }
    }
  }
  for (const Paired& point : within(paired_, run)) {
    Real* slopes = gradient + ((point.row - run.first) * stride);
    for (const std::uint32_t other : point.partners) {
      for (std::size_t k = 0; k < stride; ++k) {
        taken += take_if(slopes[k] < 0 && (factor[other][k] > 0 || other == point.row), slopes[k]);
      }
    }
  }
  return taken;
}

template class ZeroPattern<float>;
template class ZeroPattern<double>;

}  // namespace gramsmith::detail
