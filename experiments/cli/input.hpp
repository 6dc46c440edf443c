#pragma once

#include <optional>
#include <string>
#include <vector>

#include <armadillo>

#include <gramsmith/experiments/cli/settings.hpp>
#include <gramsmith/framework/kernel_list.hpp>
#include <gramsmith/framework/labels.hpp>

namespace gramsmith::detail {

struct Input {
  /// Symmetric, and not yet normalised.
  arma::mat graph;
  /// In place of the graph, for a method that learns from kernels.
  KernelList kernels;
  arma::uword points = 0;
  std::vector<std::string> names;
  std::optional<Labels> known;
  std::optional<Labels> truth;
  /// What was read and how it became a graph, in a line.
  std::string description;
  /// Already shown on the console.
  std::vector<std::string> warnings;
};

/// Reads every file that `settings` names and builds the graph or the kernels, with notes to the
/// console. First it checks that they and the method's n × n matrices fit in memory.
Input load_input(Settings& settings, bool as_kernels, double method_matrices,
                 const Console& console);

}  // namespace gramsmith::detail
