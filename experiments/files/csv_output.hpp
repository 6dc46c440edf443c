#pragma once

#include <ostream>
#include <string>
#include <vector>

#include <armadillo>

#include <gramsmith/framework/labels.hpp>

// `names` is empty, or has one for each row.
namespace gramsmith::detail {

/// Text that a spreadsheet would run, and that is written with an apostrophe in front.
bool looks_like_formula(const std::string& text);

/// With names, they are the header and the first column.
void write_graph_csv(std::ostream& stream, const arma::mat& graph,
                     const std::vector<std::string>& names);

/// Columns `id,cluster`. Without names, ids count from 0.
void write_clusters_csv(std::ostream& stream, const arma::uvec& clusters,
                        const std::vector<std::string>& names);

/// Columns `id,label,confidence`. An unknown label is an empty cell.
void write_labels_csv(std::ostream& stream, const Labels& labels, const arma::vec& confidence,
                      const std::vector<std::string>& names);

}  // namespace gramsmith::detail
