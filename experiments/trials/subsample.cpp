#include <gramsmith/experiments/trials/subsample.hpp>
#include <gramsmith/framework/linalg/indices.hpp>

namespace gramsmith::detail {
namespace {

arma::mat principal_part(const arma::mat& matrix, const arma::uvec& rows) {
  return matrix(rows, rows);
}

arma::sp_mat principal_part(const arma::sp_mat& matrix, const arma::uvec& rows) {
  const arma::sp_mat picking = identity_columns(rows, matrix.n_rows);
  return picking.t() * matrix * picking;
}

GraphMatrix principal_part(const GraphMatrix& graph, const arma::uvec& rows) {
  return graph.size() == 0 ? graph : graph.visit_matrix([&](const auto& matrix) {
    return GraphMatrix(principal_part(matrix, rows));
  });
}

Input ready_part(const Input& whole, const arma::uvec& kept) {
  Input part;
  part.points = kept.n_elem;
  part.graph = principal_part(whole.graph, kept);
  for (std::size_t kernel = 0; kernel < whole.kernels.size(); ++kernel) {
    part.kernels.add(whole.kernels.names()[kernel], principal_part(whole.kernels[kernel], kept));
  }
  for (std::size_t view = 0; view < whole.view_matrices.size(); ++view) {
    part.view_matrices.add(principal_part(whole.view_matrices[view], kept));
  }
  return part;
}

/// `places` has each point's place among those that are kept, or else their number.
View view_part(const View& view, DataKind kind, const arma::uvec& places, arma::uword kept) {
  const arma::uvec own = view.points.is_empty() ? places : arma::uvec(places(view.points));
  const arma::uvec rows = arma::find(own < kept);
  if (rows.is_empty()) {
    reject("the subsample has no point of ", view.source);
  }
  return {.source = view.source,
          .name = view.name,
          .data = rows_of_view(view.data, kind, rows),
          .points = view.points.is_empty() ? arma::uvec() : arma::uvec(own(rows))};
}

std::vector<Pair> pairs_within(const std::vector<Pair>& pairs, const arma::uvec& places,
                               arma::uword kept) {
  std::vector<Pair> within;
  for (const auto& [first, second] : pairs) {
    if (places(first) < kept && places(second) < kept) {
      within.emplace_back(places[first], places[second]);
    }
  }
  return within;
}

}  // namespace

Dataset rows_of_view(const Dataset& data, DataKind kind, const arma::uvec& rows) {
  Dataset part{.kind = data.kind, .first_index = data.first_index};
  if (kind == DataKind::features) {
    part.column_names = data.column_names;
    if (data.is_sparse()) {
      part.sparse_values = identity_columns(rows, data.rows()).t() * data.sparse_values;
    } else {
      part.values = data.values.rows(rows);
    }
  } else if (data.rows() != data.columns()) {
    reject("a similarity or a distance matrix must be square, but is ", data.rows(), " by ",
           data.columns());
  } else if (data.is_sparse()) {
    part.sparse_values = principal_part(data.sparse_values, rows);
  } else {
    part.values = principal_part(data.values, rows);
  }
  return part;
}

DataSpec subsample_of(const DataSpec& data, const arma::uvec& kept) {
  DataSpec part{.name = data.name,
                .settings = data.settings,
                .checksums = data.checksums,
                .kept = kept,
                .became_graph = data.became_graph};
  arma::uvec places(data.points(), arma::fill::value(kept.n_elem));
  places(kept) = indices_below(kept.n_elem);
  for (const DataKind kind : data.kinds()) {
    part.views.push_back(view_part(data.views[part.views.size()], kind, places, kept.n_elem));
  }
  if (data.ready) {
    part.ready = std::make_shared<const Input>(ready_part(*data.ready, kept));
  }
  if (data.pairs) {
    part.pairs = {pairs_within(data.pairs->same, places, kept.n_elem),
                  pairs_within(data.pairs->different, places, kept.n_elem)};
  }
  std::vector<std::optional<arma::uword>> classes;
  for (const arma::uword point : kept) {
    classes.push_back(data.truth[point]);
    if (!data.point_names.empty()) {
      part.point_names.push_back(data.point_names[point]);
    }
  }
  part.truth = Labels(std::move(classes), data.truth.class_names());
  return part;
}

}  // namespace gramsmith::detail
