#pragma once

#include <gramsmith/experiments/files/dataset.hpp>

#include "experiments/scratch.hpp"
#include "support/checks.hpp"

namespace gramsmith::test {

/// Reads `bytes` as a file of this name.
inline Dataset read_as(const std::string& name, std::string_view bytes,
                       const ReadOptions& options = {}) {
  return read_dataset(Scratch().write(name, bytes), options);
}

/// A .npy file, put together as NumPy's documentation describes it.
inline std::string npy(const std::string& type, const std::string& shape, const std::string& data,
                       const std::string& fortran_order = "False", char version = 1) {
  const std::string header = "{'descr': '" + type + "', 'fortran_order': " + fortran_order +
                             ", 'shape': " + shape + ", }\n";
  return std::string("\x93NUMPY") + version + '\0' + static_cast<char>(header.size()) +
         std::string(version == 1 ? 1 : 3, '\0') + header + data;
}

}  // namespace gramsmith::test
