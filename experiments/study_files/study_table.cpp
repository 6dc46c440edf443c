#include <boost/algorithm/string/join.hpp>

#include <gramsmith/experiments/files/io/numbers.hpp>
#include <gramsmith/experiments/study_files/study_table.hpp>

namespace gramsmith::detail {

StudyTable::StudyTable(const toml::table& table, std::string file)
    : file_(std::move(file)), node_(&table) {
  for (const auto& [spelt, value] : table) {
    const std::string key = canonical(std::string(spelt.str()));
    if (find(key) != nullptr) {
      refuse(key, excerpt(key), " is given twice");
    }
    entries_.push_back({key, &value});
  }
  std::ranges::sort(entries_, [](const Entry& a, const Entry& b) {
    return a.value->source().begin < b.value->source().begin;
  });
}

std::string StudyTable::canonical(const std::string& key) {
  std::string spelt = lower_case(key);
  std::ranges::replace(spelt, '_', '-');
  return spelt;
}

const toml::node* StudyTable::find(std::string_view key) const {
  const auto found = std::ranges::find(entries_, key, &Entry::key);
  return found == entries_.end() ? nullptr : found->value;
}

std::string StudyTable::place(std::string_view key) const {
  const toml::node* value = find(key);
  return concat(file_, ", line ", (value != nullptr ? value : node_)->source().begin.line, ": ");
}

void StudyTable::allow_only(const Texts& keys, std::string_view where) const {
  for (const Entry& entry : entries_) {
    if (std::ranges::count(keys, entry.key) == 0) {
      refuse(entry.key, "unknown key ", excerpt(entry.key), ' ', where, "; the valid keys are ",
             boost::algorithm::join(keys, ", "));
    }
  }
}

std::optional<std::string> StudyTable::text(std::string_view key) const {
  const toml::node* value = find(key);
  if (value != nullptr && value->value_or(std::string_view()).empty()) {
    refuse(key, key, " must be one text in quotes, and not empty");
  }
  return value == nullptr ? std::nullopt : value->value<std::string>();
}

std::optional<std::uint64_t> StudyTable::count(std::string_view key, std::uint64_t least) const {
  const toml::node* value = find(key);
  if (value == nullptr) {
    return std::nullopt;
  }
  if (!value->is_integer() || std::cmp_less(value->value_or(std::int64_t{0}), least)) {
    refuse(key, key, " must be a whole number of ", least, " or more");
  }
  return value->value_or(std::int64_t{0});
}

bool StudyTable::flag(std::string_view key) const {
  const toml::node* value = find(key);
  if (value != nullptr && !value->is_boolean()) {
    refuse(key, key, " must be true or false");
  }
  return value != nullptr && value->value_or(false);
}

std::vector<const toml::node*> StudyTable::values(std::string_view key) const {
  const toml::node* value = find(key);
  if (value == nullptr || !value->is_array()) {
    return value == nullptr ? std::vector<const toml::node*>() : std::vector{value};
  }
  std::vector<const toml::node*> all;
  for (const toml::node& item : *value->as_array()) {
    all.push_back(&item);
  }
  if (all.empty()) {
    refuse(key, key, " is an empty list");
  }
  return all;
}

Texts StudyTable::texts(std::string_view key) const {
  Texts all;
  for (const toml::node* value : values(key)) {
    if (!value->is_string()) {
      refuse(key, key, " must be a text in quotes, or a list of them");
    }
    all.push_back(value->value_or(std::string()));
  }
  return all;
}

Texts StudyTable::spellings(std::string_view key) const {
  Texts all;
  for (const toml::node* value : values(key)) {
    all.push_back(spelling(key, *value));
  }
  return all;
}

std::vector<double> StudyTable::numbers(std::string_view key) const {
  std::vector<double> all;
  for (const toml::node* value : values(key)) {
    if (!value->is_number()) {
      refuse(key, key, " must be a number, or a list of them");
    }
    all.push_back(value->value_or(0.0));
  }
  return all;
}

std::string StudyTable::spelling(std::string_view key, const toml::node& value) const {
  if (value.is_boolean()) {
    return value.value_or(false) ? "true" : "false";
  }
  if (value.is_integer()) {
    return concat(value.value_or(std::int64_t{0}));
  }
  if (value.is_floating_point()) {
    return format_number(value.value_or(0.0));
  }
  if (value.value_or(std::string_view()).empty()) {
    refuse(key, key, " must be a number, true, false or a text that is not empty");
  }
  return value.value_or(std::string());
}

std::vector<StudyTable> StudyTable::tables(std::string_view key,
                                           const std::string& main_key) const {
  std::vector<StudyTable> all;
  for (const toml::node* value : values(key)) {
    if (value->is_table()) {
      all.emplace_back(*value->as_table(), file_);
    } else if (value->is_string()) {
      all.push_back(StudyTable(file_, *value));
      all.back().entries_.push_back({main_key, value});
    } else {
      refuse(key, key, " must be tables, each under [[", key, "]], or a list of names");
    }
  }
  return all;
}

}  // namespace gramsmith::detail
