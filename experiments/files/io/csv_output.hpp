#pragma once

#include <ostream>
#include <string>
#include <vector>

#include <armadillo>

#include <gramsmith/framework/graphs/labels.hpp>

// `names` is empty, or has one for each row.
namespace gramsmith::detail {

/// Text that a spreadsheet would run, and that is written with an apostrophe in front.
bool looks_like_formula(const std::string& text);

/// One cell, which stays text in a spreadsheet.
void write_text(std::ostream& stream, std::string text);

/// The names are the first column, and need a header for the others.
void write_matrix_csv(std::ostream& stream, const arma::mat& matrix,
                      const std::vector<std::string>& names,
                      const std::vector<std::string>& header);

/// Columns `id,cluster`. Without names, ids count from 0.
void write_clusters_csv(std::ostream& stream, const arma::ivec& clusters,
                        const std::vector<std::string>& names);

/// Columns `id,label,confidence`. An unknown label is an empty cell.
void write_labels_csv(std::ostream& stream, const Labels& labels, const arma::vec& confidence,
                      const std::vector<std::string>& names);

}  // namespace gramsmith::detail
