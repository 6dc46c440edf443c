#pragma once

#include <string_view>

#include <armadillo>

#include <gramsmith/framework/graphs/entry_list.hpp>
#include <gramsmith/framework/linalg/matrix_checks.hpp>

namespace gramsmith {

/// No new edges and no loops. Unlike `Support`, it keeps a sparse graph sparse.
class InputEdges : public detail::EntryList {
 public:
  static constexpr std::string_view name = "input-edges";
  static constexpr std::string_view formula = "G_ij = 0 unless i ≠ j and W_ij ≠ 0";

  /// The edges of another graph than the input.
  explicit InputEdges(const arma::sp_mat& graph) {
    detail::require_square(graph, "the graph of input-edges");
    list(graph.t());
  }
  static InputEdges default_for(const auto& input) { return InputEdges(arma::sp_mat(input)); }

  void check(const auto& input) const {
    detail::require_points(listed().n_rows, input.n_rows, "the graph of input-edges");
  }
};

}  // namespace gramsmith
