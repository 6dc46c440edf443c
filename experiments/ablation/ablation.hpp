#pragma once

#include <functional>
#include <string>
#include <vector>

#include <gramsmith/experiments/study/design.hpp>
#include <gramsmith/experiments/study/solver_parts.hpp>

// The design of an ablation, for `ablate<>`, `gramsmith ablate` and Python alike.
namespace gramsmith::detail {

struct Ablation {
  /// For the title.
  std::string method;
  /// The terms come first. They are listed only if there are several.
  std::vector<AblatedPart> sets{};
  bool leave_one_out = false;
  /// The method with only these sets. If this is empty, the first of `variants` is the whole
  /// method.
  std::function<MethodConfig(SetMask)> with_sets{};
  /// Each is compared with the whole method.
  std::vector<MethodSpec> variants{};
  /// Otherwise there is no variant "none", which scores the input as it is.
  bool has_input_graph = true;

  /// Whether a subset is a variant. Sets without any term have no best graph.
  [[nodiscard]] bool runs(SetMask subset) const;

  [[nodiscard]] std::string name_of(SetMask subset) const;

  /// Those of the parts that `subset` lacks which can be built without a split.
  [[nodiscard]] std::vector<AblatedPart> dropped_from(SetMask subset) const;
};

/// `uses_labels` chooses the learner, if the protocol names none.
Design design_of(const Ablation& ablation, std::deque<DataSpec> data, const Protocol& protocol,
                 bool uses_labels);

}  // namespace gramsmith::detail
