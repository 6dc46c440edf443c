#include <memory>

#include <gramsmith/experiments/pipeline/view_graph.hpp>
#include <gramsmith/framework/linalg/indices.hpp>
#include <gramsmith/learners/affinities/neighbor_list.hpp>
#include <gramsmith/learners/clustering/planted_partition.hpp>

namespace gramsmith::detail {
namespace {

Copies copies_in(View& view, const Settings& settings) {
  const Dataset& data = view.data;
  if (settings.kind == DataKind::features) {
    return view.copies_of_rows();
  }
  if (settings.kind == DataKind::distance) {
    return data.is_sparse() ? copies_in_list(data.sparse_values) : copies_by_distance(data.values);
  }
  return settings.kind == DataKind::edges || data.is_sparse() ? no_copies(data.rows())
                                                              : copies_in_kernel(data.values);
}

/// The squares, which have the same order.
template <class Matrix>
std::function<arma::vec(arma::uword)> distances_between(Matrix points) {
  const arma::vec lengths(arma::sum(arma::square(points), 1));
  return [lengths, rows = std::make_shared<const Matrix>(std::move(points))](
             arma::uword point) -> arma::vec {
    return lengths + lengths[point] - 2 * (*rows * arma::mat(rows->row(point)).t());
  };
}

}  // namespace

void note_copies(View& view, const Settings& settings, Input& input) {
  if (settings.command == Command::cluster) {
    std::optional<Copies>& copies = input.facts.copies;
    Copies own = copies_in(view, settings);
    if (!view.points.is_empty()) {
      // It cannot tell apart the points that it lacks.
      Copies among_all{{}, arma::uvec(input.points, arma::fill::value(input.points))};
      among_all.place(view.points) = own.place;
      own = among_all.among(indices_below(input.points));
    }
    copies = copies ? common_copies(*copies, own) : own;
  }
}

void keep_distances(Dataset data, const Settings& settings, Input& input) {
  if (settings.command != Command::cluster || is_similarity(settings)) {
    return;
  }
  if (settings.kind == DataKind::distance && data.is_sparse()) {
    input.facts.distances =
        [list = std::make_shared<const arma::sp_mat>(std::move(data.sparse_values))](
            arma::uword point) { return listed_distances(*list, point); };
  } else if (settings.kind == DataKind::distance) {
    input.facts.distances = [all = std::make_shared<const arma::mat>(std::move(data.values))](
                                arma::uword point) -> arma::vec { return all->col(point); };
  } else if (settings.affinity == AffinityKind::adaptive) {
    input.facts.distances = distances_between(input.mapped.front().coordinates);
  } else if (data.is_sparse()) {
    input.facts.distances = distances_between(std::move(data.sparse_values));
  } else {
    // A large common offset would cancel the digits of the differences.
    data.values.each_row() -= arma::mean(data.values);
    input.facts.distances = distances_between(std::move(data.values));
  }
}

void keep_joint_distances(const arma::mat& coordinates, const Settings& settings, Input& input) {
  if (settings.command == Command::cluster && !is_similarity(settings)) {
    input.facts.distances = distances_between(coordinates);
  }
}

void keep_network(const Settings& settings, Input& input) {
  if (settings.command == Command::cluster && is_similarity(settings) &&
      2 * count_nonzeros(input.graph) < input.points * input.points) {
    input.facts.network = network_edges(WeightedGraph(input.graph));
  }
}

}  // namespace gramsmith::detail
