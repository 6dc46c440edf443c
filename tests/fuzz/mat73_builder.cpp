#include "fuzz/mat73_builder.hpp"

#include <array>
#include <cstdint>
#include <cstring>
#include <fstream>
#include <hdf5.h>
#include <vector>

namespace gramsmith::test {
namespace {

class Mat73Builder {
 public:
  Mat73Builder(hid_t file, std::string_view choices) : file_(file), choices_(choices) {}

  void add_variables() {
    for (const char* name : {"a", "b", "X", "y", "names"}) {
      const std::size_t form = choose(4);
      if (form == 0) {
        continue;
      }
      const hid_t node = form == 1 ? array(file_, name) : other(name, form == 2);
      describe(node);
      H5Oclose(node);
      written_.push_back(name);
    }
  }

 private:
  std::size_t choose(std::size_t count) {
    const std::size_t byte = choices_.empty() ? 0 : static_cast<unsigned char>(choices_.front());
    choices_.remove_prefix(choices_.empty() ? 0 : 1);
    return byte % count;
  }

  /// `fill` gives a value in the type `held`.
  template <class Fill>
  hid_t dataset(hid_t group, const char* name, hid_t stored, hid_t held, const Fill& fill) {
    std::vector<hsize_t> sizes(choose(5));
    std::size_t count = 1;
    for (hsize_t& size : sizes) {
      size = choose(5);
      count *= size;
    }
    std::vector<decltype(fill())> values(count + 1);
    for (auto& value : values) {
      value = fill();
    }
    const hid_t space = H5Screate_simple(static_cast<int>(sizes.size()), sizes.data(), nullptr);
    const hid_t node =
        H5Dcreate2(group, name, stored, space, H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT);
    H5Dwrite(node, held, H5S_ALL, H5S_ALL, H5P_DEFAULT, values.data());
    H5Sclose(space);
    return node;
  }

  hid_t array(hid_t group, const char* name) {
    const std::array types{H5T_NATIVE_DOUBLE, H5T_NATIVE_INT8, H5T_NATIVE_UINT16,
                           H5T_NATIVE_UINT32};
    return dataset(group, name, types.at(choose(types.size())), H5T_NATIVE_DOUBLE,
                   [&] { return static_cast<double>(choose(8)) * (choose(16) == 15 ? -1e12 : 1); });
  }

  /// Cells that refer to the variables so far, or the group of a sparse matrix.
  hid_t other(const char* name, bool cells) {
    if (cells) {
      return dataset(file_, name, H5T_STD_REF_OBJ, H5T_STD_REF_OBJ, [&] {
        hobj_ref_t reference = 0;
        if (const std::size_t pick = choose(written_.size() + 1); pick < written_.size()) {
          H5Rcreate(&reference, file_, written_[pick], H5R_OBJECT, -1);
        }
        return reference;
      });
    }
    const hid_t group = H5Gcreate2(file_, name, H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT);
    for (const char* part : {"jc", "ir", "data"}) {
      if (choose(8) < 7) {
        H5Oclose(array(group, part));
      }
    }
    return group;
  }

  void describe(hid_t node) {
    const hid_t scalar = H5Screate(H5S_SCALAR);
    const auto add = [&](const char* name, hid_t type, const void* value) {
      const hid_t attribute = H5Acreate2(node, name, type, scalar, H5P_DEFAULT, H5P_DEFAULT);
      H5Awrite(attribute, type, value);
      H5Aclose(attribute);
    };
    const std::array classes{"double", "char", "logical", "cell", "struct", "canonical empty"};
    if (const std::size_t pick = choose(classes.size() + 1); pick < classes.size()) {
      const hid_t text = H5Tcopy(H5T_C_S1);
      H5Tset_size(text, std::strlen(classes.at(pick)));
      add("MATLAB_class", text, classes.at(pick));
      H5Tclose(text);
    }
    for (const char* name : {"MATLAB_sparse", "MATLAB_empty", "MATLAB_object_decode"}) {
      if (choose(4) == 3) {
        const std::uint64_t count = choose(8) - 1;
        add(name, H5T_NATIVE_UINT64, &count);
      }
    }
    H5Sclose(scalar);
  }

  hid_t file_;
  std::string_view choices_;
  std::vector<const char*> written_;
};

}  // namespace

void build_mat73(const std::string& path, std::string_view choices) {
  const hid_t creation = H5Pcreate(H5P_FILE_CREATE);
  H5Pset_userblock(creation, 512);
  const hid_t file = H5Fcreate(path.c_str(), H5F_ACC_TRUNC, creation, H5P_DEFAULT);
  Mat73Builder(file, choices).add_variables();
  H5Fclose(file);
  H5Pclose(creation);
  std::string header = "MATLAB 7.3 MAT-file";
  header.resize(124, ' ');
  std::fstream(path, std::ios::in | std::ios::out | std::ios::binary)
      << header << std::string_view("\0\2IM", 4);
}

}  // namespace gramsmith::test
