#pragma once

namespace gramsmith {

/// What an objective knows of its second derivative.
struct Curvature {
  /// A lower bound, which turns a dual residual into a distance. Zero if there is none.
  double least = 0.0;
  /// The size that the first penalty is a multiple of.
  double typical = 1.0;
};

namespace detail {

/// The second derivative of ‖G − W‖².
inline constexpr double distance_curvature = 2.0;

}  // namespace detail
}  // namespace gramsmith
