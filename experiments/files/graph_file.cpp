#include <concepts>
#include <set>

#include <boost/locale/encoding_utf.hpp>

#include <gramsmith/experiments/files/binary/mat_file.hpp>
#include <gramsmith/experiments/files/binary/npy.hpp>
#include <gramsmith/experiments/files/binary/npz.hpp>
#include <gramsmith/experiments/files/delimited/names_file.hpp>
#include <gramsmith/experiments/files/graph_file.hpp>
#include <gramsmith/experiments/files/io/csv_output.hpp>
#include <gramsmith/experiments/files/io/output_file.hpp>
#include <gramsmith/experiments/files/io/storage.hpp>
#include <gramsmith/experiments/files/text/formats.hpp>
#include <gramsmith/framework/linalg/matrix_checks.hpp>

namespace gramsmith {
namespace detail {
namespace {

template <class Matrix>
void check_output(const Path& path, const Matrix& matrix, const Texts& names,
                  const Texts& extensions) {
  require_destination(path, "the file", extensions);
  require_finite(matrix, "the matrix to write");
  if (!names.empty() && names.size() != matrix.n_rows) {
    reject("there are ", names.size(), " names for ", matrix.n_rows, " rows");
  }
  require_writable_names(path, names);
}

void write_dense(const Path& path, const arma::mat& matrix, const Texts& names,
                 const Texts& header) {
  if (extension_of(path) == ".npy") {
    write_with_names(path, names, [&](std::ostream& stream) { write_npy(stream, matrix); });
  } else {
    write_file(path,
               [&](std::ostream& stream) { write_matrix_csv(stream, matrix, names, header); });
  }
}

void write_sparse(const Path& path, const arma::sp_mat& graph, const Texts& names) {
  if (extension_of(path) == ".npz") {
    write_npz(path, graph, names);
  } else if (extension_of(path) == ".mtx") {
    write_with_names(path, names,
                     [&](std::ostream& stream) { write_matrix_market(stream, graph); });
  } else {
    write_file(path, [&](std::ostream& stream) { write_edge_list(stream, graph, names); });
  }
}

template <class Matrix>
void write_checked_graph(const Path& path, const Matrix& graph, const Texts& names) {
  check_output(path, graph, names, graph_extensions());
  if (!graph.is_square()) {
    reject("the graph to write must be square");
  }
  if (extension_of(path) == ".mat") {
    write_mat(path, "G", graph, names);
  } else if constexpr (std::same_as<Matrix, arma::mat>) {
    is_dense_format(path) ? write_dense(path, graph, names, names)
                          : write_sparse(path, arma::sp_mat(graph), names);
  } else {
    is_dense_format(path) ? write_dense(path, densify(graph), names, names)
                          : write_sparse(path, graph, names);
  }
}

}  // namespace

std::vector<std::string> graph_extensions() {
  return {".npy", ".npz", ".mtx", ".mat", ".csv", ".edges", ".edgelist"};
}

bool is_dense_format(const Path& path) {
  return extension_of(path) == ".npy" || extension_of(path) == ".csv";
}

void require_writable_names(const Path& path, const Texts& names) {
  const std::string extension = extension_of(path);
  if (extension == ".npz" || extension == ".mat") {
    for (const std::string& name : names) {
      if (boost::locale::conv::utf_to_utf<char>(name) != name) {
        reject("the name ", excerpt(name),
               " is not UTF-8, which .npz and .mat files need; save the input as UTF-8");
      }
    }
  }
  if (!extension.starts_with(".edge")) {
    return;
  }
  std::set<std::string_view> seen{""};
  for (const std::string& name : names) {
    if (!seen.insert(name).second) {
      reject("an edge list needs a name of its own for each row, but ",
             name.empty() ? "one is empty" : excerpt(name) + " is repeated");
    }
  }
}

std::vector<std::string> factor_extensions() { return {".npy", ".mat", ".csv"}; }

}  // namespace detail

void write_graph(const std::filesystem::path& path, const arma::mat& graph,
                 const std::vector<std::string>& names) {
  detail::write_checked_graph(path, graph, names);
}

void write_graph(const std::filesystem::path& path, const arma::sp_mat& graph,
                 const std::vector<std::string>& names) {
  detail::write_checked_graph(path, graph, names);
}

void write_factor(const std::filesystem::path& path, const arma::mat& factor,
                  const std::vector<std::string>& names) {
  detail::check_output(path, factor, names, detail::factor_extensions());
  if (detail::extension_of(path) == ".mat") {
    detail::write_mat(path, "B", factor, names);
    return;
  }
  detail::Texts header;
  for (arma::uword column = 0; column < factor.n_cols && !names.empty(); ++column) {
    header.push_back(detail::concat('b', column + 1));
  }
  detail::write_dense(path, factor, names, header);
}

}  // namespace gramsmith
