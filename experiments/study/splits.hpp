#pragma once

#include <cstddef>
#include <cstdint>

#include <gramsmith/framework/graphs/labels.hpp>

namespace gramsmith::detail {

/// A function of these two alone, so that every variant and schedule meets the same trials.
std::uint32_t trial_seed(std::uint64_t study_seed, std::size_t trial);

/// Keeps the labels of a random part of each class: a share, or from 1 up a number. Each class
/// keeps at least one, and hides at least one if it has two points. With one seed, a larger amount
/// includes a smaller.
Labels stratified_split(const Labels& truth, double amount, std::uint32_t seed);

}  // namespace gramsmith::detail
