#pragma once

#include <concepts>
#include <string_view>
#include <utility>

#include <armadillo>

#include <gramsmith/framework/base/errors.hpp>
#include <gramsmith/framework/base/interval.hpp>
#include <gramsmith/framework/graphs/labels.hpp>
#include <gramsmith/framework/model/factor_limits.hpp>

namespace gramsmith {

class LabelZero {
 public:
  static constexpr std::string_view name = "label-zero";
  static constexpr std::string_view formula = "G_ij = 0 where the known labels of i and j differ";

  /// Takes `Labels`, or anything that they are made from.
  template <class Source>
    requires std::constructible_from<Labels, Source>
  explicit LabelZero(Source&& labels) : labels_(std::forward<Source>(labels)) {}

  [[nodiscard]] Interval bounds(arma::uword i, arma::uword j) const {
    const bool differ = labels_[i] && labels_[j] && labels_[i] != labels_[j];
    return differ ? Interval{0.0, 0.0} : Interval{};
  }

  void check(const auto& input) const {
    if (labels_.size() != input.n_rows || labels_.size() != input.n_cols) {
      detail::reject("there are ", labels_.size(), " labels for ", input.n_rows, " points");
    }
  }

  [[nodiscard]] detail::FactorLimits on_factor() const { return {.labels = labels_}; }

 private:
  Labels labels_;
};

}  // namespace gramsmith
