#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

#include <armadillo>

namespace gramsmith::detail {

/// The free bytes that this process shares with its neighbours: the least of the system's and of
/// its containers'. Infinite where the system under `root` does not say.
double node_memory(const std::filesystem::path& root = "/");

std::string in_gigabytes(double bytes);

/// Refuses to take this many bytes for `what` if they are not available.
void require_bytes(double bytes, std::string_view what, std::optional<double> limit = std::nullopt);

/// Whether this many n × n matrices fit.
bool fits_in_memory(arma::uword n, double matrices, std::optional<double> limit);

/// Refuses work on this many n × n matrices if they do not fit, and says what would.
void require_memory(arma::uword n, double matrices, std::optional<double> limit = std::nullopt);

}  // namespace gramsmith::detail
