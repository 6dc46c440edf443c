#include <map>
#include <span>

#include <boost/algorithm/string/replace.hpp>

#include <gramsmith/experiments/reports/document.hpp>

namespace gramsmith::detail {
namespace {

// A letter that pdflatex has no glyph for becomes a question mark, and not an error.
constexpr std::string_view latex_preamble = R"(\documentclass{article}
\usepackage[margin=2cm]{geometry}
\usepackage{booktabs,graphicx}
\makeatletter\def\UTFviii@undefined@err#1{?}\def\TextSymbolUnavailable#1{?}\makeatother
\begin{document}
)";

/// A table cannot break across pages.
constexpr std::size_t rows_on_page = 40;

std::string latex_text(const std::string& text) {
  static const std::map<char, std::string_view> commands{
      {'\\', "textbackslash"}, {'~', "textasciitilde"}, {'^', "textasciicircum"},
      {'<', "textless"},       {'>', "textgreater"},    {'|', "textbar"}};
  std::string safe;
  for (const char letter : printable(text)) {
    if (commands.contains(letter)) {
      safe += concat('\\', commands.at(letter), "{}");
    } else if (letter == '[' || letter == '*' || letter == '`') {
      // After a line break or a rule, these would start an argument.
      safe += concat('{', letter, '}');
    } else {
      safe.append(std::string_view("{}$&#_%").find(letter) != std::string_view::npos ? 1 : 0,
                  '\\') += letter;
    }
  }
  // The text fonts of a plain installation have these only as bitmaps.
  boost::algorithm::replace_all(safe, "±", "$\\pm$");
  boost::algorithm::replace_all(safe, "†", "$\\dagger$");
  boost::algorithm::replace_all(safe, "‡", "$\\ddagger$");
  boost::algorithm::replace_all(safe, "↑", "$\\uparrow$");
  boost::algorithm::replace_all(safe, "↓", "$\\downarrow$");
  return safe;
}

void write_latex_row(std::ostream& out, const std::vector<TableCell>& row) {
  for (const TableCell& cell : row) {
    out << (&cell == &row.front() ? "" : " & ") << (cell.bold ? "\\textbf{" : "")
        << latex_text(cell.text) << (cell.bold ? "}" : "");
  }
  out << " \\\\\n";
}

void write_latex(std::ostream& out, const ReportTable& table,
                 std::span<const std::vector<TableCell>> rows) {
  out << "\n\\begin{table}[!htbp]\n\\centering\n\\caption{" << latex_text(table.caption)
      << "}\n\\smallskip\n"
      << "\\resizebox{\\ifdim\\width>\\linewidth\\linewidth\\else\\width\\fi}{!}{%\n\\begin{"
         "tabular}{"
      << std::string(table.name_columns, 'l')
      << std::string(table.header.size() - table.name_columns, 'r') << "}\n\\toprule\n";
  std::vector<TableCell> header(table.header.size());
  std::ranges::transform(table.header, header.begin(),
                         [](const std::string& name) { return TableCell{name}; });
  write_latex_row(out, header);
  for (const auto& row : rows) {
    if (&row == &rows.front() || row.size() == 1 ||
        &row + table.summary_rows == &table.rows.back() + 1) {
      out << "\\midrule\n";
    }
    if (row.size() == 1) {
      out << "\\multicolumn{" << table.header.size() << "}{l}{\\textit{"
          << latex_text(row.front().text) << "}} \\\\\n";
    } else {
      write_latex_row(out, row);
    }
  }
  out << "\\bottomrule\n\\end{tabular}}\n";
  for (const std::string& footnote : table.footnotes) {
    out << R"(\par\smallskip{\footnotesize )" << latex_text(footnote) << "}\n";
  }
  out << "\\end{table}\n";
}

}  // namespace

std::string to_latex(const ReportTable& table) {
  std::ostringstream out;
  for (std::size_t first = 0; first < table.rows.size(); first += rows_on_page) {
    // LaTeX holds only so many floats.
    out << (first > rows_on_page ? "\\clearpage\n" : "");
    write_latex(
        out, table,
        std::span(table.rows).subspan(first, std::min(rows_on_page, table.rows.size() - first)));
  }
  return out.str();
}

std::string to_latex(const Document& document) {
  std::ostringstream out;
  out << latex_preamble << "\\section*{" << latex_text(document.front().heading) << "}\n";
  for (const Section& section : document) {
    for (const ReportTable& table : section.tables) {
      out << to_latex(table);
    }
  }
  out << "\n\\end{document}\n";
  return out.str();
}

}  // namespace gramsmith::detail
