#include <array>
#include <map>
#include <span>

#include <boost/algorithm/string/replace.hpp>

#include <gramsmith/experiments/reports/document.hpp>

namespace gramsmith::detail {
namespace {

constexpr std::string_view latex_preamble = R"(\documentclass{article}
\usepackage[margin=2cm]{geometry}
\usepackage{booktabs,graphicx}
\begin{document}
)";

/// Within its group, a letter that pdflatex has no glyph for becomes a question mark, and no error.
constexpr std::string_view lenient_letters =
    R"(\expandafter\def\csname UTFviii@undefined@err\endcsname#1{?}\def\TextSymbolUnavailable#1{?})";

/// A table cannot break across pages, and more columns would shrink it until it cannot be read.
constexpr std::size_t rows_on_page = 40;
constexpr std::size_t figures_across_page = 8;

/// The text fonts of a plain installation lack these, or have them only as bitmaps.
constexpr auto math_symbols = std::to_array<std::pair<std::string_view, std::string_view>>(
    {{"±", "pm"},         {"†", "dagger"}, {"‡", "ddagger"}, {"↑", "uparrow"}, {"↓", "downarrow"},
     {"ℓ", "ell"},        {"α", "alpha"},  {"β", "beta"},    {"γ", "gamma"},   {"δ", "delta"},
     {"ε", "varepsilon"}, {"ζ", "zeta"},   {"η", "eta"},     {"θ", "theta"},   {"ι", "iota"},
     {"κ", "kappa"},      {"λ", "lambda"}, {"μ", "mu"},      {"ν", "nu"},      {"ξ", "xi"},
     {"π", "pi"},         {"ρ", "rho"},    {"σ", "sigma"},   {"τ", "tau"},     {"υ", "upsilon"},
     {"φ", "phi"},        {"χ", "chi"},    {"ψ", "psi"},     {"ω", "omega"},   {"Γ", "Gamma"},
     {"Δ", "Delta"},      {"Θ", "Theta"},  {"Λ", "Lambda"},  {"Ξ", "Xi"},      {"Π", "Pi"},
     {"Σ", "Sigma"},      {"Φ", "Phi"},    {"Ψ", "Psi"},     {"Ω", "Omega"}});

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
  for (const auto& [letter, command] : math_symbols) {
    boost::algorithm::replace_all(safe, letter, concat("$\\", command, '$'));
  }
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
  out << "\n\\begin{table}[!htbp]\n"
      << lenient_letters << "\n\\centering\n\\caption{" << latex_text(table.caption)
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

/// The table with only some of its columns of figures.
ReportTable columns_of_table(ReportTable table, std::size_t first, std::size_t across) {
  const auto keep = [&](auto& row) {
    const auto place = [&](std::size_t figure) {
      return row.begin() +
             static_cast<std::ptrdiff_t>(std::min(table.name_columns + figure, row.size()));
    };
    row.erase(place(first + across), row.end());
    row.erase(place(0), place(first));
  };
  keep(table.header);
  std::ranges::for_each(table.rows, keep);
  table.caption += first > 0 ? " (further columns)" : "";
  return table;
}

}  // namespace

std::string to_latex(const ReportTable& table) {
  const std::size_t figures = std::max<std::size_t>(table.header.size() - table.name_columns, 1);
  const std::size_t parts = (figures + figures_across_page - 1) / figures_across_page;
  const std::size_t across = (figures + parts - 1) / parts;
  std::ostringstream out;
  std::size_t floats = 0;
  for (std::size_t column = 0; column < figures; column += across) {
    const ReportTable part = columns_of_table(table, column, across);
    for (std::size_t first = 0; first < part.rows.size(); first += rows_on_page) {
      // LaTeX holds only so many floats.
      out << (++floats % 4 == 0 ? "\\clearpage\n" : "");
      write_latex(
          out, part,
          std::span(part.rows).subspan(first, std::min(rows_on_page, part.rows.size() - first)));
    }
  }
  return out.str();
}

std::string to_latex(const Document& document) {
  std::ostringstream out;
  out << latex_preamble << lenient_letters << "\n\\section*{"
      << latex_text(document.front().heading) << "}\n";
  for (const Section& section : document) {
    for (const ReportTable& table : section.tables) {
      out << to_latex(table);
    }
  }
  out << "\n\\end{document}\n";
  return out.str();
}

}  // namespace gramsmith::detail
