#include <cmath>
#include <iomanip>

#include <gramsmith/experiments/files/io/csv_output.hpp>
#include <gramsmith/framework/base/errors.hpp>
#include <gramsmith/framework/base/text.hpp>

namespace gramsmith::detail {

void write_text(std::ostream& stream, std::string text) {
  if (looks_like_formula(text)) {
    text.insert(0, 1, '\'');
  }
  // Unquoted, a row that begins with # or % could pass for a comment.
  if (text.find_first_of(",;\"\t\r\n") == std::string::npos && text.find_first_of("#%") != 0) {
    stream << text;
  } else {
    stream << std::quoted(text, '"', '"');
  }
}

bool looks_like_formula(const std::string& text) {
  const std::optional<double> number = parse_number(text);
  const bool only_signs = text.find_first_not_of("+-") == std::string::npos;
  return text.find_first_of("=+-@\t\r") == 0 && !only_signs && !(number && std::isfinite(*number));
}

void write_matrix_csv(std::ostream& stream, const arma::mat& matrix,
                      const std::vector<std::string>& names,
                      const std::vector<std::string>& header) {
  stream << (header.empty() ? "" : "id");
  for (const std::string& name : header) {
    write_text(stream << ',', name);
  }
  stream << (header.empty() ? "" : "\n");
  for (arma::uword i = 0; i < matrix.n_rows; ++i) {
    if (!names.empty()) {
      write_text(stream, names[i]);
    }
    for (arma::uword j = 0; j < matrix.n_cols; ++j) {
      stream << (j > 0 || !names.empty() ? "," : "") << format_number(matrix(i, j));
    }
    stream << '\n';
  }
}

void write_clusters_csv(std::ostream& stream, const arma::ivec& clusters,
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
