#include <algorithm>
#include <utility>

#include <gramsmith/experiments/trials/variations.hpp>
#include <gramsmith/framework/base/errors.hpp>

namespace gramsmith::detail {
namespace {

constexpr std::size_t most_variations = 1000;

}  // namespace

double VariationKind::in(const Variation& variation) const {
  const auto found = variation.find(std::string(key));
  return found == variation.end() ? neutral : found->second;
}

void check_variations(const Variations& variations) {
  std::size_t combinations = 1;
  for (const VariationKind& kind : variation_kinds) {
    const std::vector<double>& amounts = variations.*kind.amounts;
    combinations *= std::max<std::size_t>(amounts.size(), 1);
    if (combinations > most_variations) {
      reject("the variations make over ", most_variations, " combinations; split the study");
    }
    for (const double amount : amounts) {
      if (!kind.allows(amount)) {
        reject(kind.key, " must be ", kind.range, ", but is ", amount);
      }
      if (std::ranges::count(amounts, amount) > 1) {
        reject(kind.key, " lists ", amount, " twice");
      }
    }
  }
}

std::vector<Variation> grid_of(const Variations& variations) {
  std::vector<Variation> grid(1);
  for (const VariationKind& kind : variation_kinds) {
    const std::vector<double>& amounts = variations.*kind.amounts;
    if (amounts.empty() || amounts == std::vector{kind.neutral}) {
      continue;
    }
    for (const Variation& before : std::exchange(grid, {})) {
      for (const double amount : amounts) {
        grid.emplace_back(before).emplace(kind.key, amount);
      }
    }
  }
  return grid;
}

bool varies_data(const Variation& variation) {
  return std::ranges::any_of(variation_kinds, [&](const VariationKind& kind) {
    return kind.key != varied::wrong_labels.key && kind.changes(variation);
  });
}

}  // namespace gramsmith::detail
