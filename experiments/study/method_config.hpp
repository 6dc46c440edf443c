#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include <gramsmith/experiments/methods/combination.hpp>

namespace gramsmith::detail {

/// A set or a term that an ablation may leave out.
struct AblatedPart {
  /// As the results call it.
  std::string text;
  ChosenPart part;
  bool is_term = false;
};

/// A method, ours or a user's, with its settings.
struct MethodConfig {
  Settings settings{};
  Method method{};
  /// What the settings list as constraints and objective.
  std::vector<ChosenPart> listed{};
  std::vector<AblatedPart> dropped{};
  /// For a method outside the catalogue: the same without labels, which each split starts from.
  std::optional<Method> without_labels{};
  /// A checksum of what the settings do not show, such as Python code or outside files. A stored
  /// trial of another version is run again.
  std::string version{};
};

/// The method that the settings name, with the `listed` parts.
MethodConfig catalogue_config(Settings settings, std::vector<ChosenPart> listed = {});

/// The method "none", with the normalisation and the radius of `config`.
MethodConfig input_as_it_is(const MethodConfig& config);

/// Whether it is one of our forms of SMKL, which use labels wherever there are any.
bool is_smkl(const Method& method);

/// What the splits of a method with labels start from. It may be the method "none".
MethodConfig without_labels(MethodConfig config);

/// The relative distance of `graph` from each set that an ablation left out.
std::map<std::string, double> dropped_violations(const MethodConfig& config,
                                                 const MethodInput& input, const arma::mat& graph,
                                                 bool directed);

}  // namespace gramsmith::detail
