#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include <CLI/CLI.hpp>

#include <gramsmith/experiments/pipeline/settings.hpp>

// The flags that commands share, which are the keys of a study file too.
namespace gramsmith::detail {

/// Also drops leading zeros, with which CLI11 would read the number as octal.
CLI::Validator whole_number(std::uint64_t least);

CLI::IsMember one_of(const std::vector<std::string>& names);

/// Whether, without a method, the command forges nothing.
bool has_automatic_method(const CLI::App& command);

/// The roles of the input's columns, and its true classes.
void add_column_options(CLI::App& command, Settings& settings);
/// The same, with the input's kind and its graph.
void add_input_options(CLI::App& command, Settings& settings);
/// The same, after the files themselves.
void add_input_files(CLI::App& command, Settings& settings);
void add_method_options(CLI::App& command, Settings& settings);
void add_learner_options(CLI::App& command, Settings& settings);
void add_cut_options(CLI::App& command, Settings& settings);
void add_solver_options(CLI::App& command, Settings& settings);

}  // namespace gramsmith::detail
