#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <gramsmith/experiments/methods/parameters.hpp>
#include <gramsmith/solvers/runtime_alm.hpp>

namespace gramsmith::detail {

/// `lower` and `upper` are the ends of an interval, and `rows` hold two points and perhaps a value.
enum class ParameterType : unsigned char {
  number,
  count,
  lower,
  upper,
  matrix,
  rows,
  vector,
  labels
};
inline Texts names_of(ParameterType /*any*/) {
  return {"number", "count", "lower", "upper", "matrix", "rows", "vector", "labels"};
}

/// What stands in for a parameter that is left out.
enum class StandIn : unsigned char { nothing, own_default, radius, width, clusters, known_labels };

struct PartParameter {
  std::string name;
  ParameterType type;
  StandIn stand_in = StandIn::nothing;

  /// Whether a command or a study gives it as a file.
  [[nodiscard]] bool is_file() const {
    return type == ParameterType::matrix || type == ParameterType::rows;
  }

  /// In text an interval keeps its colon, even if an end is left out.
  [[nodiscard]] bool must_be_written() const {
    return stand_in == StandIn::nothing || type == ParameterType::lower ||
           type == ParameterType::upper;
  }
};

/// A set or an objective that can be chosen by name. Name, kind and formula are its type's own.
struct CatalogueItem {
  std::string_view name;
  std::string_view kind;
  std::string_view formula;
  /// The name and the docstring of its class in Python.
  std::string class_name;
  std::string doc;
  std::vector<PartParameter> parameters;
  /// Puts the part in a problem without its parameters, which is enough to plan it.
  void (*outline)(Problem&) = nullptr;
  void (*add)(const Parameters&, RuntimeALM&) = nullptr;

  /// Whether a value may follow the name in text. Labels come by an option of their own.
  [[nodiscard]] bool takes_value() const {
    return !parameters.empty() && parameters.front().type != ParameterType::labels;
  }

  /// What follows the name, in brackets if it may be left out: "=LOWER:UPPER", "[=K]" or nothing.
  [[nodiscard]] std::string usage() const;
};

std::span<const CatalogueItem> catalogue_sets();
std::span<const CatalogueItem> catalogue_objectives();

/// A linear map that has no parameters.
struct CatalogueMap {
  AnyMap map;
  std::string_view formula;
};

std::span<const CatalogueMap> catalogue_maps();

/// The set or the objective of this name.
const CatalogueItem& catalogue_item(std::string_view name);

}  // namespace gramsmith::detail
