#pragma once

#include <span>
#include <string_view>

// What CMake writes into the program.
namespace gramsmith::detail {

std::string_view build_version();

/// "unknown" outside a git checkout.
std::string_view build_commit();

struct ShippedStudy {
  std::string_view name;
  std::string_view text;
};

/// The files of experiments/examples/studies.
std::span<const ShippedStudy> shipped_studies();

}  // namespace gramsmith::detail
