#pragma once

#include <cstddef>
#include <optional>
#include <ostream>
#include <span>
#include <string>
#include <vector>

#include <gramsmith/experiments/files/delimited/delimited.hpp>
#include <gramsmith/experiments/files/delimited/lines.hpp>
#include <gramsmith/experiments/files/delimited/point_ids.hpp>
#include <gramsmith/experiments/files/io/storage.hpp>
#include <gramsmith/framework/graphs/pairs.hpp>

// The text formats. Each has a source file of its own, and text_file.cpp picks among them.
namespace gramsmith::detail {

/// Delimited text, in one pass. `head` has come from `rest`, and decides the layout.
Dataset parse_table(std::vector<Row> head, RowReader& rest, const ReadOptions& options);

/// A symmetric matrix from one triangle. `values` are its rows, one after another. Without a
/// diagonal, that is zero.
arma::mat matrix_of_triangle(const arma::mat& values, std::size_t size, bool lower, bool diagonal);

/// Delimited text whose rows grow or shrink by one cell. Nothing, and `rest` is untouched, if the
/// `head` is not of that shape.
std::optional<Dataset> parse_triangle(std::span<const Row> head, RowReader& rest,
                                      const ReadOptions& options);

/// "sym", "asym" or "bip", if the row is like "% bip unweighted", as KONECT's files begin.
std::optional<std::string> konect_banner(const Row& row);

/// A symmetric sparse matrix, with the nodes as its row names. `head` has come from `rest`.
Dataset parse_edge_list(std::vector<Row> head, RowReader& rest, const ReadOptions& options);

/// Tab-separated, each pair once or, for a directed graph, each direction. It reads back with the
/// nodes in the same order.
void write_edge_list(std::ostream& stream, const arma::sp_mat& graph, const Texts& names);

enum class Likeness : unsigned char { none, some, plain };

/// Whether the first rows of a file are those of an edge list and not of a table.
Likeness likeness_to_edges(std::span<const Row> rows, char separator);

/// Weka's format, with dense or sparse rows.
Dataset parse_arff(LineReader& lines, const ReadOptions& options);

/// Whether most lines are a label and `index:value` pairs. These files seldom have an extension.
bool looks_like_libsvm(const Texts& lines);

/// Sparse features, or the dense kernel of the precomputed form.
Dataset parse_libsvm(LineReader& lines, const ReadOptions& options);

/// Coordinate or array; real, integer or pattern; general or symmetric.
Dataset parse_matrix_market(LineReader& lines, const ReadOptions& options);

void write_matrix_market(std::ostream& stream, const arma::sp_mat& graph);

/// Whether the text opens a `graph [`, after at most a few keys and comments.
bool looks_like_gml(const Texts& lines);

/// A symmetric sparse matrix, with the nodes in the file's order. The attributes of the nodes and
/// of the edges are the columns that the options name.
Dataset parse_gml(LineReader& lines, const ReadOptions& options);

/// Whether a lone count stands above rows that begin with a name. These files often have no
/// extension.
bool looks_like_phylip(const Texts& lines);

/// A distance matrix, square or one triangle, whose rows may go on over several lines.
Dataset parse_phylip(LineReader& lines);

/// From `id label` rows, a label for each point, with "?" for those that are not listed. Nothing if
/// the rows are not such pairs. `other_ids` head columns of the input that do not name its rows.
std::optional<Texts> labels_by_id(const Texts& lines, const PointIds& points,
                                  const Texts& other_ids, Texts& notes);

/// Two points on each row, and `with_values` a number too. Adds to `notes` what it left out.
std::vector<Entry> read_pairs(const Path& path, const PointIds& points, bool with_values,
                              std::vector<std::string>& notes);

/// Two points on each row, and whether they are of the same group.
KnownPairs read_known_pairs(const Path& path, const PointIds& points,
                            std::vector<std::string>& notes);

/// Any text format, by the extension or else by the first lines.
Dataset read_text_file(const Path& path, const ReadOptions& options);

}  // namespace gramsmith::detail
