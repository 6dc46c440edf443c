#include <algorithm>

#include <gramsmith/experiments/files/binary/hdf5_node.hpp>
#include <gramsmith/experiments/files/io/storage.hpp>

namespace gramsmith::detail {

Hdf5Node::Handle::~Handle() {
  if (id_ >= 0) {
    H5Idec_ref(id_);
  }
}

hid_t Hdf5Node::open_root(const Path& path) {
  // HDF5 would print its own trace of each failure.
  H5Eset_auto2(H5E_DEFAULT, nullptr, nullptr);
  const Handle file(H5Fopen(path.c_str(), H5F_ACC_RDONLY, H5P_DEFAULT));
  return H5Gopen2(file.get(), "/", H5P_DEFAULT);
}

Hdf5Node::Hdf5Node(const Path& path) : id_(open_root(path)) {
  if (!exists()) {
    reject("is cut short or damaged, or another program is writing it: HDF5 cannot open it");
  }
}

bool Hdf5Node::is_dataset() const { return exists() && H5Iget_type(id_.get()) == H5I_DATASET; }

Texts Hdf5Node::member_names() const {
  Texts names;
  const auto add = [](hid_t /*group*/, const char* name, const H5L_info_t* /*link*/, void* list) {
    static_cast<Texts*>(list)->emplace_back(name);
    return herr_t{0};
  };
  if (H5Literate(id_.get(), H5_INDEX_NAME, H5_ITER_INC, nullptr, add, &names) < 0) {
    reject("is damaged: its variables cannot be listed");
  }
  return names;
}

Hdf5Node Hdf5Node::member(const std::string& name) const {
  H5L_info_t link{};
  const bool is_here = name.find('/') == std::string::npos &&
                       H5Lget_info(id_.get(), name.c_str(), &link, H5P_DEFAULT) >= 0 &&
                       link.type == H5L_TYPE_HARD;
  return Hdf5Node(is_here ? H5Oopen(id_.get(), name.c_str(), H5P_DEFAULT) : hid_t{-1});
}

Hdf5Node Hdf5Node::follow(hobj_ref_t reference) const {
  return Hdf5Node(H5Rdereference2(id_.get(), H5P_DEFAULT, H5R_OBJECT, &reference));
}

Hdf5Node::Handle Hdf5Node::single_attribute(const char* name) const {
  const Handle attribute(H5Aexists(id_.get(), name) > 0 ? H5Aopen(id_.get(), name, H5P_DEFAULT)
                                                        : -1);
  if (attribute.get() < 0 ||
      H5Sget_simple_extent_npoints(Handle(H5Aget_space(attribute.get())).get()) != 1) {
    return Handle(-1);
  }
  H5Iinc_ref(attribute.get());
  return Handle(attribute.get());
}

std::string Hdf5Node::text_attribute(const char* name) const {
  const Handle attribute = single_attribute(name);
  const Handle type(attribute.get() < 0 ? -1 : H5Aget_type(attribute.get()));
  if (type.get() < 0 || H5Tget_class(type.get()) != H5T_STRING) {
    return "";
  }
  if (H5Tis_variable_str(type.get()) > 0) {
    char* held = nullptr;
    const bool is_read = H5Aread(attribute.get(), type.get(), static_cast<void*>(&held)) >= 0;
    std::string text = is_read && held != nullptr ? held : "";
    H5free_memory(held);
    return text;
  }
  // Read in its own type, so that a name that fills it keeps its last letter.
  std::string text(H5Tget_size(type.get()), '\0');
  H5Aread(attribute.get(), type.get(), text.data());
  return text.substr(0, text.find('\0'));
}

std::optional<std::uint64_t> Hdf5Node::count_attribute(const char* name) const {
  const Handle attribute = single_attribute(name);
  std::uint64_t count = 0;
  if (attribute.get() < 0 || H5Aread(attribute.get(), H5T_NATIVE_UINT64, &count) < 0) {
    return std::nullopt;
  }
  return count;
}

std::vector<std::size_t> Hdf5Node::sizes() const {
  const Handle space(H5Dget_space(id_.get()));
  std::vector<hsize_t> sizes(std::max(H5Sget_simple_extent_ndims(space.get()), 0));
  H5Sget_simple_extent_dims(space.get(), sizes.data(), nullptr);
  return {sizes.begin(), sizes.end()};
}

H5T_class_t Hdf5Node::value_class() const {
  return H5Tget_class(Handle(H5Dget_type(id_.get())).get());
}

std::size_t Hdf5Node::value_bytes() const {
  return H5Tget_size(Handle(H5Dget_type(id_.get())).get());
}

std::size_t Hdf5Node::storable_count() const {
  if (!is_dataset()) {
    return 0;
  }
  std::size_t count = 1;
  for (const std::size_t size : sizes()) {
    if (size == 0) {
      return 0;
    }
    require_storable(size, count);
    count *= size;
  }
  return count;
}

void Hdf5Node::read(hid_t type, void* values) const {
  const Handle layout(H5Dget_create_plist(id_.get()));
  if (H5Pget_external_count(layout.get()) != 0 || H5Pget_layout(layout.get()) == H5D_VIRTUAL) {
    reject("keeps a variable's values in another file, which no MAT file does");
  }
  if (H5Dread(id_.get(), type, H5S_ALL, H5S_ALL, H5P_DEFAULT, values) < 0) {
    reject("is damaged: the values of a variable cannot be read");
  }
}

}  // namespace gramsmith::detail
