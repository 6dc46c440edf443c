#include <memory>

#include <gramsmith/experiments/pipeline/view_graph.hpp>
#include <gramsmith/learners/affinities/neighbor_list.hpp>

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
    copies = copies ? common_copies(*copies, copies_in(view, settings)) : copies_in(view, settings);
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

}  // namespace gramsmith::detail
