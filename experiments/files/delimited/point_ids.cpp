#include <cmath>

#include <gramsmith/experiments/files/delimited/point_ids.hpp>
#include <gramsmith/experiments/files/io/csv_output.hpp>
#include <gramsmith/experiments/files/io/numbers.hpp>
#include <gramsmith/experiments/files/io/spelling.hpp>

namespace gramsmith::detail {

PointIds::PointIds(arma::uword count, const Texts& names) : count_(count) {
  if (!names.empty() && names.size() != count) {
    reject("there are ", names.size(), " names for ", count, " points");
  }
  for (arma::uword point = 0; point < names.size(); ++point) {
    if (const auto [entry, is_new] = by_name_.try_emplace(names[point], point); !is_new) {
      entry->second.reset();
    }
    if (const auto number = shortest_spelling(names[point]); number && *number != names[point]) {
      if (const auto [entry, is_new] = by_number_.try_emplace(*number, point); !is_new) {
        entry->second.reset();
      }
    }
  }
  // As our own files spell them.
  for (const std::string& name : names) {
    if (looks_like_formula(name)) {
      by_name_.try_emplace('\'' + name, by_name_.at(name));
    }
  }
}

const PointIds::Points::value_type* PointIds::lookup(const std::string& cell) const {
  const auto in = [](const Points& points, const std::string& key) {
    const auto found = points.find(key);
    return found == points.end() ? nullptr : &*found;
  };
  const auto* entry = in(by_name_, cell);
  if (const auto number = entry == nullptr ? shortest_spelling(cell) : std::nullopt) {
    entry = in(by_name_, *number);
    entry = entry == nullptr ? in(by_number_, *number) : entry;
  }
  return entry;
}

bool PointIds::contains(const std::string& cell) const {
  if (named()) {
    return lookup(cell) != nullptr;
  }
  const double id = parse_cell(cell).value_or(-1.0);
  return id >= 0.0 && id < static_cast<double>(count_) && id == std::floor(id);
}

arma::uword PointIds::find(const std::string& cell, std::size_t line) const {
  if (!named()) {
    if (!contains(cell)) {
      reject("line ", line, ": ", excerpt(cell),
             " is no point of the input, whose ids run from 0 to ", count_ - 1);
    }
    return static_cast<arma::uword>(parse_cell(cell).value_or(0.0));
  }
  const auto* entry = lookup(cell);
  const std::optional<arma::uword> point = entry != nullptr ? entry->second : std::nullopt;
  if (!point) {
    reject("line ", line, ": ",
           contains(cell) ? "several rows of the input are" : "no row of the input is", " named ",
           excerpt(cell));
  }
  return *point;
}

}  // namespace gramsmith::detail
