#pragma once

#include <ostream>
#include <string>
#include <vector>

#include <armadillo>

// `names` is empty, or has one for each row.
namespace gramsmith::detail {

/// With names, they are the header and the first column.
void write_graph_csv(std::ostream& stream, const arma::mat& graph,
                     const std::vector<std::string>& names);

/// Columns `id,cluster`. Without names, ids count from 0.
void write_clusters_csv(std::ostream& stream, const arma::uvec& clusters,
                        const std::vector<std::string>& names);

}  // namespace gramsmith::detail
