#include <unordered_map>
#include <utility>

#include <gramsmith/framework/base/errors.hpp>
#include <gramsmith/framework/graphs/labels.hpp>

namespace gramsmith {
namespace {

template <class Numbers>
std::vector<std::string> as_names(const Numbers& classes) {
  std::vector<std::string> names;
  names.reserve(classes.size());
  for (const auto number : classes) {
    names.push_back(std::cmp_less(number, 0) ? "?" : std::to_string(number));
  }
  return names;
}

}  // namespace

Labels::Labels(const std::vector<std::string>& names) {
  std::unordered_map<std::string, arma::uword> numbers;
  classes_.reserve(names.size());
  for (const std::string& name : names) {
    if (name == "?" || name == "NA") {
      classes_.emplace_back();
      continue;
    }
    const auto [entry, is_new] = numbers.try_emplace(name, names_.size());
    if (is_new) {
      names_.push_back(name);
    }
    classes_.emplace_back(entry->second);
  }
}

Labels::Labels(std::vector<std::optional<arma::uword>> classes, std::vector<std::string> names)
    : classes_(std::move(classes)), names_(std::move(names)) {
  for (const auto& number : classes_) {
    if (number && *number >= names_.size()) {
      detail::reject("class ", *number, " has no name among the ", names_.size(), " given");
    }
  }
}

Labels::Labels(const std::vector<int>& classes) : Labels(as_names(classes)) {}
Labels::Labels(const arma::ivec& classes) : Labels(as_names(classes)) {}
Labels::Labels(const arma::uvec& classes) : Labels(as_names(classes)) {}

}  // namespace gramsmith
