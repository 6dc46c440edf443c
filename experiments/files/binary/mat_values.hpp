#pragma once

#include <memory>
#include <string>

#include <matio.h>

#include <gramsmith/experiments/files/binary/variable_file.hpp>

// From matio's variables to ours. `name` is for messages.
namespace gramsmith::detail {

struct FreeVariable {
  void operator()(matvar_t* variable) const { Mat_VarFree(variable); }
};
using MatVariable = std::unique_ptr<matvar_t, FreeVariable>;

/// Null if it is not there.
const matvar_t* cell_at(const matvar_t& cells, std::size_t index);

/// `variable` may be null.
Listing::Shape shape_of(const matvar_t* variable);

/// Of a numeric variable of two or three dimensions, before it is read.
void require_storable(const matvar_t& variable);

arma::vec dense_values(const matvar_t& variable, const std::string& name);

/// Dense or sparse.
Dataset matrix_of(const matvar_t& variable, const std::string& name);

/// The rows of a character matrix, without their padding.
Texts text_rows(const matvar_t& variable, const std::string& name);

}  // namespace gramsmith::detail
