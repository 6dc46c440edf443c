#include <cmath>

#include <gramsmith/experiments/files/csv_output.hpp>
#include <gramsmith/experiments/files/numbers.hpp>
#include <gramsmith/experiments/files/point_ids.hpp>

namespace gramsmith::detail {

PointIds::PointIds(arma::uword count, const Texts& names) : count_(count) {
  if (!names.empty() && names.size() != count) {
    reject("there are ", names.size(), " names for ", count, " points");
  }
  for (arma::uword point = 0; point < names.size(); ++point) {
    if (const auto [entry, is_new] = by_name_.try_emplace(names[point], point); !is_new) {
      entry->second.reset();
    }
  }
  // As our own files spell them.
  for (const std::string& name : names) {
    if (looks_like_formula(name)) {
      by_name_.try_emplace('\'' + name, by_name_.at(name));
    }
  }
}

bool PointIds::contains(const std::string& cell) const {
  if (named()) {
    return by_name_.contains(cell);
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
  const std::optional<arma::uword> point = contains(cell) ? by_name_.at(cell) : std::nullopt;
  if (!point) {
    reject("line ", line, ": ",
           contains(cell) ? "several rows of the input are" : "no row of the input is", " named ",
           excerpt(cell));
  }
  return *point;
}

}  // namespace gramsmith::detail
