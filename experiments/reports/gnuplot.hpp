#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace gramsmith::detail {

/// Commands for any terminal, and the size in pixels.
struct Plot {
  std::string commands;
  std::size_t width;
  std::size_t height;

  /// The command that puts the next chart's lower left corner here, with this size.
  [[nodiscard]] std::string margins(std::size_t x, std::size_t y, std::size_t across,
                                    std::size_t up) const;
};

/// The pixels that the longest of these labels needs, with some room.
std::size_t label_width(const std::vector<std::string>& labels);

/// A round distance between tics, of which about five fit this range.
double tic_step(double range);

/// Any text as a string in which gnuplot runs and expands nothing, shortened to fit a figure.
std::string gnuplot_string(const std::string& text, std::size_t most_letters = 60);

/// A script that draws to standard output: SVG, unless its variable `format` says otherwise.
std::string script_of(const Plot& plot);

/// `format` is "svg", "pdf" or "png". Nothing if gnuplot is not installed. Throws if it fails.
std::optional<std::string> draw(const Plot& plot, std::string_view format);

}  // namespace gramsmith::detail
