#pragma once

#include <functional>
#include <memory>
#include <vector>

#include <gramsmith/experiments/pipeline/catalogue.hpp>

namespace gramsmith::detail {

/// A set or an objective that is chosen at run time.
struct ChosenPart {
  Needs needs;
  /// Puts it in a problem without its parameters, which is enough to plan it.
  std::function<void(Problem&)> outline;
  std::function<void(const PartContext&, RuntimeALM&)> add;
};

using ParameterSource = std::function<std::unique_ptr<Parameters>(const PartContext&)>;

ChosenPart catalogue_part(const CatalogueItem& item, bool has_value, ParameterSource parameters);

/// Of a set. It is empty for an objective.
std::string name_of(const ChosenPart& part);

RuntimeALM solver_of(const std::vector<ChosenPart>& parts, const PartContext& context);

/// The objective is Frobenius unless a part is another.
Method combine(std::vector<ChosenPart> parts, const Settings& settings);

}  // namespace gramsmith::detail
