#include <algorithm>

#include <boost/algorithm/string/join.hpp>

#include <gramsmith/experiments/files/delimited/column_names.hpp>
#include <gramsmith/experiments/files/delimited/roles.hpp>
#include <gramsmith/experiments/files/io/numbers.hpp>

namespace gramsmith::detail {
namespace {

constexpr std::size_t max_left_out_notes = 5;

std::string listed(Texts names) {
  if (names.size() > 12) {
    names.erase(names.begin() + 6, names.end() - 6);
    names.insert(names.begin() + 6, "...");
  }
  return boost::algorithm::join(names, ", ");
}

}  // namespace

Columns::Columns(Texts header, std::size_t width, const ReadOptions& options)
    : header_(std::move(header)), roles_(width, Role::open) {
  const auto take = [&](const std::optional<std::string>& name, const OptionName& flag, Role role) {
    if (!name || (*name == "none" && role != Role::label)) {
      return;
    }
    const std::size_t column = find(*name, flag);
    if (roles_[column] != Role::open) {
      reject(describe(column), " is named by ", flag, " and by another option");
    }
    assign(column, role);
  };
  for (const std::size_t column : find_all(options.drop, {"drop"})) {
    assign(column, Role::left_out);
  }
  if (const std::string name = options.label_column.value_or("");
      !options.among_views || header_.empty() || !has_letter(name) || search(name)) {
    take(options.label_column, {"label-column"}, Role::label);
  }
  take(options.id_column, {"id-column"}, Role::id);
  take(options.weight_column, {"weight-column"}, Role::weight);
  for (const std::size_t column : find_all(options.feature_columns, {"feature-columns"})) {
    if (roles_[column] == Role::open) {
      assign(column, Role::feature);
    }
  }
}

std::optional<std::size_t> Columns::search(const std::string& name) const {
  auto found = std::ranges::find(header_, name);
  if (found == header_.end() && name == "last") {
    return width() - 1;
  }
  if (found == header_.end() && has_letter(name)) {
    found = std::ranges::find(header_, plain_name(name), plain_name);
  }
  if (found == header_.end()) {
    const std::uint64_t number = parse_count(name).value_or(0);
    return number >= 1 && number <= width() ? std::optional<std::size_t>(number - 1) : std::nullopt;
  }
  if (std::ranges::count(header_, *found) > 1) {
    reject("has several columns named '", name, "'; pick one by its number, from 1");
  }
  return static_cast<std::size_t>(found - header_.begin());
}

std::size_t Columns::find(const std::string& name, const OptionName& flag) const {
  if (const auto column = search(name)) {
    return *column;
  }
  if (std::ranges::all_of(header_, &std::string::empty)) {
    reject("has no header, so ", flag, " can only be 'last' or a number from 1 to ", width());
  }
  reject("has no column '", name, "'; its columns are ", listed(header_));
}

std::vector<std::size_t> Columns::find_all(const Texts& names, const OptionName& flag) const {
  std::vector<std::size_t> columns;
  for (const std::string& name : names) {
    const std::size_t dash = name.find('-');
    const bool is_range = dash != std::string::npos && std::ranges::count(header_, name) == 0;
    const auto first = is_range ? search(name.substr(0, dash)) : std::nullopt;
    const auto last = is_range ? search(name.substr(dash + 1)) : std::nullopt;
    if (!first || !last || *first > *last) {
      columns.push_back(find(name, flag));
      continue;
    }
    for (std::size_t column = *first; column <= *last; ++column) {
      columns.push_back(column);
    }
  }
  return columns;
}

std::string_view Columns::name(std::size_t column) const {
  return header_.empty() ? std::string_view() : header_[column];
}

std::optional<std::size_t> Columns::with(Role role) const {
  const auto found = std::ranges::find(roles_, role);
  return found == roles_.end() ? std::nullopt : std::optional<std::size_t>(found - roles_.begin());
}

std::vector<std::size_t> Columns::all_with(Role role) const {
  std::vector<std::size_t> columns;
  for (std::size_t column = 0; column < width(); ++column) {
    if (roles_[column] == role) {
      columns.push_back(column);
    }
  }
  return columns;
}

std::string Columns::describe(std::size_t column) const {
  return concat("column ", column + 1, name(column).empty() ? "" : concat(" (", name(column), ')'));
}

std::string Columns::flag_value(std::size_t column) const {
  // Only a name that needs no quotes in a shell is worth suggesting.
  const bool simple = has_letter(name(column)) && std::ranges::all_of(name(column), [](char c) {
                        return std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '_';
                      });
  return simple ? std::string(name(column)) : std::to_string(column + 1);
}

void Columns::assign(std::size_t column, Role role) {
  roles_[column] = role;
  if (role == Role::feature) {
    features_.push_back(column);
  }
}

void Columns::leave_out(std::size_t column, std::string_view why, Role role) {
  assign(column, role);
  if (left_out_count_++ < max_left_out_notes) {
    left_out_notes_.push_back(concat(describe(column), ' ', why, " and was left out"));
  }
}

void Columns::announce(Dataset& data) const {
  data.set_aside = set_aside_;
  for (const auto& [role, does] : {std::pair(Role::id, " names the rows"),
                                   std::pair(Role::label, " holds the true classes")}) {
    if (const auto column = with(role)) {
      data.notes.push_back(describe(*column) + does);
    }
  }
  data.notes.insert(data.notes.end(), left_out_notes_.begin(), left_out_notes_.end());
  if (left_out_count_ > max_left_out_notes) {
    data.notes.push_back(concat("so were ", left_out_count_ - max_left_out_notes, " more columns"));
  }
  if (std::ranges::any_of(features_, [&](std::size_t column) { return !name(column).empty(); })) {
    for (const std::size_t column : features_) {
      data.column_names.emplace_back(name(column));
    }
  }
  for (std::size_t column = 0; column < header_.size(); ++column) {
    if ((roles_[column] == Role::left_out || roles_[column] == Role::text) &&
        sign_of_id(header_[column]) == Sign::strong) {
      data.other_ids.push_back(header_[column]);
    }
  }
}

}  // namespace gramsmith::detail
