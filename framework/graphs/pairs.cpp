#include <gramsmith/framework/base/errors.hpp>
#include <gramsmith/framework/graphs/pairs.hpp>
#include <gramsmith/framework/linalg/matrix_checks.hpp>

namespace gramsmith::detail {
namespace {

std::vector<Entry> entries_at(const std::vector<Pair>& pairs, double value) {
  std::vector<Entry> entries;
  entries.reserve(pairs.size());
  for (const auto& [row, column] : pairs) {
    entries.push_back({row, column, value});
  }
  return entries;
}

}  // namespace

PairTable::PairTable(const std::vector<Entry>& entries, std::string_view owner) {
  const std::string each_value = concat("each value of ", owner);
  for (const Entry& entry : entries) {
    const auto [column, row] = std::minmax(entry.row, entry.column);
    if (row >= max_sparse_points) {
      reject(owner, " names point ", row, ", beyond the limit of ", max_sparse_points, " points");
    }
    rows_.resize(std::max<std::size_t>(rows_.size(), row + 1));
    rows_[row].push_back({row, column, checked_finite(entry.value, each_value)});
  }
  for (std::vector<Entry>& row : rows_) {
    std::ranges::sort(row, {}, &Entry::column);
    const auto clash = std::ranges::adjacent_find(row, [](const Entry& one, const Entry& next) {
      return one.column == next.column && one.value != next.value;
    });
    if (clash != row.end()) {
      reject(owner, " gives the pair of points ", clash->column, " and ", clash->row,
             " two values, ", clash->value, " and ", std::next(clash)->value);
    }
  }
}

PairTable::PairTable(const std::vector<Pair>& pairs, double value, std::string_view owner)
    : PairTable(entries_at(pairs, value), owner) {}

std::vector<Pair> PairTable::pairs() const {
  std::vector<Pair> all;
  for (const std::vector<Entry>& row : rows_) {
    for (const Entry& entry : row) {
      all.emplace_back(entry.row, entry.column);
    }
  }
  return all;
}

void PairTable::check(arma::uword points, std::string_view owner) const {
  if (rows_.size() > points) {
    reject(owner, " names point ", rows_.size() - 1, ", but the input's points are 0 to ",
           points - 1);
  }
}

KnownPairs distinct_pairs(KnownPairs pairs, arma::uword points) {
  for (std::vector<Pair>* list : {&pairs.same, &pairs.different}) {
    for (auto& [one, other] : *list) {
      if (one > other) {
        std::swap(one, other);
      }
      if (other >= points) {
        reject("a pair names the point ", other, ", but there are ", points, ", counted from 0");
      }
    }
    std::erase_if(*list, [](const Pair& pair) { return pair.first == pair.second; });
    std::ranges::sort(*list);
    list->erase(std::ranges::unique(*list).begin(), list->end());
  }
  return pairs;
}

}  // namespace gramsmith::detail
