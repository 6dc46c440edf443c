#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include <gramsmith/experiments/data/sources.hpp>
#include <gramsmith/experiments/study/design.hpp>

namespace gramsmith::detail {

/// Reads the files that `settings` names, which must give true classes.
DataSpec read_data(std::string name, const Settings& settings);

/// Refuses with the command that fetches whatever is missing. Without a folder, looks in the cache.
void require_fetched(const std::vector<const DataSource*>& sources,
                     const std::optional<Path>& folder);

DataSpec read_source(std::string name, const DataSource& source, const std::optional<Path>& folder,
                     Settings settings);

/// The NLK paper's noisy graph of three groups.
DataSpec toy_data(std::string name, double noise, std::uint64_t seed);

}  // namespace gramsmith::detail
