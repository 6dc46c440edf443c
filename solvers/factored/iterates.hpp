#pragma once

#include <memory>
#include <optional>
#include <vector>

#include <gramsmith/framework/base/options.hpp>
#include <gramsmith/solvers/factored/joint_spectrum.hpp>
#include <gramsmith/solvers/factored/layout.hpp>
#include <gramsmith/solvers/factored/subspace.hpp>

namespace gramsmith::detail {

struct FactoredState {
  struct Part {
    arma::fmat vectors;
    Ritz ritz;
    std::vector<Tile> tiles;
  };
  arma::uvec component_of;
  bool centred;
  double unit;
  std::vector<Part> parts;
};

/// X and Z on all components, and the spectral step that ties those together. Values are over the
/// layout's unit, and ρ is the weight of ‖X − G‖² beside ‖X − W‖².
struct FactoredIterates {
  FactoredIterates(const Problem& problem, FactoredLayout given, const Options& options);

  /// Guesses the rank of the input's projection, and sizes the bases for it.
  std::optional<arma::uword> plan_bases();

  /// X ← Π(W), roughly. Returns false on failure.
  bool project_input();

  /// Returns false, and does nothing, if the state has other components, or lists its
  /// multipliers in another way.
  bool resume(const FactoredState& state);
  [[nodiscard]] FactoredState take_state();

  /// X ← Π((S + ρX) / (1 + ρ)) within bases that have been improved once. Returns false on failure.
  bool step_spectral(double new_penalty);

  /// Estimates anew where the eigenvalues of each part's S end.
  void survey_ranges();

  void switch_to_double();

  /// The result's factor has a row for every point in every component's columns.
  void require_room_for_factor() const;

  /// The Ritz values or weights of all parts in turn.
  [[nodiscard]] arma::vec joined(arma::vec Ritz::* member) const;

  /// A value below all eigenvalues of S + ρX.
  [[nodiscard]] double floor() const;

  [[nodiscard]] arma::uword rank() const;
  [[nodiscard]] double norm() const;

  /// Of the entries inside components, the share that the tiles list.
  [[nodiscard]] double listed_share() const;

  /// Whether a basis needs more room above its rank.
  [[nodiscard]] bool cramped() const;

  FactoredLayout layout;
  JointSpectrum spectrum;
  Workers workers;
  boost::random::mt19937 engine;
  std::vector<std::unique_ptr<Subspace>> subspaces;
  /// For each part, a width that an audit has found to be needed.
  std::vector<arma::uword> least_widths;
  bool single;
  std::optional<double> memory_limit;
  /// Of the last spectral step.
  double penalty = 0.0;
  double move = 0.0;

 private:
  [[nodiscard]] arma::uword next_width(std::size_t part) const;
  bool project_values();
  void require_room(std::size_t part, arma::uword width) const;
};

}  // namespace gramsmith::detail
