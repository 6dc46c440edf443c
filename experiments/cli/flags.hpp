#pragma once

#include <cstdint>

#include <CLI/CLI.hpp>

#include <gramsmith/experiments/pipeline/settings.hpp>

namespace gramsmith::detail {

/// Also drops leading zeros, with which CLI11 would read the number as octal.
CLI::Validator whole_number(std::uint64_t least);

/// A flag for each row of the option table that applies to the command, which is at `place`.
void add_flags(CLI::App& command, Places place, Settings& settings);

void add_input_files(CLI::App& command, Settings& settings);

}  // namespace gramsmith::detail
