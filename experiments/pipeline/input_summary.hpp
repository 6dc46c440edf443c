#pragma once

#include <deque>
#include <optional>
#include <span>
#include <string>

#include <gramsmith/experiments/pipeline/input.hpp>
#include <gramsmith/experiments/pipeline/settings.hpp>
#include <gramsmith/framework/base/errors.hpp>
#include <gramsmith/framework/base/text.hpp>
#include <gramsmith/framework/graphs/graph_matrix.hpp>
#include <gramsmith/learners/affinities/metric.hpp>

// The lines that tell what was read, before the work starts.
namespace gramsmith::detail {

/// Calls `visit` with the row, the column and the value of each stored cell, column by column.
template <class Visitor>
void for_each_stored_cell(const Dataset& data, const Visitor& visit) {
  for (auto entry = data.sparse_values.begin(); entry != data.sparse_values.end(); ++entry) {
    visit(entry.row(), entry.col(), *entry);
  }
  for (arma::uword j = 0; j < data.values.n_cols; ++j) {
    for (arma::uword i = 0; i < data.values.n_rows; ++i) {
      visit(i, j, data.values.at(i, j));
    }
  }
}

/// Its name, or else its number from 0.
std::string id_of(arma::uword point, const Texts& names);

/// "1 row", "2 rows"
std::string counted(arma::uword count, std::string_view thing);

/// In quotes, or else its number from 1.
std::string column_name(const Dataset& data, arma::uword column);

/// The kind, size and columns of each view, and the points that it holds twice.
void describe_views(std::deque<View>& views, const Texts& names, const Settings& settings,
                    const Console& console);

/// A warning that names the codes for missing values that the view's `metrics` fill in, if any.
std::optional<Message> describe_codes(const Dataset& data, std::span<const MappedPoints> metrics);

/// A warning if a search missed many neighbours.
std::optional<std::string> describe_low_recall(Recall recall);

/// The edges and components. Returns a warning that names the isolated nodes, if there are any.
std::optional<std::string> describe_graph(const GraphMatrix& graph, const Texts& names,
                                          const Console& console);

}  // namespace gramsmith::detail
