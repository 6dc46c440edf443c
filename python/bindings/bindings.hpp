#pragma once

#include <memory>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/shared_ptr.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/vector.h>
#include <optional>
#include <vector>

#include <gramsmith/experiments/methods/answers.hpp>
#include <gramsmith/experiments/methods/combination.hpp>

#include "arrays.hpp"

// python/gramsmith/_core.pyi describes the module that these make up.
namespace gramsmith::detail {

void bind_settings(nb::module_& module);
void bind_parts(nb::module_& module);
void bind_python_parts(nb::module_& module);
void bind_maps(nb::module_& module);
void bind_factored_graph(nb::module_& module);
void bind_solves(nb::module_& module);
void bind_new_points(nb::module_& module);
void bind_studies(nb::module_& module);

template <class Work>
auto without_gil(const Work& work) {
  const nb::gil_scoped_release released;
  return work();
}

/// For Python: max_iterations=, method='nlk'.
std::string as_parameter(const OptionName& option);

/// From the Python parameters by name. One that is missing or None keeps its default.
Settings read_parameters(const nb::dict& parameters);

/// A negative code is an unknown class. Classes past the `names` are named by their codes.
Labels labels_of_codes(nb::handle codes, std::vector<std::string> names = {});
arma::ivec codes_of_labels(const Labels& labels);

nb::dict export_mapped_points(MappedPoints points);

/// A list of plain tuples.
nb::object export_codes(const std::vector<MissingCode>& codes);

}  // namespace gramsmith::detail
