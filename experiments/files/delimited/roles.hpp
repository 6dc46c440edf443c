#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <gramsmith/experiments/files/delimited/column_facts.hpp>
#include <gramsmith/experiments/files/delimited/layout.hpp>
#include <gramsmith/experiments/files/io/read_options.hpp>
#include <gramsmith/experiments/pipeline/message.hpp>

// The step that gives every column a role, by the table in docs/files.md. The user's flags come
// first. Then a plain role is applied with a note, and one in doubt is an InputError.
namespace gramsmith::detail {

enum class Role : unsigned char {
  open,
  feature,
  id,
  label,
  source,
  target,
  weight,
  left_out,
  /// Left out for having no numbers, so that one further down is an error.
  text,
};

class Columns {
 public:
  /// With the roles that the options give. `header` is empty, or has `width` names.
  Columns(Texts header, std::size_t width, const ReadOptions& options);

  [[nodiscard]] std::size_t width() const { return roles_.size(); }
  [[nodiscard]] const Texts& header() const { return header_; }
  [[nodiscard]] std::string_view name(std::size_t column) const;
  [[nodiscard]] Role role(std::size_t column) const { return roles_[column]; }
  [[nodiscard]] std::optional<std::size_t> with(Role role) const;
  [[nodiscard]] std::vector<std::size_t> all_with(Role role) const;
  [[nodiscard]] std::vector<std::size_t> open() const { return all_with(Role::open); }
  /// In the order of the matrix.
  [[nodiscard]] const std::vector<std::size_t>& features() const { return features_; }

  /// "column 3 (colour)"
  [[nodiscard]] std::string describe(std::size_t column) const;
  /// What to write after a flag: its name, or its number.
  [[nodiscard]] std::string flag_value(std::size_t column) const;

  void assign(std::size_t column, Role role);
  /// `why` is like "holds dates".
  void leave_out(std::size_t column, std::string_view why, Role role = Role::left_out);

  /// Records that a guess kept a column of numbers out of the features.
  void set_aside(std::size_t column) { set_aside_.push_back(describe(column)); }

  /// Adds the notes on the roles, and the names of the features.
  void announce(Dataset& data) const;

 private:
  [[nodiscard]] std::optional<std::size_t> search(const std::string& name) const;
  [[nodiscard]] std::size_t find(const std::string& name, const OptionName& flag) const;
  [[nodiscard]] std::vector<std::size_t> find_all(const Texts& names, const OptionName& flag) const;

  Texts header_;
  std::vector<Role> roles_;
  std::vector<std::size_t> features_;
  Texts set_aside_;
  Texts left_out_notes_;
  std::size_t left_out_count_ = 0;
};

/// For a table of features, or a matrix with names.
Columns table_roles(const Layout& layout, const ReadOptions& options);

/// The same, for a format that declares what its columns hold.
void assign_table_roles(Columns& columns, std::span<const ColumnFacts> facts,
                        const ReadOptions& options);

/// Two ends, and a weight if a column could be one. Several that could are left open.
Columns pair_roles(const Layout& layout, const ReadOptions& options);

struct EdgeRoles {
  Columns columns;
  bool distances = false;
};

/// The same, with every doubt about the weight settled or refused.
EdgeRoles edge_roles(const Layout& layout, const ReadOptions& options);

/// Whether the options name an id, or columns to keep or to leave out.
bool picks_columns(const ReadOptions& options);

/// Applies the flags to a matrix whose columns have numbers and no names. True classes that its
/// file holds elsewhere stay.
void apply_roles(Dataset& data, ReadOptions options);

}  // namespace gramsmith::detail
