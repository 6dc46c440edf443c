#pragma once

#include <memory>
#include <string_view>

#include <armadillo>

#include <gramsmith/framework/graphs/views.hpp>

namespace gramsmith {

/// The absolute differences from several graphs, which draw each entry to their median.
class ViewDeviation {
 public:
  static constexpr std::string_view name = "view-deviation";
  static constexpr std::string_view formula = "Σ_v Σ abs(G_ij − (A_v)_ij)";

  ViewDeviation(const Views& views, double weight);

  [[nodiscard]] double value(const arma::mat& graph, const arma::mat& input) const;
  [[nodiscard]] double prox(double point, double step, double input, arma::uword i,
                            arma::uword j) const;

  void make_directed() { directed_ = true; }
  void check(const arma::mat& input) const;

 private:
  /// Column j of slice i has the views' entries (i, j), in ascending order.
  std::shared_ptr<const arma::cube> sorted_;
  double weight_;
  bool symmetric_ = true;
  bool directed_ = false;
};

}  // namespace gramsmith
