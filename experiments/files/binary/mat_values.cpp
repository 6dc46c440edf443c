#include <algorithm>
#include <cstdint>

#include <boost/locale/encoding_utf.hpp>

#include <gramsmith/experiments/files/binary/mat_values.hpp>

namespace gramsmith::detail {
namespace {

template <class Number>
arma::vec widen(const void* data, std::size_t count) {
  arma::vec values(count);
  std::transform(static_cast<const Number*>(data), static_cast<const Number*>(data) + count,
                 values.begin(), [](Number number) { return static_cast<double>(number); });
  return values;
}

arma::vec to_doubles(const void* data, matio_types type, std::size_t count) {
  switch (type) {
    case MAT_T_DOUBLE:
      return widen<double>(data, count);
    case MAT_T_SINGLE:
      return widen<float>(data, count);
    case MAT_T_INT8:
      return widen<std::int8_t>(data, count);
    case MAT_T_UINT8:
      return widen<std::uint8_t>(data, count);
    case MAT_T_INT16:
      return widen<std::int16_t>(data, count);
    case MAT_T_UINT16:
      return widen<std::uint16_t>(data, count);
    case MAT_T_INT32:
      return widen<std::int32_t>(data, count);
    case MAT_T_UINT32:
      return widen<std::uint32_t>(data, count);
    case MAT_T_INT64:
      return widen<std::int64_t>(data, count);
    case MAT_T_UINT64:
      return widen<std::uint64_t>(data, count);
    default:
      reject("is damaged: a numeric variable holds no numbers");
  }
}

arma::sp_mat sparse_values(const matvar_t& variable, const std::string& name) {
  const auto& sparse = *static_cast<const mat_sparse_t*>(variable.data);
  const std::size_t rows = variable.dims[0];
  const std::size_t columns = variable.dims[1];
  const arma::vec stored = sparse.data == nullptr
                               ? arma::vec()
                               : to_doubles(sparse.data, variable.data_type, sparse.ndata);
  if (sparse.njc != columns + 1 || sparse.jc == nullptr ||
      !std::is_sorted(sparse.jc, sparse.jc + sparse.njc)) {
    reject("is damaged: the columns of '", name, "' do not match its size");
  }
  SparseEntries entries;
  for (std::size_t j = 0; j < columns; ++j) {
    for (std::size_t k = sparse.jc[j]; k < sparse.jc[j + 1]; ++k) {
      if (k >= stored.n_elem || k >= sparse.nir || sparse.ir == nullptr || sparse.ir[k] >= rows) {
        reject("is damaged: an entry of '", name, "' lies outside it");
      }
      entries.add(sparse.ir[k], j, stored[k]);
    }
  }
  return entries.finish(rows, columns);
}

template <class Unit>
std::basic_string_view<Unit> units_of(const matvar_t& variable) {
  return {static_cast<const Unit*>(variable.data), variable.nbytes / sizeof(Unit)};
}

/// MATLAB counts UTF-16 units, SciPy characters and Octave bytes.
template <class Unit>
Texts rows_of_units(std::basic_string_view<Unit> units, std::size_t rows) {
  Texts texts(rows);
  for (std::size_t row = 0; row < rows; ++row) {
    std::basic_string<Unit> text;
    for (std::size_t at = row; at < units.size(); at += rows) {
      text += units[at];
    }
    texts[row] = boost::locale::conv::utf_to_utf<char>(text);
    texts[row].erase(texts[row].find_last_not_of(std::string_view(" \0", 2)) + 1);
  }
  return texts;
}

}  // namespace

const matvar_t* cell_at(const matvar_t& cells, std::size_t index) {
  return cells.data == nullptr || index >= cells.nbytes / sizeof(matvar_t*)
             ? nullptr
             : static_cast<matvar_t* const*>(cells.data)[index];
}

Listing::Shape shape_of(const matvar_t* variable) {
  if (variable == nullptr || variable->dims == nullptr || variable->rank < 2 ||
      variable->isComplex != 0) {
    return Listing::Shape::unreadable;
  }
  const bool flat = variable->rank == 2;
  const bool line = flat && (variable->dims[0] == 1 || variable->dims[1] == 1);
  if (variable->class_type == MAT_C_CELL && line) {
    const matvar_t* first = cell_at(*variable, 0);
    return first != nullptr && first->class_type == MAT_C_CHAR ? Listing::Shape::texts
                                                               : Listing::Shape::cells;
  }
  if (variable->class_type == MAT_C_CHAR && flat) {
    return Listing::Shape::texts;
  }
  if (variable->class_type < MAT_C_SPARSE || variable->class_type > MAT_C_UINT64 ||
      variable->rank > 3) {
    return Listing::Shape::unreadable;
  }
  if (!flat) {
    return Listing::Shape::stack;
  }
  return line ? Listing::Shape::vector : Listing::Shape::matrix;
}

void require_storable(const matvar_t& variable) {
  if (variable.class_type == MAT_C_SPARSE) {
    require_storable_sparse(variable.dims[0], variable.dims[1], 0);
  } else {
    require_storable(variable.dims[0], variable.dims[1], variable.rank == 3 ? variable.dims[2] : 1);
  }
}

arma::vec dense_values(const matvar_t& variable, const std::string& name) {
  require_storable(variable);
  const std::size_t count =
      variable.dims[0] * variable.dims[1] * (variable.rank == 3 ? variable.dims[2] : 1);
  if (variable.data == nullptr || variable.class_type == MAT_C_SPARSE ||
      variable.nbytes < count * Mat_SizeOf(variable.data_type)) {
    reject("is damaged: '", name, "' cannot be read");
  }
  return to_doubles(variable.data, variable.data_type, count);
}

Dataset matrix_of(const matvar_t& variable, const std::string& name) {
  if (variable.class_type == MAT_C_SPARSE && variable.data != nullptr) {
    return {.sparse_values = sparse_values(variable, name)};
  }
  Dataset data{.values = dense_values(variable, name)};
  data.values.reshape(variable.dims[0], variable.dims[1]);
  return data;
}

Texts text_rows(const matvar_t& variable, const std::string& name) {
  const std::size_t rows = variable.dims[0];
  if (rows == 0 || variable.dims[1] == 0) {
    return {""};
  }
  if (variable.data == nullptr || variable.nbytes < rows) {
    reject("is damaged: '", name, "' cannot be read");
  }
  require_label_count(rows);
  const std::size_t unit = Mat_SizeOf(variable.data_type);
  if (unit == 1 && variable.nbytes != rows * variable.dims[1]) {
    const std::string_view bytes = units_of<char>(variable);
    return rows_of_units<char32_t>(
        boost::locale::conv::utf_to_utf<char32_t>(bytes.begin(), bytes.end()), rows);
  }
  if (unit == 1) {
    return rows_of_units(units_of<char>(variable), rows);
  }
  return unit == 2 ? rows_of_units(units_of<char16_t>(variable), rows)
                   : rows_of_units(units_of<char32_t>(variable), rows);
}

}  // namespace gramsmith::detail
