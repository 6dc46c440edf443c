#pragma once

#include <deque>

#include <gramsmith/experiments/methods/methods.hpp>

// From the files that the settings name to a method's input.
namespace gramsmith::detail {

/// In place of a file's name.
inline constexpr std::string_view standard_input = "-";

/// Standard input or a pipe, which can be read only once.
bool is_stream(const std::string& source);

/// The inputs, the label files, and the files of the sets.
Texts files_to_read(const Settings& settings);

/// Reads every input, and checks that they describe the same points. The first view gets the row
/// names, the true classes and the notes of all.
std::deque<View> read_views(const Settings& settings);

/// Reads the label files, and takes the names and classes out of the views.
Input read_points(std::deque<View>& views, const Settings& settings, const Console& console);

/// Both, and then the graph or the kernels in the form that `method` takes.
Input load_input(Settings& settings, const Method& method, const Console& console);

}  // namespace gramsmith::detail
