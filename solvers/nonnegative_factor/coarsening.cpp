#include <algorithm>
#include <numeric>
#include <ranges>
#include <utility>

#include <gramsmith/framework/base/long_step.hpp>
#include <gramsmith/framework/graphs/subgraphs.hpp>
#include <gramsmith/solvers/nonnegative_factor/coarsening.hpp>
#include <gramsmith/solvers/nonnegative_factor/sparse_rows.hpp>

namespace gramsmith::detail {
namespace {

using Nodes = std::vector<std::uint32_t>;

/// The share of the nodes that a level keeps. Small levels cost nothing, and their merges decide
/// the groups, so they take only the best.
constexpr double kept_while_large = 0.3;
constexpr double kept_while_small = 0.8;
constexpr std::size_t small_level_per_group = 16;
/// Whole components may take this share of the groups, however small they are.
constexpr double share_of_components = 0.25;

Nodes first_numbers(std::size_t count) {
  Nodes numbers(count);
  std::iota(numbers.begin(), numbers.end(), 0);
  return numbers;
}

/// The nodes of a level, in the order of their parents' `places`.
Nodes by_parent(const Nodes& parents, const Nodes& places) {
  std::vector<std::size_t> next(places.size() + 1);
  for (const std::uint32_t parent : parents) {
    ++next[places[parent] + 1];
  }
  std::partial_sum(next.begin(), next.end(), next.begin());
  Nodes sorted(parents.size());
  for (std::uint32_t node = 0; node < parents.size(); ++node) {
    sorted[next[places[parents[node]]]++] = node;
  }
  return sorted;
}

Nodes inverse_of(const Nodes& order) {
  Nodes places(order.size());
  for (std::uint32_t place = 0; place < order.size(); ++place) {
    places[order[place]] = place;
  }
  return places;
}

struct Link {
  float strength;
  std::uint32_t from;
  std::uint32_t to;
};

struct Level {
  /// Without loops.
  SparseRows<float> edges;
  /// The degrees of each node's members, added up. A loop would keep an outlier from merging.
  std::vector<float> volumes;

  /// Each node's best link, if it has any, from the strongest down.
  [[nodiscard]] std::vector<Link> best_links() const {
    std::vector<Link> links;
    for (std::uint32_t node = 0; node < edges.size(); ++node) {
      Link best{0.0F, node, node};
      for (std::size_t entry = edges.starts[node]; entry < edges.starts[node + 1]; ++entry) {
        const float strength = edges.values[entry] / volumes[edges.columns[entry]];
        best = strength > best.strength ? Link{strength, node, edges.columns[entry]} : best;
      }
      if (best.to != node) {
        links.push_back({best.strength / volumes[node], node, best.to});
      }
    }
    std::ranges::stable_sort(links, std::greater(), &Link::strength);
    return links;
  }

  [[nodiscard]] Level contracted(const Nodes& parents, std::size_t count, LongStep& step) const {
    Level coarse{{}, std::vector<float>(count)};
    coarse.edges.reserve(count, std::min(edges.columns.size(), count * count));
    std::vector<float> sums(count);
    Nodes reached(count + 1);
    const Nodes members = by_parent(parents, first_numbers(count));
    auto member = members.begin();
    for (std::uint32_t parent = 0; parent < count; ++parent) {
      std::size_t found = 0;
      for (; member != members.end() && parents[*member] == parent; ++member) {
        coarse.volumes[parent] += volumes[*member];
        for (std::size_t entry = edges.starts[*member]; entry < edges.starts[*member + 1];
             ++entry) {
          const std::uint32_t other = parents[edges.columns[entry]];
          reached[found] = other;
          found += sums[other] == 0.0F ? 1 : 0;
          sums[other] += edges.values[entry];
        }
      }
      for (const std::uint32_t other : reached | std::views::take(found)) {
        if (const float sum = std::exchange(sums[other], 0.0F); other != parent) {
          coarse.edges.add(other, sum);
        }
      }
      coarse.edges.end_row();
      step.advance();
    }
    return coarse;
  }
};

/// Its weights are relative to the largest, so that single precision holds them.
Level finest_level(const arma::sp_mat& graph, double weight, arma::vec& degrees, LongStep& step) {
  constexpr double faintest = 1e-20;
  const double largest = weight > 0.0 ? weight * graph.max() : weight * graph.min();
  const double scale = largest > 0.0 ? weight / largest : 0.0;
  Level level;
  level.edges.reserve(graph.n_cols, graph.n_nonzero);
  degrees.zeros(graph.n_cols);
  level.volumes.resize(graph.n_cols);
  for (arma::uword node = 0; node < graph.n_cols; ++node) {
    for (arma::uword entry = graph.col_ptrs[node]; entry < graph.col_ptrs[node + 1]; ++entry) {
      const double value = scale * graph.values[entry];
      degrees[node] += std::max(value, 0.0);
      if (value > faintest && graph.row_indices[entry] != node) {
        level.edges.add(graph.row_indices[entry], value);
        level.volumes[node] += static_cast<float>(value);
      }
    }
    level.edges.end_row();
    step.advance();
  }
  return level;
}

/// Joins nodes along `links` until `count` is down to `wanted`. Returns each node's parent.
Nodes merge(const std::vector<Link>& links, std::size_t wanted, std::size_t& count) {
  Nodes parents(count);
  JoinedNodes sets(count);
  for (auto link = links.begin(); link != links.end() && count > wanted; ++link) {
    count -= sets.root(link->from) != sets.root(link->to) ? 1 : 0;
    sets.join(link->from, link->to);
  }
  std::uint32_t next = 0;
  for (std::size_t node = 0; node < parents.size(); ++node) {
    parents[node] = sets.root(node) == node ? next++ : 0;
  }
  for (std::size_t node = 0; node < parents.size(); ++node) {
    parents[node] = parents[sets.root(node)];
  }
  return parents;
}

/// Numbers the `count` largest nodes of a level in their `order`.
Nodes number_largest(const std::vector<float>& volumes, const Nodes& order, std::size_t count) {
  Nodes places = first_numbers(order.size());
  std::ranges::stable_sort(places, std::greater(),
                           [&](std::uint32_t place) { return volumes[order[place]]; });
  places.resize(count);
  std::ranges::sort(places);
  Nodes numbers(order.size(), static_cast<std::uint32_t>(count));
  for (std::uint32_t number = 0; number < count; ++number) {
    numbers[order[places[number]]] = number;
  }
  return numbers;
}

struct Hierarchy {
  /// For each level but the top one.
  std::vector<Nodes> parents{};
  std::size_t top_size = 0;
  /// The level whose largest nodes are the groups, and their volumes.
  std::size_t group_level = 0;
  std::vector<float> group_volumes{};
};

Hierarchy merge_all(Level level, std::size_t groups, LongStep& step) {
  const auto most_components =
      static_cast<std::size_t>(share_of_components * static_cast<double>(groups));
  Hierarchy hierarchy;
  while (true) {
    std::size_t count = hierarchy.top_size = level.volumes.size();
    const std::vector<Link> links = level.best_links();
    const std::size_t components = count - links.size();
    const std::size_t wanted = groups + components - std::min(components, most_components);
    if (hierarchy.group_volumes.empty() && (count <= wanted || links.empty())) {
      hierarchy.group_level = hierarchy.parents.size();
      hierarchy.group_volumes = level.volumes;
    }
    if (links.empty()) {
      return hierarchy;
    }
    const double kept =
        links.size() > small_level_per_group * groups ? kept_while_large : kept_while_small;
    const std::size_t next =
        components + static_cast<std::size_t>(kept * static_cast<double>(links.size()));
    hierarchy.parents.push_back(
        merge(links, hierarchy.group_volumes.empty() ? std::max(next, wanted) : next, count));
    level = level.contracted(hierarchy.parents.back(), count, step);
  }
}

}  // namespace

Coarsening coarsen(const arma::sp_mat& graph, double weight, arma::uword groups) {
  Coarsening result;
  LongStep step("ordering the nodes");
  const Hierarchy hierarchy =
      merge_all(finest_level(graph, weight, result.degrees, step), groups, step);
  result.order = first_numbers(hierarchy.top_size);
  for (std::size_t level = hierarchy.parents.size();; --level) {
    if (level == hierarchy.group_level) {
      result.group = number_largest(hierarchy.group_volumes, result.order, groups);
    }
    if (level == 0) {
      return result;
    }
    const Nodes& parents = hierarchy.parents[level - 1];
    result.order = by_parent(parents, inverse_of(result.order));
    if (level <= hierarchy.group_level) {
      Nodes below(parents.size());
      std::ranges::transform(parents, below.begin(),
                             [&](std::uint32_t parent) { return result.group[parent]; });
      result.group = std::move(below);
    }
  }
}

}  // namespace gramsmith::detail
