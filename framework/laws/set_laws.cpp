#include <algorithm>
#include <cmath>

#include <gramsmith/framework/base/errors.hpp>
#include <gramsmith/framework/laws/search.hpp>
#include <gramsmith/framework/linalg/row_shift.hpp>
#include <gramsmith/framework/model/compose.hpp>
#include <gramsmith/framework/model/entry_bounds.hpp>

namespace gramsmith::detail {
namespace {

arma::mat clamped_to(const AnySet& set, arma::mat point) {
  const arma::uword n = point.n_rows;
  for (arma::uword j = 0; j < n; ++j) {
    std::vector<double> lower(n - j, Interval{}.lower);
    std::vector<double> upper(n - j, Interval{}.upper);
    set.narrow(j, lower, upper);
    const ColumnBounds bounds{lower.data(), upper.data()};
    for (arma::uword i = j; i < n; ++i) {
      if (bounds.at(i - j).empty()) {
        reject("no number lies in both bounds(", i, ", ", j, ") and bounds(", j, ", ", i, ")");
      }
      point(i, j) = bounds.clamp(point(i, j), i - j);
    }
  }
  return arma::symmatl(point);
}

/// For a set on the entries or with row sums.
arma::mat directed_projection(const AnySet& set, arma::mat point) {
  const arma::uword n = point.n_rows;
  if (set.kind == SetKind::row_sums) {
    return point.each_col() +
           ((tabulate_row_sums(set, n) - arma::sum(point, 1)) / static_cast<double>(n));
  }
  for (arma::uword j = 0; j < n; ++j) {
    for (arma::uword i = 0; i < n; ++i) {
      const Interval bounds = set.own_bounds(i, j);
      if (bounds.empty()) {
        reject("no number lies in bounds(", i, ", ", j, ")");
      }
      point(i, j) = std::clamp(point(i, j), bounds.lower, bounds.upper);
    }
  }
  return point;
}

arma::mat clamped_sums(const AnySet& set, arma::mat sums) {
  for (arma::uword row = 0; row < sums.n_elem && set.row_bounds; ++row) {
    if (set.row_bounds(row).empty()) {
      reject("no number lies in row_bounds(", row, ")");
    }
  }
  if (set.total.empty()) {
    reject("no number lies in the bounds of the total");
  }
  as_mapped(set, sums.n_elem).project(sums);
  return sums;
}

/// The projection that the solver makes of a set's one member.
arma::mat projection_of(const AnySet& set, arma::mat point, bool directed) {
  if (directed && (set.kind == SetKind::entrywise || set.kind == SetKind::row_sums)) {
    return directed_projection(set, std::move(point));
  }
  if (set.kind == SetKind::entrywise) {
    return clamped_to(set, std::move(point));
  }
  if (set.kind == SetKind::spectral) {
    arma::vec values = point;
    set.project_spectrum(values);
    return values;
  }
  if (set.kind == SetKind::row_sums) {
    const arma::vec shift = row_shift(tabulate_row_sums(set, point.n_rows) - arma::sum(point, 1));
    return point +
           (arma::repmat(shift, 1, point.n_rows) + arma::repmat(shift.t(), point.n_rows, 1));
  }
  if (set.kind == SetKind::row_bounds) {
    return clamped_sums(set, std::move(point));
  }
  set.project(point);
  return point;
}

Subject subject_of(const AnySet& set, const Points& points, bool directed) {
  return {points, Operation::projection, [&set, directed](const arma::mat& point, double /*step*/) {
            return projection_of(set, point, directed);
          }};
}

Points points_for(const AnySet& set, arma::uword n, const LawOptions& options) {
  if (set.kind == SetKind::spectral) {
    return spectra_of(n);
  }
  if (set.kind == SetKind::row_bounds) {
    return row_sums_of(n);
  }
  Points points = set.kind == SetKind::mapped ? images_of(set.map, n, options.directed)
                                              : graphs_of(n, options.directed);
  if (!set.project || points.shape != Shape::symmetric) {
    return points;
  }
  // The solver shows asymmetric matrices only to a set that has returned one.
  const Law stays{"", false, [&](const Sample& sample) {
                    const arma::mat image = projection_of(set, sample.x, false);
                    const double allowed = options.tolerance * (size_of(sample.x) + size_of(image));
                    return size_of(image - image.t()) <= allowed ? Breach() : "";
                  }};
  if (!try_laws(set.name, subject_of(set, points, false), {stays}, options)) {
    points.shape = Shape::any;
  }
  return points;
}

class SetLaws {
 public:
  SetLaws(const AnySet& set, arma::uword n, const LawOptions& options, double offset)
      : set_(set),
        tolerance_(options.tolerance),
        offset_(offset),
        directed_(options.directed),
        subject_(subject_of(set, points_for(set, n, options), directed_)) {}

  [[nodiscard]] const Subject& subject() const { return subject_; }

  [[nodiscard]] std::vector<Law> all() const {
    std::vector<Law> laws;
    const auto add = [&](bool applies, const char* name, bool uses_y, auto member) {
      if (applies) {
        laws.push_back({name, uses_y, std::bind_front(member, this)});
      }
    };
    const bool spectral = set_.kind == SetKind::spectral;
    add(!directed_, "symmetry", false, &SetLaws::symmetry);
    if (spectral) {
      laws.push_back(equivariance(subject_, set_.convex, tolerance_));
    }
    // Which of two values of one size a set without convexity keeps may depend on their signs.
    if (spectral && directed_ && set_.convex) {
      laws.push_back(sign_equivariance(subject_, tolerance_));
    }
    add(true, "idempotence", false, &SetLaws::idempotence);
    add(true, "the nearest point", true, &SetLaws::nearest_point);
    add(set_.convex, "the projection inequality", true, &SetLaws::projection_inequality);
    if (set_.convex) {
      laws.push_back(non_expansiveness(subject_, tolerance_, offset_));
    }
    add(spectral && set_.implies_psd, "implies_psd", false, &SetLaws::implies_psd);
    add(set_.implies_nonnegative, "implies_nonnegative", false, &SetLaws::implies_nonnegative);
    add(set_.constant_row_sums, "constant_row_sums", false, &SetLaws::constant_row_sums);
    return laws;
  }

 private:
  [[nodiscard]] arma::mat project(const arma::mat& point) const {
    return projection_of(set_, point, directed_);
  }

  [[nodiscard]] double slack(const arma::mat& point, const arma::mat& image) const {
    return tolerance_ * (size_of(point) + size_of(image) + offset_);
  }

  /// The result may be asymmetric, but the set must hold a symmetric matrix. Where a convex one
  /// does not, projecting on it and on the symmetric matrices in turn stalls at a gap.
  [[nodiscard]] Breach symmetry(const Sample& sample) const {
    if (set_.kind != SetKind::general || subject_.shape == Shape::symmetric || !set_.convex) {
      return std::nullopt;
    }
    arma::mat point = (sample.x + sample.x.t()) / 2;
    for (int turn = 0; turn < 50; ++turn) {
      const arma::mat image = project(point);
      const arma::mat next = (image + image.t()) / 2;
      const double gap = size_of(image - next);
      if (gap <= 1e3 * slack(sample.x, image)) {
        break;
      }
      if (size_of(next - point) <= 1e-9 * gap) {
        return concat("the set holds no symmetric matrix: the nearest is ", gap, " away");
      }
      point = next;
    }
    return std::nullopt;
  }

  [[nodiscard]] Breach idempotence(const Sample& sample) const {
    const arma::mat once = project(sample.x);
    const arma::mat again = subject_.shape == Shape::spectrum ? arma::mat(arma::sort(once)) : once;
    const double moved = size_of(project(again) - again);
    return moved <= slack(sample.x, once) ? Breach()
                                          : concat("projecting P(x) again moves it by ", moved);
  }

  [[nodiscard]] Breach nearest_point(const Sample& sample) const {
    const arma::mat own = project(sample.x);
    const arma::mat other = project(sample.y);
    const double gain = size_of(sample.x - own) - size_of(sample.x - other);
    return gain <= slack(sample.x, own) + slack(sample.y, other)
               ? Breach()
               : concat("P(y) is nearer to x than P(x) is, by ", gain);
  }

  [[nodiscard]] Breach projection_inequality(const Sample& sample) const {
    const arma::mat own = project(sample.x);
    const arma::mat other = project(sample.y);
    const double product = arma::dot(sample.x - own, other - own);
    const double lengths = size_of(sample.x - own) + size_of(other - own);
    return product <= lengths * (slack(sample.x, own) + slack(sample.y, other))
               ? Breach()
               : concat("⟨x − P(x), P(y) − P(x)⟩ is ", product, ", but may not be positive");
  }

  [[nodiscard]] Breach implies_psd(const Sample& sample) const {
    const arma::mat image = project(sample.x);
    return image.min() >= -slack(sample.x, image) ? Breach() : "P(x) has a negative eigenvalue";
  }

  [[nodiscard]] Breach implies_nonnegative(const Sample& sample) const {
    return project(sample.x).min() >= 0.0 ? Breach() : "P(x) has a negative entry";
  }

  [[nodiscard]] Breach constant_row_sums(const Sample& /*sample*/) const {
    const arma::vec sums = tabulate_row_sums(set_, subject_.size.n_rows);
    return sums.min() == sums.max()
               ? Breach()
               : concat("the sums range from ", sums.min(), " to ", sums.max());
  }

  const AnySet& set_;
  double tolerance_;
  double offset_;
  bool directed_;
  Subject subject_;
};

}  // namespace

LawReport check_set_laws(const AnySet& set, arma::uword n, const LawOptions& options,
                         double offset) {
  if (set.kind == SetKind::factor) {
    reject(set.name, " has no projection whose laws could be checked");
  }
  Problem{{}, {set}, {}, options.directed}.require_directed_parts();
  LawReport report =
      set.kind == SetKind::mapped ? check_map_laws(set.map, n, options) : LawReport{};
  report.name = set.name;
  if (report.passed()) {
    const SetLaws laws(set, n, options, offset);
    merge(report, try_laws(set.name, laws.subject(), laws.all(), options));
  }
  return report;
}

}  // namespace gramsmith::detail
