#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include <gramsmith/framework/graphs/labels.hpp>

namespace gramsmith::detail {

/// A function of these two alone, so that every variant and schedule meets the same trials.
std::uint32_t trial_seed(std::uint64_t study_seed, std::size_t trial);

/// Keeps the labels of a random part of each class: a share, or from 1 up a number. Each class
/// keeps at least one, and hides at least one if it has two points. With one seed, a larger amount
/// includes a smaller.
Labels stratified_split(const Labels& truth, double amount, std::uint32_t seed);

/// Gives a share of the known labels another class. A larger share includes a smaller.
Labels with_wrong_labels(const Labels& known, double share, std::uint32_t seed);

/// For cross-validation: the known labels, each time without another part of every class. A class
/// with one label keeps it.
std::vector<Labels> folds_of(const Labels& known, std::uint32_t seed);

/// The points of a random share of each class, ascending, with two of a class at least. Points
/// without a class count as one more.
arma::uvec stratified_sample(const Labels& truth, double share, std::uint32_t seed);

}  // namespace gramsmith::detail
