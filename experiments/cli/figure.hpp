#pragma once

#include <optional>
#include <string>
#include <vector>

#include <armadillo>

namespace gramsmith::detail {

struct Panel {
  /// Goes into a gnuplot script as it is, so it must never be a user's text.
  std::string title;
  arma::mat graph;
  bool show_spectrum = false;
};

/// A heat map of each panel, and their spectra beside them, in the format that `extension` names:
/// ".png", ".svg" or ".pdf". Nothing if gnuplot is not installed.
std::optional<std::string> draw_panels(const std::vector<Panel>& panels,
                                       const std::string& extension);

}  // namespace gramsmith::detail
