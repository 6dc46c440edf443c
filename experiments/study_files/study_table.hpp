#pragma once

#include <optional>
#include <string>
#include <toml++/toml.h>
#include <vector>

#include <gramsmith/experiments/files/io/bytes.hpp>
#include <gramsmith/experiments/pipeline/message.hpp>

namespace gramsmith::detail {

/// A table of a study file, whose complaints name the file and the line. Keys ignore letter case,
/// and may have _ for -.
class StudyTable {
 public:
  struct Entry {
    std::string key;
    const toml::node* value;
  };

  StudyTable(const toml::table& table, std::string file);

  static std::string canonical(const std::string& key);

  /// In the order of the file.
  [[nodiscard]] const std::vector<Entry>& entries() const { return entries_; }
  [[nodiscard]] const toml::node* find(std::string_view key) const;

  /// "FILE:LINE: " of a key if it is there, and else of the table.
  [[nodiscard]] std::string place(std::string_view key = "") const;

  template <class... Parts>
  [[noreturn]] void refuse(std::string_view key, const Parts&... parts) const {
    reject(place(key), Message(parts...).spell(as_key));
  }

  void allow_only(const Texts& keys, std::string_view where) const;

  [[nodiscard]] std::optional<std::string> text(std::string_view key) const;
  [[nodiscard]] std::optional<std::uint64_t> count(std::string_view key, std::uint64_t least) const;
  [[nodiscard]] bool flag(std::string_view key) const;

  /// These take one value or a list.
  [[nodiscard]] std::vector<const toml::node*> values(std::string_view key) const;
  [[nodiscard]] Texts texts(std::string_view key) const;
  [[nodiscard]] Texts spellings(std::string_view key) const;
  [[nodiscard]] std::vector<double> numbers(std::string_view key) const;

  /// A number, a text or a truth value, as a flag would have it.
  [[nodiscard]] std::string spelling(std::string_view key, const toml::node& value) const;

  /// A bare text among them stands for a table with that as its `main_key`.
  [[nodiscard]] std::vector<StudyTable> tables(std::string_view key,
                                               const std::string& main_key) const;

 private:
  StudyTable(std::string file, const toml::node& node) : file_(std::move(file)), node_(&node) {}

  std::string file_;
  const toml::node* node_;
  std::vector<Entry> entries_;
};

}  // namespace gramsmith::detail
