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
  /// One of a single cell is a heading for the rows below it.
  std::vector<std::vector<TableCell>> rows{};
  Texts footnotes{};
  /// How many of the last rows belong to no heading.
  std::size_t summary_rows = 0;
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

/// Its content, with a style that leaves the page around it alone.
std::string to_html_fragment(const Document& document);

/// A table alone, for another document to include.
std::string to_markdown(const ReportTable& table);
std::string to_latex(const ReportTable& table);
std::string to_html(const ReportTable& table);

}  // namespace gramsmith::detail
