#pragma once

#include <optional>
#include <string>
#include <variant>
#include <vector>

#include <gramsmith/experiments/reports/gnuplot.hpp>
#include <gramsmith/framework/base/errors.hpp>
#include <gramsmith/framework/base/text.hpp>

// A report before it has a format. All its strings are plain text, and may be a user's.
namespace gramsmith::detail {

struct TableCell {
  std::string text;
  bool bold = false;
};

struct ReportTable {
  std::string caption;
  Texts header{};
  /// The columns on the left that name a row. The others hold figures.
  std::size_t name_columns = 1;
  std::vector<std::vector<TableCell>> rows{};
  Texts footnotes{};
};

struct Figure {
  /// Of its files. Never a user's text.
  std::string name;
  std::string caption;
  Plot plot;
  std::optional<std::string> svg{};
};

struct Section {
  std::string heading;
  Texts paragraphs{};
  std::vector<ReportTable> tables{};
  std::vector<Figure> figures{};
};

/// The first section's heading is the title.
using Document = std::vector<Section>;

/// Valid UTF-8 on one line.
std::string printable(const std::string& text);

/// It links the figures that were drawn.
std::string to_markdown(const Document& document);

/// The tables, in a document that compiles by itself.
std::string to_latex(const Document& document);

/// One page that needs no other file.
std::string to_html(const Document& document);

}  // namespace gramsmith::detail
