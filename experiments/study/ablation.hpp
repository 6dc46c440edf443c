#pragma once

#include <functional>
#include <string>
#include <vector>

#include <gramsmith/experiments/study/design.hpp>
#include <gramsmith/experiments/study/solver_parts.hpp>

// The design of an ablation, for `ablate<>` and `gramsmith ablate` alike.
namespace gramsmith::detail {

struct Ablation {
  /// For the title.
  std::string method;
  std::vector<AblatedSet> sets{};
  bool leave_one_out = false;
  /// The method with only these sets. If this is empty, the first of `variants` is the whole
  /// method.
  std::function<MethodConfig(SetMask)> with_sets{};
  /// Each is compared with the whole method.
  std::vector<MethodSpec> variants{};

  [[nodiscard]] std::string name_of(SetMask subset) const;

  /// Those of the sets that `subset` lacks whose distance from a graph can be measured.
  [[nodiscard]] std::vector<AblatedSet> dropped_from(SetMask subset) const;
};

/// `uses_labels` chooses the learner, if the protocol names none.
Design design_of(const Ablation& ablation, DataSpec data, const Protocol& protocol,
                 bool uses_labels);

}  // namespace gramsmith::detail
