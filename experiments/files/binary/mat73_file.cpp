#include <algorithm>
#include <array>

#include <gramsmith/experiments/files/binary/hdf5_node.hpp>
#include <gramsmith/experiments/files/binary/mat_file.hpp>

// Each variable is a member of the root group, with its sizes reversed and its class in an
// attribute. A cell array holds references, and a sparse matrix is a group of its three arrays.
namespace gramsmith::detail {
namespace {

using MatSizes = std::vector<std::size_t>;

bool is_numeric_class(const std::string& name) {
  constexpr auto classes = std::to_array<std::string_view>(
      {"", "double", "single", "logical", "int8", "uint8", "int16", "uint16", "int32", "uint32",
       "int64", "uint64", "canonical empty"});
  return std::ranges::count(classes, name) > 0;
}

bool holds_real_numbers(const Hdf5Node& node) {
  return node.is_dataset() &&
         (node.value_class() == H5T_FLOAT || node.value_class() == H5T_INTEGER);
}

/// matio copies the values.
MatVariable copy_as_variable(matio_classes kind, matio_types type, MatSizes sizes, void* values) {
  MatVariable variable{
      Mat_VarCreate(nullptr, kind, type, static_cast<int>(sizes.size()), sizes.data(), values, 0)};
  if (!variable) {
    reject("is damaged, or a variable is too large for the memory");
  }
  return variable;
}

MatSizes matlab_sizes(const Hdf5Node& node) {
  // An empty array holds its sizes in place of values.
  MatSizes sizes = node.count_attribute("MATLAB_empty") > 0U ? MatSizes{0, 0} : node.sizes();
  std::ranges::reverse(sizes);
  sizes.resize(std::max<std::size_t>(sizes.size(), 2), 1);
  return sizes;
}

template <class Value>
MatVariable array_in(const Hdf5Node& node, matio_classes kind, matio_types type, hid_t stored,
                     bool with_values) {
  const MatSizes sizes = matlab_sizes(node);
  if (!with_values || std::ranges::count(sizes, 0) > 0) {
    return copy_as_variable(kind, type, sizes, nullptr);
  }
  return copy_as_variable(kind, type, sizes, node.values<Value>(stored).data());
}

MatVariable sparse_in(const Hdf5Node& group, std::uint64_t rows, bool with_values) {
  const Hdf5Node starts = group.member("jc");
  const Hdf5Node data = group.member("data");
  if (!holds_real_numbers(starts) || (data.exists() && !holds_real_numbers(data))) {
    return nullptr;
  }
  const MatSizes ends = matlab_sizes(starts);
  const MatSizes sizes{rows, std::max<std::size_t>(ends[0] * ends[1], 1) - 1};
  if (!with_values) {
    return copy_as_variable(MAT_C_SPARSE, MAT_T_DOUBLE, sizes, nullptr);
  }
  auto jc = starts.values<mat_uint32_t>(H5T_NATIVE_UINT32);
  auto ir = group.member("ir").values<mat_uint32_t>(H5T_NATIVE_UINT32);
  auto entries = data.values<double>(H5T_NATIVE_DOUBLE);
  const auto length = [](const auto& array) { return static_cast<mat_uint32_t>(array.size()); };
  mat_sparse_t sparse{length(ir), ir.data(),       length(ir),    jc.data(),
                      length(jc), length(entries), entries.data()};
  return copy_as_variable(MAT_C_SPARSE, MAT_T_DOUBLE, sizes, &sparse);
}

/// Numbers or text, and null for anything else.
MatVariable plain_variable_in(const Hdf5Node& node, bool with_values) {
  const std::string kind = node.exists() ? node.text_attribute("MATLAB_class") : "absent";
  if (const auto rows =
          is_numeric_class(kind) ? node.count_attribute("MATLAB_sparse") : std::nullopt) {
    return sparse_in(node, *rows, with_values);
  }
  if (!holds_real_numbers(node)) {
    return nullptr;
  }
  if (kind == "char") {
    return node.value_bytes() == sizeof(char32_t)
               ? array_in<char32_t>(node, MAT_C_CHAR, MAT_T_UINT32, H5T_NATIVE_UINT32, with_values)
               : array_in<char16_t>(node, MAT_C_CHAR, MAT_T_UINT16, H5T_NATIVE_UINT16, with_values);
  }
  return is_numeric_class(kind)
             ? array_in<double>(node, MAT_C_DOUBLE, MAT_T_DOUBLE, H5T_NATIVE_DOUBLE, with_values)
             : nullptr;
}

MatVariable variable_in(const Hdf5Node& node, bool with_values) {
  if (!node.is_dataset() || node.value_class() != H5T_REFERENCE) {
    return plain_variable_in(node, with_values);
  }
  const MatSizes sizes = matlab_sizes(node);
  if (sizes.size() > 2 || std::min(sizes[0], sizes[1]) != 1 ||
      std::max(sizes[0], sizes[1]) > max_sparse_side) {
    return nullptr;
  }
  const auto references = node.values<hobj_ref_t>(H5T_STD_REF_OBJ);
  MatVariable cells = copy_as_variable(MAT_C_CELL, MAT_T_CELL, sizes, nullptr);
  for (std::size_t index = 0; index < (with_values ? references.size() : 1); ++index) {
    Mat_VarSetCell(cells.get(), static_cast<int>(index),
                   plain_variable_in(node.follow(references.at(index)), with_values).release());
  }
  return cells;
}

class Mat73File final : public MatFile {
 public:
  explicit Mat73File(const Path& path) : root_(path) {
    for (const std::string& name : root_.member_names()) {
      // #refs# and #subsystem# hold the contents of cells and objects.
      if (name.starts_with('#')) {
        continue;
      }
      const Hdf5Node node = root_.member(name);
      if (node.exists() && node.count_attribute("MATLAB_object_decode")) {
        add(list_object(name, node.text_attribute("MATLAB_class")));
        continue;
      }
      try {
        add(list_variable(name, variable_in(node, false).get()));
      } catch (const InputError&) {
        // It may not be the variable that is wanted.
        add({name});
      }
    }
  }

 private:
  [[nodiscard]] MatVariable load(const std::string& name) const override {
    return variable_in(root_.member(name), true);
  }

  Hdf5Node root_;
};

}  // namespace

std::unique_ptr<VariableFile> open_mat73(const Path& path) {
  return std::make_unique<Mat73File>(path);
}

}  // namespace gramsmith::detail
