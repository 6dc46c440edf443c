#pragma once

#include <string>
#include <vector>

#include <gramsmith/framework/base/text.hpp>

namespace gramsmith::detail {

/// One term of a sum such as "frobenius + 0.5 * lambda * norm1=weights.csv".
struct Summand {
  /// As it was written, with its weights.
  std::string text;
  /// Without them.
  std::string term{};
  double weight = 1.0;
  Texts named_weights{};
};

/// Refuses bad weights and dangling operators, and leaves the terms' names to the caller.
std::vector<Summand> parse_sum(const std::string& objective);

/// Names ignore letter case and the spaces around them, and may have _ for -.
std::string canonical_name(const std::string& name);

}  // namespace gramsmith::detail
