#pragma once

#include <cstdint>
#include <memory>

#include <gramsmith/experiments/trials/data_spec.hpp>
#include <gramsmith/experiments/trials/variations.hpp>

// What a trial gives every method. It depends on the data, the variation and the seed alone.
namespace gramsmith::detail {

using SharedData = std::shared_ptr<const DataSpec>;

/// Whether all its views are graphs, and so have edges to vary.
bool has_edges(const DataSpec& data);

/// Features or distances, replaced by their graph under these settings.
DataSpec graph_of_data(const DataSpec& data, Settings graph);

/// `data` itself, if the variation leaves it as it is. Refuses one that does not apply to it.
SharedData draw_data(const SharedData& data, const Variation& variation, std::uint32_t seed);

/// The labels that a classifier is given, from the true classes of the trial's data.
Labels draw_labels(const Labels& truth, double amount, const Variation& variation,
                   std::uint32_t seed);

}  // namespace gramsmith::detail
