#pragma once

#include <memory>
#include <string>
#include <vector>

#include <gramsmith/experiments/files/io/bytes.hpp>
#include <gramsmith/experiments/study/own_methods.hpp>

namespace gramsmith::detail {

inline constexpr std::string_view single_kernel = "single-kernel";
inline constexpr std::string_view mean_kernel = "mean-kernel";

/// The methods that studies have beside those of the command line: the user's, and SMKL's
/// baselines.
class MethodTable {
 public:
  explicit MethodTable(const OwnMethods& own = {});

  /// Null if there is none. A user's method hides one of ours, so that new ones break no program.
  [[nodiscard]] std::shared_ptr<const OwnMethod> find(const std::string& name) const;

  /// With those of the command line.
  [[nodiscard]] Texts names() const;

 private:
  std::vector<std::shared_ptr<const OwnMethod>> methods_;
};

}  // namespace gramsmith::detail
