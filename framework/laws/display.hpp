#pragma once

#include <string>

#include <gramsmith/framework/laws/search.hpp>

namespace gramsmith::detail {

/// A line for each point of a sample, and for what the subject makes of it.
std::string display_sample(const Subject& subject, const Sample& sample, bool with_y,
                           bool with_images);

}  // namespace gramsmith::detail
