#pragma once

#include <optional>
#include <string_view>

#include <gramsmith/solvers/alternation.hpp>

// The blocks for the weights of the views.
namespace gramsmith {

/// Turns the graph's ‖G − W‖² into Σ_v ‖G − A_v‖, by the weights 1 / (2‖G − A_v‖). A view that
/// is far from the graph then counts for less.
struct SelfWeighted {
  static constexpr std::string_view name = "self-weighted";

  static void start(AlternatingState& state, const Turn& /*turn*/) { state.self_weighted = true; }
  static BlockStep update(AlternatingState& state, const Turn& turn);
};

/// Gives each ‖G − A_v‖² one fixed weight. It must stand before `EachView`.
class Coupling {
 public:
  /// By default, `default_for` the first input.
  Coupling() = default;
  explicit Coupling(double weight);

  /// For a variable that expresses points with these inner products.
  static double default_for(const arma::mat& gram);

  void start(AlternatingState& state, const Turn& turn) const;
  static BlockStep update(AlternatingState& /*state*/, const Turn& /*turn*/) { return {}; }

 private:
  std::optional<double> weight_;
};

}  // namespace gramsmith
