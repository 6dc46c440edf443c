#pragma once

#include <map>
#include <string>

#include <gramsmith/experiments/pipeline/methods.hpp>
#include <gramsmith/experiments/study/design.hpp>

// One face for the command line's methods and the user's own.
namespace gramsmith::detail {

Needs needs_of(const Recipe& recipe);

/// Whether it must be solved for each split.
bool uses_labels(const Recipe& recipe, const Design& design);

/// With the defaults of `cluster` or `classify`, for this data.
Recipe resolve_recipe(const MethodSpec& method, const Design& design, const DataSpec& data);

/// What the splits of a method with labels start from. It may be the method "none".
Recipe without_labels(Recipe recipe);

double recipe_matrices(const Recipe& recipe);

/// `recipe` has its radius, and `input` its normalised graph.
Learned solve_recipe(const Recipe& recipe, const MethodInput& input, const Observer& observer,
                     const Learned* start);

/// The relative distance of `graph` from each set that an ablation left out.
std::map<std::string, double> dropped_violations(const Recipe& recipe, const MethodInput& input,
                                                 const arma::mat& graph);

}  // namespace gramsmith::detail
