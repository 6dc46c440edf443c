#pragma once

#include <gramsmith/experiments/reports/document.hpp>
#include <gramsmith/experiments/reports/findings.hpp>

// A study's scores along the values that it sweeps.
namespace gramsmith::detail {

struct SweepAxisValues {
  std::string name;
  Texts values{};

  /// It is added if it is new.
  std::size_t place_of(const std::string& value);
};

/// A variant's scores in one chart, by their places on the axes. Without any places, it has one
/// score for the whole chart.
struct SweptScores {
  std::string chart;
  std::string variant;
  std::map<std::vector<std::size_t>, Estimate> scores{};
};

/// What one figure shows. It has one axis or two.
struct SweepFigure {
  std::vector<SweepAxisValues> axes;
  std::string metric;
  std::vector<SweptScores> parts{};

  /// Each once, in the order of the parts.
  [[nodiscard]] Texts names(std::string SweptScores::* member) const;
};

/// Curves for one swept value and heat maps for two, unless they would be too many to read.
std::vector<Figure> sweep_figures(const Findings& findings);

/// The styles of curves that can be told apart in grey.
inline constexpr std::size_t most_curves = 10;

Plot curve_plot(const SweepFigure& figure);
Plot heat_map_plot(const SweepFigure& figure);

}  // namespace gramsmith::detail
