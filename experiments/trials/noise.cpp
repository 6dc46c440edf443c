#include <cmath>
#include <numeric>
#include <set>
#include <span>

#include <gramsmith/experiments/trials/noise.hpp>
#include <gramsmith/framework/base/errors.hpp>
#include <gramsmith/framework/base/memory.hpp>

namespace gramsmith::detail {
namespace {

std::size_t share_of_count(double share, std::size_t count) {
  return static_cast<std::size_t>(std::llround(share * static_cast<double>(count)));
}

/// `count` more pairs of points below `points`, none of which is `taken`. The lesser comes first.
std::vector<Pair> new_pairs(std::string_view what, std::size_t count, arma::uword points,
                            std::set<Pair> taken, Dice& dice) {
  if (const std::size_t room = (points * (points - 1) / 2) - taken.size(); count > room) {
    reject(count, ' ', what, " are to be drawn, but only ", room, " pairs of points are free");
  }
  constexpr double bytes_per_pair = 128.0;
  require_bytes(bytes_per_pair * static_cast<double>(count), concat(count, ' ', what));
  std::vector<Pair> pairs;
  while (pairs.size() < count) {
    const arma::uword first = dice.below(points);
    const arma::uword second = dice.below(points);
    if (const Pair pair = std::minmax(first, second);
        first != second && taken.insert(pair).second) {
      pairs.push_back(pair);
    }
  }
  return pairs;
}

/// Empty cells stay empty. `zeros` are the column's entries beside these.
void add_noise_to_column(std::span<double> entries, arma::uword zeros, double amount, Dice& dice) {
  const arma::vec all(entries.data(), entries.size());
  const arma::vec filled = all(arma::find_finite(all));
  if (filled.is_empty()) {
    return;
  }
  const auto count = static_cast<double>(filled.n_elem + zeros);
  const double mean = arma::accu(filled) / count;
  const double squares =
      arma::accu(arma::square(filled - mean)) + (static_cast<double>(zeros) * mean * mean);
  const double deviation = amount * std::sqrt(squares / count);
  for (double& entry : entries) {
    entry += deviation * dice.normal();
  }
}

}  // namespace

void add_feature_noise(Dataset& features, double amount, Dice& dice) {
  if (!features.is_sparse()) {
    for (arma::uword column = 0; column < features.columns(); ++column) {
      add_noise_to_column({features.values.colptr(column), features.rows()}, 0, amount, dice);
    }
    return;
  }
  arma::sp_mat& matrix = features.sparse_values;
  matrix.sync();
  const arma::uvec starts(matrix.col_ptrs, matrix.n_cols + 1);
  arma::vec values(matrix.values, matrix.n_nonzero);
  for (arma::uword column = 0; column < matrix.n_cols; ++column) {
    const arma::uword stored = starts[column + 1] - starts[column];
    add_noise_to_column({values.memptr() + starts[column], stored}, matrix.n_rows - stored, amount,
                        dice);
  }
  matrix = arma::sp_mat(arma::uvec(matrix.row_indices, matrix.n_nonzero), starts, values,
                        matrix.n_rows, matrix.n_cols);
}

arma::sp_mat EdgeNoise::apply(const arma::sp_mat& graph) {
  const arma::sp_mat symmetric = (graph + graph.t()) / 2;
  std::vector<std::pair<Pair, double>> edges;
  std::set<Pair> taken;
  for (auto entry = symmetric.begin(); entry != symmetric.end(); ++entry) {
    if (entry.row() < entry.col()) {
      edges.emplace_back(Pair(entry.row(), entry.col()), *entry);
      if (added > 0.0) {
        taken.insert(edges.back().first);
      }
    }
  }
  const std::size_t before = edges.size();
  std::vector<std::pair<Pair, double>> fresh;
  for (const Pair& pair : new_pairs("new edges", share_of_count(added, before), graph.n_rows,
                                    std::move(taken), adding)) {
    fresh.emplace_back(pair, edges[weighing.below(before)].second);
  }
  dropping.shuffle(edges);
  edges.resize(before - share_of_count(dropped, before));
  edges.insert(edges.end(), fresh.begin(), fresh.end());

  arma::umat ends(2, edges.size());
  arma::vec weights(edges.size());
  for (arma::uword edge = 0; edge < weights.n_elem; ++edge) {
    std::tie(ends(0, edge), ends(1, edge)) = edges[edge].first;
    weights[edge] = edges[edge].second;
  }
  const arma::sp_mat upper(ends, weights, graph.n_rows, graph.n_rows);
  return upper + upper.t() + arma::diagmat(symmetric);
}

KnownPairs draw_pairs(const Labels& truth, std::size_t count, double wrong_share,
                      std::uint32_t seed) {
  std::vector<arma::uword> points(truth.size());
  std::iota(points.begin(), points.end(), 0);
  std::erase_if(points, [&](arma::uword point) { return !truth[point]; });
  Dice dice(seed, Drawn::pairs);
  const std::size_t wrong = share_of_count(wrong_share, count);
  KnownPairs known;
  for (const auto& [first, second] : new_pairs("known pairs", count, points.size(), {}, dice)) {
    const bool is_same = truth[points[first]] == truth[points[second]];
    const bool is_wrong = known.size() < wrong;
    (is_same != is_wrong ? known.same : known.different)
        .emplace_back(points[first], points[second]);
  }
  return known;
}

}  // namespace gramsmith::detail
