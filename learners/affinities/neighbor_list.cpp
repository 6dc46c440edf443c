#include <algorithm>
#include <utility>
#include <vector>

#include <gramsmith/framework/graphs/components.hpp>
#include <gramsmith/framework/linalg/matrix_checks.hpp>
#include <gramsmith/learners/affinities/neighbor_list.hpp>

namespace gramsmith::detail {
namespace {

double true_distance(double stored) { return stored > stored_zero ? stored : 0.0; }

}  // namespace

arma::sp_mat listed_both_ways(arma::sp_mat list) {
  list.diag().zeros();
  const arma::sp_mat reversed = list.t();
  return list + (reversed - reversed % arma::spones(list));
}

arma::sp_mat checked_list(const arma::sp_mat& list) {
  require_square(list, "the distance matrix");
  require_nonnegative(list, "the distance matrix");
  arma::sp_mat symmetric = listed_both_ways(list);
  symmetrize(symmetric);
  return symmetric;
}

arma::vec listed_distances(const arma::sp_mat& list, arma::uword point) {
  arma::vec distances(list.n_rows, arma::fill::value(arma::datum::inf));
  distances[point] = 0.0;
  for (auto entry = list.begin_col(point); entry != list.end_col(point); ++entry) {
    distances[entry.row()] = true_distance(*entry);
  }
  return distances;
}

// A list may hold only some of a point's copies, so those of its copies count too.
Copies copies_in_list(const arma::sp_mat& list) {
  arma::sp_mat zeros = list;
  zeros.transform([](double stored) { return stored > stored_zero ? 0.0 : 1.0; });
  ComponentMap groups = connected_components(zeros);
  arma::uvec originals(groups.sizes.n_elem);
  for (arma::uword point = list.n_rows; point-- > 0;) {
    originals[groups.of_node[point]] = point;
  }
  return {std::move(originals), std::move(groups.of_node)};
}

arma::sp_mat list_without_copies(const arma::sp_mat& list, const Copies& copies) {
  if (copies.none()) {
    return list;
  }
  arma::umat places(2, list.n_nonzero);
  for (auto entry = list.begin(); entry != list.end(); ++entry) {
    places.col(entry.pos()) = arma::uvec2{copies.place[entry.row()], copies.place[entry.col()]};
  }
  const arma::uword n = copies.originals.n_elem;
  const arma::sp_mat counts(true, places, arma::ones(list.n_nonzero), n, n);
  arma::sp_mat means(true, places, arma::nonzeros(list), n, n);
  // `transform` visits the entries in the iterator's order.
  means.transform([count = counts.begin()](double sum) mutable { return sum / *count++; });
  means.diag().zeros();
  return means;
}

Neighborhoods neighbors_in_list(const arma::sp_mat& list, NeighborRanks ranks) {
  Neighborhoods found;
  std::vector<std::pair<arma::uword, double>> listed;
  for (arma::uword point = 0; point < list.n_cols; ++point) {
    listed.assign(1, {point, 0.0});
    for (auto entry = list.begin_col(point); entry != list.end_col(point); ++entry) {
      listed.emplace_back(entry.row(), true_distance(*entry));
    }
    std::ranges::sort(listed, {}, &std::pair<arma::uword, double>::second);
    const auto at_rank = [&](arma::uword rank) {
      return listed[std::min<std::size_t>(rank, listed.size() - 1)].second;
    };
    const auto copies = static_cast<arma::uword>(
        std::ranges::count(listed, 0.0, &std::pair<arma::uword, double>::second));
    found.scales.push_back(copies == listed.size() ? 1.0 : at_rank(std::max(ranks.scale, copies)));
    const double reach = tie_margin * at_rank(ranks.kept);
    std::ranges::sort(listed);
    for (const auto& [other, distance] : listed) {
      if (distance <= reach) {
        found.neighbors.push_back(other);
        found.distances.push_back(distance);
      }
    }
    found.starts.push_back(found.neighbors.size());
  }
  return found;
}

}  // namespace gramsmith::detail
