#pragma once

#include <optional>
#include <string>
#include <vector>

#include <gramsmith/experiments/study/own_methods.hpp>
#include <gramsmith/framework/base/text.hpp>

namespace gramsmith::detail {

inline constexpr std::string_view single_kernel = "single-kernel";

Method mean_kernel_method();

/// The methods that studies have beside those of the command line: the user's, and SMKL's
/// baselines.
class MethodTable {
 public:
  explicit MethodTable(const OwnMethods& own = {});

  /// Empty if there is none. A user's method hides one of ours, so that new ones break no program.
  [[nodiscard]] std::optional<Method> find(const std::string& name) const;

  /// With those of the command line.
  [[nodiscard]] Texts names() const;

 private:
  std::vector<Method> methods_;
};

}  // namespace gramsmith::detail
