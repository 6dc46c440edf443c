#pragma once

#include <cstdint>
#include <hdf5.h>
#include <optional>
#include <string>
#include <vector>

#include <boost/core/noncopyable.hpp>

#include <gramsmith/experiments/files/io/bytes.hpp>

namespace gramsmith::detail {

/// A group or a dataset of an HDF5 file. Nothing that it leads to lies in another file.
class Hdf5Node {
 public:
  /// The root group, which keeps the file open.
  explicit Hdf5Node(const Path& path);

  /// False for a member that is absent or cannot be opened.
  [[nodiscard]] bool exists() const { return id_.get() >= 0; }
  [[nodiscard]] bool is_dataset() const;

  [[nodiscard]] Texts member_names() const;
  [[nodiscard]] Hdf5Node member(const std::string& name) const;
  [[nodiscard]] Hdf5Node follow(hobj_ref_t reference) const;

  /// Empty if there is none.
  [[nodiscard]] std::string text_attribute(const char* name) const;
  [[nodiscard]] std::optional<std::uint64_t> count_attribute(const char* name) const;

  /// Of a dataset.
  [[nodiscard]] std::vector<std::size_t> sizes() const;
  [[nodiscard]] H5T_class_t value_class() const;
  [[nodiscard]] std::size_t value_bytes() const;

  /// All values in the file's order, converted to `type`. There are none if it does not exist.
  template <class Value>
  [[nodiscard]] std::vector<Value> values(hid_t type) const {
    std::vector<Value> all(storable_count());
    if (!all.empty()) {
      read(type, all.data());
    }
    return all;
  }

 private:
  /// Owns an identifier of any kind.
  class Handle : private boost::noncopyable {
   public:
    explicit Handle(hid_t id) : id_(id) {}
    ~Handle();

    [[nodiscard]] hid_t get() const { return id_; }

   private:
    hid_t id_;
  };

  explicit Hdf5Node(hid_t id) : id_(id) {}

  static hid_t open_root(const Path& path);

  /// Invalid unless it has exactly one value.
  [[nodiscard]] Handle single_attribute(const char* name) const;
  [[nodiscard]] std::size_t storable_count() const;
  void read(hid_t type, void* values) const;

  Handle id_;
};

}  // namespace gramsmith::detail
