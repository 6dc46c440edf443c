#pragma once

#include <optional>

#include <gramsmith/experiments/study/method_config.hpp>
#include <gramsmith/experiments/trials/data_spec.hpp>

namespace gramsmith::detail {

/// Whether a term or a set refers to particular points, as a list of pairs does. In a subsample
/// their numbers would mean other points. It is empty if that cannot be told.
std::optional<bool> refers_to_points(const MethodConfig& config, const DataSpec& data);

}  // namespace gramsmith::detail
