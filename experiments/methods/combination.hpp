#pragma once

#include <functional>
#include <memory>
#include <vector>

#include <gramsmith/experiments/methods/catalogue.hpp>

namespace gramsmith::detail {

/// A set or a term that is chosen at run time.
struct ChosenPart {
  Needs needs;
  /// Puts it in a problem without its parameters, which is enough to plan it.
  std::function<void(Problem&)> outline;
  std::function<void(const PartContext&, RuntimeALM&)> add;
  std::vector<NamedWeight> weights{};
};

using ParameterSource = std::function<std::unique_ptr<Parameters>(const PartContext&)>;

ChosenPart catalogue_part(const CatalogueItem& item, bool has_value, ParameterSource parameters);

/// A set or a term of the catalogue, as if it were listed without a value.
ChosenPart default_part(std::string_view name);

ChosenPart times_number(ChosenPart term, double weight);
ChosenPart times_named_weight(ChosenPart term, const NamedWeight& weight);

/// The part, applied to map(G) in place of G.
ChosenPart on_map(ChosenPart part, const AnyMap& map);

/// Without its weight.
std::string name_of(const ChosenPart& part);
bool is_term(const ChosenPart& part);

RuntimeALM solver_of(const std::vector<ChosenPart>& parts, const PartContext& context);

/// The objective is Frobenius unless some parts are terms.
Method combine(const std::vector<ChosenPart>& parts, const Settings& settings);

}  // namespace gramsmith::detail
