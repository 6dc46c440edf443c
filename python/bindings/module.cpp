#include "bindings.hpp"

// NOLINTNEXTLINE: nanobind's macro.
NB_MODULE(_core, module) {
  using namespace gramsmith::detail;
  // A daemon thread that still solves at exit would print a page of false leaks.
  nb::set_leak_warnings(false);
  // nanobind turns any other InputError into a ValueError by itself.
  nb::register_exception_translator([](const std::exception_ptr& thrown, void* /*payload*/) {
    try {
      std::rethrow_exception(thrown);
    } catch (const OptionError& error) {
      PyErr_SetString(PyExc_ValueError, error.message().spell(as_parameter).c_str());
    }
  });
  const nb::exception<gramsmith::UnboundedError> unbounded(module, "UnboundedError",
                                                           PyExc_ValueError);
  module.attr("version") = GRAMSMITH_VERSION;
  bind_settings(module);
  bind_maps(module);
  bind_parts(module);
  bind_python_parts(module);
  bind_factored_graph(module);
  bind_solves(module);
  bind_new_points(module);
  bind_studies(module);
}
