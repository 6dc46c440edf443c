#include <algorithm>
#include <cmath>
#include <numeric>

#include <gramsmith/experiments/files/io/numbers.hpp>
#include <gramsmith/experiments/files/io/spelling.hpp>
#include <gramsmith/experiments/files/text/edge_graph.hpp>
#include <gramsmith/framework/linalg/indices.hpp>
#include <gramsmith/learners/affinities/neighbor_list.hpp>

namespace gramsmith::detail {

arma::uword EdgeGraph::node(const std::string& name) {
  const auto [entry, is_new] = nodes_.try_emplace(name, nodes_.size());
  if (is_new) {
    require_label_count(nodes_.size());
    names_.push_back(name);
  }
  return entry->second;
}

void EdgeGraph::add(arma::uword source, arma::uword target, double weight) {
  if (distances_ && weight == 0.0) {
    if (source == target) {
      return;
    }
    weight = stored_zero;
  }
  edges_.add(source, target, weight);
  if (distances_) {
    repeats_.add(source, target, 1.0);
  }
  listed_ += weight != 0.0 ? 1 : 0;
}

Dataset EdgeGraph::finish(Texts notes) {
  const std::size_t size = names_.size();
  Dataset data{.row_names = std::move(names_),
               .notes = std::move(notes),
               .kind = distances_ ? DataKind::distance : DataKind::edges};
  arma::sp_mat forth = edges_.finish(size, size);
  if (distances_) {
    forth %= repeats_.finish(size, size).transform([](double count) { return 1.0 / count; });
  }
  const arma::sp_mat back = forth.t();
  SparseEntries both;
  std::size_t one_way = 0;
  std::size_t two_way = 0;
  std::size_t unequal = 0;
  for (auto edge = forth.cbegin(); edge != forth.cend(); ++edge) {
    const double reverse = back(edge.row(), edge.col());
    both.add(edge.row(), edge.col(), reverse == 0.0 ? *edge : std::midpoint(*edge, reverse));
    if (reverse == 0.0) {
      both.add(edge.col(), edge.row(), *edge);
      ++one_way;
    } else if (edge.row() < edge.col()) {
      ++two_way;
      unequal += reverse != *edge ? 1 : 0;
    }
  }
  if (const auto pair = spelt_alike(data.row_names)) {
    data.notes.push_back(*pair + " count as different nodes");
  }
  if (listed_ > forth.n_nonzero) {
    data.notes.push_back(concat(listed_ - forth.n_nonzero, " of the rows repeat an edge, ",
                                distances_ ? "which has the mean" : "and add to its weight"));
  }
  if ((one_way > 0 && two_way > 0) || unequal > 0) {
    data.notes.push_back(concat("directions were dropped: the ", one_way,
                                " pairs listed one way keep their weight, and the ", two_way,
                                " listed both ways have the mean"));
  }
  data.sparse_values = both.finish(size, size);
  return data;
}

void sort_numbered_nodes(Dataset& data, std::size_t prefix) {
  std::vector<std::pair<std::string_view, double>> keys;
  for (const std::string_view name : data.row_names) {
    keys.emplace_back(name.substr(0, prefix), parse_number(name.substr(prefix)).value_or(NAN));
    if (!std::isfinite(keys.back().second)) {
      return;
    }
  }
  arma::uvec order = indices_below(keys.size());
  std::ranges::stable_sort(order, {}, [&](arma::uword node) { return keys[node]; });
  Texts sorted;
  for (const arma::uword node : order) {
    sorted.push_back(data.row_names[node]);
  }
  const arma::sp_mat permutation = identity_columns(order, order.n_elem);
  data.sparse_values = permutation.t() * data.sparse_values * permutation;
  data.row_names = std::move(sorted);
}

}  // namespace gramsmith::detail
