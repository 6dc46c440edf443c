#pragma once

#include <memory>
#include <vector>

#include <armadillo>

#include <gramsmith/framework/model/problem.hpp>
#include <gramsmith/solvers/bounds/dual_bound.hpp>
#include <gramsmith/solvers/directed/row_step.hpp>

namespace gramsmith::detail {

/// One f(AZ) of a directed problem, for one group of its plan.
struct Piece {
  Group group;
  /// On the image. Its value leaves out the sets.
  ConvexFunction function{};
  /// The same on the singular values, if it is spectral.
  ConvexFunction on_spectrum{};
  /// The distance of an image from one of its sets.
  std::function<double(std::size_t member, const arma::mat&)> distance{};
  /// Empty for Z itself.
  AnyMap map{};
  /// About the length that the map gives to a direction that it does not lose.
  double gain = 1.0;
  /// If it is on the entries and the row sums.
  std::shared_ptr<RowStep> rows{};

  [[nodiscard]] bool is_mapped() const { return map.apply != nullptr; }
  [[nodiscard]] arma::mat image_of(const arma::mat& graph) const {
    return is_mapped() ? map.apply(graph) : graph;
  }
  [[nodiscard]] arma::mat back(const arma::mat& image) const {
    return is_mapped() ? map.adjoint(image, points) : image;
  }

  arma::uword points = 0;
};

/// A problem as a sum of pieces, of which the first is on the unknown itself. The unknown is Z or,
/// if there is a `basis`, the C with Z = C·basisᵀ.
struct SplitModel {
  std::vector<Piece> all;
  arma::mat basis;
  arma::uword points;

  [[nodiscard]] arma::SizeMat size() const {
    return arma::size(points, basis.is_empty() ? points : basis.n_cols);
  }
  [[nodiscard]] arma::mat graph_of(arma::mat unknown) const {
    return basis.is_empty() ? std::move(unknown) : arma::mat(unknown * basis.t());
  }
  [[nodiscard]] arma::mat unknown_of(const arma::mat& graph) const {
    return basis.is_empty() ? graph : arma::mat(graph * basis);
  }
};

/// They refer to the problem and the input.
SplitModel pieces_of(const Problem& problem, const InputMatrix& input);

/// The sizes that a solve starts from, which it finds by probing the pieces.
struct PieceScales {
  /// Of the unknown: the least and the largest that any piece suggests, and one between.
  double least = 1.0;
  double largest = 1.0;
  double length = 1.0;
  /// Of the objective's gradient.
  double force = 1.0;
};

PieceScales scales_of(const SplitModel& pieces);

/// A prox with this step is the projection on the domain.
inline constexpr double domain_step = 1e-200;

}  // namespace gramsmith::detail
