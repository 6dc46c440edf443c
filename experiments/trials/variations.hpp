#pragma once

#include <array>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace gramsmith {

/// How each trial varies the data: see docs/trials.md. Several amounts make a sweep.
struct Variations {
  /// The share of each class that a trial keeps. By default 0.8 for clustering and for ablations,
  /// and else 1.
  std::vector<double> subsample{};
  /// The deviation of Gaussian noise, as a multiple of each feature's own.
  std::vector<double> feature_noise{};
  /// As shares of the number of edges.
  std::vector<double> added_edges{};
  std::vector<double> dropped_edges{};
  /// The share of the known labels and of the drawn pairs that are made wrong.
  std::vector<double> wrong_labels{};
  /// Pairs known to be of the same class or not: a share of the points or, from 1 up, a number.
  std::vector<double> drawn_pairs{};
  /// How many views to add that say nothing of the classes.
  std::vector<double> noise_views{};
};

/// One amount of each variation that is in use, by its key in a study file.
using Variation = std::map<std::string, double>;

namespace detail {

struct VariationKind {
  std::string_view key;
  std::vector<double> Variations::* amounts;
  /// The amount that changes nothing.
  double neutral;
  bool (*allows)(double);
  /// What `allows` asks, in words.
  std::string_view range;
  std::string_view help;

  [[nodiscard]] double in(const Variation& variation) const;
  [[nodiscard]] bool changes(const Variation& variation) const { return in(variation) != neutral; }
};

namespace varied {

constexpr bool is_whole(double amount) { return amount == static_cast<int>(amount); }
constexpr bool is_share(double amount) { return amount >= 0.0 && amount < 1.0; }
constexpr bool is_multiple(double amount) { return amount >= 0.0 && amount <= 100.0; }

// clang-format off
inline constexpr VariationKind subsample{"subsample", &Variations::subsample, 1.0,
    [](double amount) { return amount > 0.0 && amount <= 1.0; }, "a share above 0 and up to 1",
    "The share of each class that a trial keeps [0.8]"};
inline constexpr VariationKind feature_noise{"feature-noise", &Variations::feature_noise, 0.0,
    is_multiple, "from 0 to 100", "Gaussian noise, in deviations of each feature"};
inline constexpr VariationKind added_edges{"added-edges", &Variations::added_edges, 0.0,
    is_multiple, "from 0 to 100", "Random edges, as a share of those that there are"};
inline constexpr VariationKind dropped_edges{"dropped-edges", &Variations::dropped_edges, 0.0,
    is_share, "a share from 0 to below 1", "The share of the edges to take out"};
inline constexpr VariationKind wrong_labels{"wrong-labels", &Variations::wrong_labels, 0.0,
    is_share, "a share from 0 to below 1", "The share of known labels and drawn pairs to make wrong"};
inline constexpr VariationKind drawn_pairs{"drawn-pairs", &Variations::drawn_pairs, 0.0,
    [](double amount) { return is_share(amount) || (amount >= 1.0 && amount <= 1e7 && is_whole(amount)); },
    "a share of the points, or a whole number up to ten million",
    "Known pairs: a share of the points or, from 1 up, a number"};
inline constexpr VariationKind noise_views{"noise-views", &Variations::noise_views, 0.0,
    [](double amount) { return is_multiple(amount) && is_whole(amount); },
    "a whole number from 0 to 100", "How many shuffled copies of the views to add"};
// clang-format on

}  // namespace varied

inline constexpr std::array variation_kinds{
    varied::subsample,    varied::feature_noise, varied::added_edges, varied::dropped_edges,
    varied::wrong_labels, varied::drawn_pairs,   varied::noise_views};

inline constexpr double default_subsample = 0.8;

/// Refuses an amount that is out of range or listed twice.
void check_variations(const Variations& variations);

/// Every combination of the amounts. A lone amount that changes nothing is left out.
std::vector<Variation> grid_of(const Variations& variations);

/// Whether the trials differ in more than their seeds and known labels.
bool varies_data(const Variation& variation);

}  // namespace detail
}  // namespace gramsmith
