#include <algorithm>
#include <functional>
#include <queue>

#include <gramsmith/framework/base/vectorized.hpp>
#include <gramsmith/learners/neighbors/key_search.hpp>

namespace gramsmith::detail {
namespace {

/// Keys are skipped in groups of this many, by the least of each group.
constexpr arma::uword keys_in_group = 16;

/// Group g holds the keys g, g + `groups` and so on, so that no vector register need be reduced.
GRAMSMITH_VECTORIZED void lower_floors(const double* keys, const double* errors, arma::uword count,
                                       double* floors) {
  for (arma::uword group = 0; group < count; ++group) {
    const double least = keys[group] - errors[group];
    floors[group] = least < floors[group] ? least : floors[group];
  }
}

}  // namespace

KeySearch::KeySearch(const arma::vec& errors)
    : errors_(errors), floors_((errors.n_elem / keys_in_group) + 1) {}

template <class Visit>
void KeySearch::visit_within(const arma::vec& keys, const double& limit, const Visit& visit) const {
  for (arma::uword group = 0; group < floors_.n_elem; ++group) {
    for (arma::uword i = group; i < keys.n_elem && floors_[group] <= limit; i += floors_.n_elem) {
      if (keys[i] - errors_[i] <= limit) {
        visit(i);
      }
    }
  }
}

Candidates KeySearch::candidates(PointId point, const arma::vec& keys, arma::uword count) {
  floors_.fill(arma::datum::inf);
  for (arma::uword first = 0; first < keys.n_elem; first += floors_.n_elem) {
    lower_floors(&keys[first], &errors_[first], std::min(floors_.n_elem, keys.n_elem - first),
                 floors_.memptr());
  }
  std::priority_queue least(std::less<>{}, std::vector(count, arma::datum::inf));
  double least_distinct = arma::datum::inf;
  double limit = arma::datum::inf;
  visit_within(keys, limit, [&](arma::uword i) {
    const double most = keys[i] + errors_[i];
    if (most < least.top()) {
      least.pop();
      least.push(most);
    }
    if (keys[i] - errors_[i] > errors_[point]) {
      least_distinct = std::min(least_distinct, most);
    }
    limit = std::max(least.top(), least_distinct);
  });
  Candidates found;
  visit_within(keys, ((1 + 1e-9) * (limit + errors_[point])) + errors_[point],
               [&](arma::uword i) { found.push_back(static_cast<PointId>(i)); });
  return found;
}

}  // namespace gramsmith::detail
