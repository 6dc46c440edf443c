#include <algorithm>
#include <array>
#include <cctype>
#include <initializer_list>
#include <tuple>

#include <boost/algorithm/string/join.hpp>

#include <gramsmith/experiments/files/delimited/column_names.hpp>

namespace gramsmith::detail {
namespace {

using Words = std::initializer_list<std::string_view>;

bool is_among(std::string_view word, Words words) { return std::ranges::count(words, word) > 0; }

bool any_among(const Texts& texts, Words words) {
  return std::ranges::any_of(texts, [&](const std::string& text) { return is_among(text, words); });
}

/// "patient" and "id" for "patient_id" and "PatientID". There is at least one.
Texts words_of(std::string_view name) {
  Texts words(1);
  unsigned char before = 0;
  for (const unsigned char c : name) {
    const bool in_word = std::isalnum(c) != 0 || c >= 0x80;
    if ((!in_word || (std::isupper(c) != 0 && std::islower(before) != 0)) &&
        !words.back().empty()) {
      words.emplace_back();
    }
    words.back().append(in_word ? 1 : 0, static_cast<char>(std::tolower(c)));
    before = c;
  }
  words.resize(words.size() - (words.size() > 1 && words.back().empty() ? 1 : 0));
  return words;
}

/// What the rows of a table often are.
bool names_a_unit(std::string_view word) {
  return is_among(word, {"sample",  "patient",  "subject", "participant", "respondent", "person",
                         "user",    "customer", "client",  "student",     "employee",   "case",
                         "record",  "row",      "obs",     "observation", "instance",   "item",
                         "product", "serial",   "node",    "edge",        "doc"});
}

std::optional<std::size_t> place_of(const Texts& names, std::string_view name) {
  const auto found = std::ranges::find(names, name);
  return found == names.end() ? std::nullopt : std::optional<std::size_t>(found - names.begin());
}

Texts plain_names(const Texts& header) {
  Texts names(header.size());
  std::ranges::transform(header, names.begin(), plain_name);
  return names;
}

/// As "gene1" and "gene2", or "protein_a" and "protein_b".
bool are_twins(const std::string& first, const std::string& second) {
  return first.size() > 2 && first.size() == second.size() &&
         second.starts_with(first.substr(0, first.size() - 1)) &&
         is_among(std::string{first.back(), second.back()}, {"12", "ab"});
}

struct EndNames {
  std::string_view source;
  std::string_view target;
  Sign sign = Sign::strong;
};

constexpr auto end_names = std::to_array<EndNames>({{"source", "target"},
                                                    {"source", "destination"},
                                                    {"from", "to"},
                                                    {"src", "dst"},
                                                    {"fromnodeid", "tonodeid"},
                                                    {"node1", "node2"},
                                                    {"id1", "id2"},
                                                    {"origin", "destination", Sign::weak},
                                                    {"u", "v", Sign::weak},
                                                    {"i", "j", Sign::weak},
                                                    {"row", "col", Sign::weak},
                                                    {"row", "column", Sign::weak}});

}  // namespace

std::string plain_name(std::string_view name) { return boost::algorithm::join(words_of(name), ""); }

Sign sign_of_id(std::string_view name) {
  const Texts words = words_of(name);
  const std::string plain = plain_name(name);
  if (is_among(words.front(), {"has", "is", "with", "valid"})) {
    return Sign::none;
  }
  if (any_among({words.front(), words.back()}, {"id", "uuid", "guid", "identifier"}) ||
      (plain.ends_with("id") && names_a_unit(plain.substr(0, plain.size() - 2)))) {
    return Sign::strong;
  }
  const bool numbers_units =
      names_a_unit(words.front()) &&
      (words.size() == 1 ||
       is_among(words.back(), {"no", "nr", "num", "number", "index", "idx", "code", "key"}));
  return numbers_units || plain.starts_with("unnamed") || name == "#" || name == "...1" ||
                 is_among(plain, {"no", "nr", "n°", "nº", "№", "index", "idx", "key", "ids", "sno",
                                  "srno", "slno", "rownames", "rowname", "rownum", "level0"})
             ? Sign::weak
             : Sign::none;
}

Sign sign_of_date(std::string_view name) {
  if (is_among(plain_name(name), {"date", "timestamp", "datetime"})) {
    return Sign::strong;
  }
  return any_among(words_of(name), {"date", "timestamp", "datetime", "time", "ts", "t", "day", "at",
                                    "epoch", "unixtime", "created", "updated"})
             ? Sign::weak
             : Sign::none;
}

Sign sign_of_distance(std::string_view name) {
  const Texts words = words_of(name);
  if (any_among(words, {"inverse", "inv", "weight", "similarity"})) {
    return Sign::none;
  }
  if (any_among(words, {"distance", "distances", "dist", "dissimilarity", "km", "miles"})) {
    return Sign::strong;
  }
  return any_among(words, {"length", "cost", "time", "duration", "minutes", "seconds", "hours",
                           "latency", "delay", "year"})
             ? Sign::weak
             : Sign::none;
}

bool names_an_index(std::string_view name) {
  return name.empty() || name == "#" || is_among(plain_name(name), {"index", "unnamed0"});
}

bool names_classes(std::string_view name) {
  return is_among(plain_name(name), {"class", "label", "target"});
}

bool names_labels(std::string_view name) {
  return names_classes(name) ||
         is_among(plain_name(name),
                  {"cluster", "labels", "classes", "species", "category", "group", "type"});
}

std::optional<std::size_t> named_weight(const Texts& header) {
  const Texts names = plain_names(header);
  for (const std::string_view name :
       {"weight", "weights", "combinedscore", "similarity", "value"}) {
    if (const auto column = place_of(names, name)) {
      return column;
    }
  }
  return place_of(names, "distance");
}

std::optional<NamedEnds> named_ends(const Texts& header) {
  const Texts names = plain_names(header);
  for (const EndNames& ends : end_names) {
    const auto source = place_of(names, ends.source);
    if (const auto target = place_of(names, ends.target); source && target) {
      return NamedEnds{*source, *target, ends.sign};
    }
  }
  const std::size_t first = !header.empty() && names_an_index(header.front()) ? 1 : 0;
  if (first + 1 < names.size() && are_twins(names[first], names[first + 1])) {
    return NamedEnds{first, first + 1, Sign::weak};
  }
  return std::nullopt;
}

std::optional<LabelColumns> named_label_columns(const Texts& header) {
  // "id" itself comes before other names for one.
  const auto rank = [](const std::string& name) {
    return std::tuple(plain_name(name) == "id", sign_of_id(name), plain_name(name) == "name");
  };
  const auto id = std::ranges::max_element(header, {}, rank);
  auto label = std::ranges::find_if(header, [](const std::string& name) {
    return is_among(plain_name(name), {"label", "class", "cluster"});
  });
  label = label == header.end() ? std::ranges::find_if(header, names_labels) : label;
  if (label == header.end() || rank(*id) == rank("")) {
    return std::nullopt;
  }
  return LabelColumns{static_cast<std::size_t>(id - header.begin()),
                      static_cast<std::size_t>(label - header.begin())};
}

}  // namespace gramsmith::detail
