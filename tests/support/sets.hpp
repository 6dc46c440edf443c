#pragma once

#include <cmath>
#include <string_view>
#include <vector>

#include <armadillo>

#include <gramsmith/framework/base/interval.hpp>

// Sets and objectives of every kind, written as a user would write them.
namespace user {

using gramsmith::Interval;

struct AtMost {
  static constexpr std::string_view name = "at-most";
  double cap;
  [[nodiscard]] Interval bounds(arma::uword /*i*/, arma::uword /*j*/) const {
    return {.upper = cap};
  }
};

struct Diagonal {
  static constexpr std::string_view name = "diagonal";
  double value;
  [[nodiscard]] Interval bounds(arma::uword i, arma::uword j) const {
    return i == j ? Interval{value, value} : Interval{};
  }
};

/// Zero wherever `pattern` is.
struct Pattern {
  static constexpr std::string_view name = "pattern";
  arma::mat pattern;
  [[nodiscard]] Interval bounds(arma::uword i, arma::uword j) const {
    return pattern(i, j) == 0.0 ? Interval{0.0, 0.0} : Interval{};
  }
};

struct EigenvaluesAtMost {
  static constexpr std::string_view name = "eigenvalues-at-most";
  double cap;
  void project_spectrum(arma::vec& values) const { values.clamp(-arma::datum::inf, cap); }
};

/// PSD with at most `rank` positive eigenvalues.
struct LowRank {
  static constexpr std::string_view name = "low-rank";
  static constexpr bool convex = false;
  arma::uword rank;
  void project_spectrum(arma::vec& values) const {
    values.head(values.n_elem - rank).zeros();
    values.clamp(0.0, arma::datum::inf);
  }
};

struct RowSums {
  static constexpr std::string_view name = "row-sums";
  std::vector<double> sums;
  [[nodiscard]] double row_sum(arma::uword i) const { return sums.at(i); }
};

/// No column is longer than `length`. Its projection is not symmetric.
struct ShortColumns {
  static constexpr std::string_view name = "short-columns";
  double length;
  void project(arma::mat& matrix) const {
    for (arma::uword j = 0; j < matrix.n_cols; ++j) {
      matrix.col(j) /= std::max(1.0, arma::norm(matrix.col(j)) / length);
    }
  }
};

/// Σ weights_ij (G_ij − W_ij)²
struct Weighted {
  static constexpr std::string_view name = "weighted";
  arma::mat weights;
  [[nodiscard]] double value(const arma::mat& graph, const arma::mat& input) const {
    return arma::accu(weights % arma::square(graph - input));
  }
  [[nodiscard]] double prox(double v, double step, double w, arma::uword i, arma::uword j) const {
    const double pull = 2 * step * weights(i, j);
    return (v + pull * w) / (1 + pull);
  }
};

/// −⟨W, G⟩
struct Alignment {
  static constexpr std::string_view name = "alignment";
  static double value(const arma::mat& graph, const arma::mat& input) {
    return -arma::dot(graph, input);
  }
  static double prox(double v, double step, double w, arma::uword /*i*/, arma::uword /*j*/) {
    return v + (step * w);
  }
};

/// ‖G − W‖² + smoothing·‖DG‖², where D takes the differences of consecutive rows.
struct Smoothed {
  static constexpr std::string_view name = "smoothed";
  double smoothing;
  [[nodiscard]] double value(const arma::mat& graph, const arma::mat& input) const {
    return arma::accu(arma::square(graph - input)) +
           (smoothing * arma::accu(arma::square(arma::diff(graph))));
  }
  void prox(arma::mat& point, double step, const arma::mat& input) const {
    const arma::mat identity = arma::eye(arma::size(input));
    const arma::mat differences = arma::diff(identity);
    const arma::mat half =
        (step + 0.5) * identity + step * smoothing * differences.t() * differences;
    point = arma::syl(half, half, arma::mat(-point - 2 * step * input));
  }
};

}  // namespace user
