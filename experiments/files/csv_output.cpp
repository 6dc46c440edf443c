#include <cmath>
#include <iomanip>

#include <gramsmith/experiments/files/csv_output.hpp>
#include <gramsmith/experiments/files/numbers.hpp>
#include <gramsmith/framework/errors.hpp>

namespace gramsmith::detail {
namespace {

void write_text(std::ostream& stream, std::string text) {
  if (looks_like_formula(text)) {
    text.insert(0, 1, '\'');
  }
  if (text.find_first_of(",;\"\t\r\n") == std::string::npos) {
    stream << text;
  } else {
    stream << std::quoted(text, '"', '"');
  }
}

}  // namespace

bool looks_like_formula(const std::string& text) {
  const std::optional<double> number = parse_number(text);
  const bool only_signs = text.find_first_not_of("+-") == std::string::npos;
  return text.find_first_of("=+-@\t\r") == 0 && !only_signs && !(number && std::isfinite(*number));
}

void write_graph_csv(std::ostream& stream, const arma::mat& graph,
                     const std::vector<std::string>& names) {
  for (const std::string& name : names) {
    write_text(stream << ',', name);
  }
  stream << (names.empty() ? "" : "\n");
  for (arma::uword i = 0; i < graph.n_rows; ++i) {
    if (!names.empty()) {
      write_text(stream, names[i]);
    }
    for (arma::uword j = 0; j < graph.n_cols; ++j) {
      stream << (j > 0 || !names.empty() ? "," : "") << format_number(graph(i, j));
    }
    stream << '\n';
  }
}

void write_clusters_csv(std::ostream& stream, const arma::uvec& clusters,
                        const std::vector<std::string>& names) {
  stream << "id,cluster\n";
  for (arma::uword i = 0; i < clusters.n_elem; ++i) {
    write_text(stream, names.empty() ? std::to_string(i) : names[i]);
    stream << ',' << clusters[i] << '\n';
  }
}

void write_labels_csv(std::ostream& stream, const Labels& labels, const arma::vec& confidence,
                      const std::vector<std::string>& names) {
  stream << "id,label,confidence\n";
  for (arma::uword i = 0; i < labels.size(); ++i) {
    write_text(stream, names.empty() ? std::to_string(i) : names[i]);
    const auto label = labels[i];
    write_text(stream << ',', label ? labels.class_names()[*label] : "");
    stream << ',' << concat(confidence[i]) << '\n';
  }
}

}  // namespace gramsmith::detail
