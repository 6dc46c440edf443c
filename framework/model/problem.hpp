#pragma once

#include <string>
#include <vector>

#include <gramsmith/framework/graphs/input_matrix.hpp>
#include <gramsmith/framework/model/any_parts.hpp>
#include <gramsmith/framework/model/plan.hpp>

namespace gramsmith::detail {

/// A sum of terms.
struct AnyObjective {
  std::vector<AnyTerm> terms{};

  /// "frobenius + 0.01 * norm1"
  [[nodiscard]] std::string name() const;
  [[nodiscard]] bool convex() const;
  /// Whether it is ‖G − W‖² and nothing else.
  [[nodiscard]] bool squared_distance() const;
  [[nodiscard]] bool on_entries() const;
  [[nodiscard]] Curvature curvature() const;
  [[nodiscard]] double value(const arma::mat& graph, const arma::mat& input) const;
  /// If every term is `known_at_zero`, for an input of this norm.
  [[nodiscard]] double value_at_zero(double input_norm) const;
};

/// A model and its plan.
struct Problem {
  AnyObjective objective{};
  std::vector<AnySet> sets{};
  Plan plan{};
  bool directed = false;

  [[nodiscard]] bool convex_sets() const;
  [[nodiscard]] bool convex() const { return objective.convex() && convex_sets(); }
  [[nodiscard]] Members all() const;
  /// Whether the spectral block has row sums that the graph step could impose as well.
  [[nodiscard]] bool may_share_rows() const;
  [[nodiscard]] Members of_kind(const Members& members, SetKind kind) const;
  /// The same among the terms.
  [[nodiscard]] Members of_kind(const Members& members, TermKind kind) const;
  [[nodiscard]] bool is_spectral(const Group& group) const;
  /// Whether a group has a set or a term on the row sums.
  [[nodiscard]] bool has_rows(const Group& group) const;
  /// Whether a block's parts act on maps of the graph.
  [[nodiscard]] bool is_mapped(const Group& block) const;
  /// Whether some step mixes a term's gradient into the normal of its sets, which then proves
  /// nothing.
  [[nodiscard]] bool mixes_normals() const;
  /// "a", "a and b", "a, b and c".
  [[nodiscard]] std::string names(const Members& members) const;
  /// The plan in words, a line for each step.
  [[nodiscard]] std::string describe() const;

  /// Refuses a directed graph with a part that only a symmetric one can have.
  void require_directed_parts() const;

  /// Makes the plan, once the terms and the sets are in.
  void replan(bool fused);
  /// The same for parts that are bound to `input`. It drops the terms of weight zero, and adds the
  /// others' domains after the sets, so that certificates and conflicts count them.
  void complete(const InputMatrix& input, bool fused);
};

}  // namespace gramsmith::detail
