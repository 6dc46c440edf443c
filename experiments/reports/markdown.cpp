#include <boost/algorithm/string/join.hpp>
#include <boost/locale/utf.hpp>

#include <gramsmith/experiments/reports/document.hpp>

namespace gramsmith::detail {
namespace {

std::string markdown_text(const std::string& text) {
  std::string safe;
  for (const char letter : printable(text)) {
    if (letter == '<') {
      safe += "&lt;";
    } else {
      safe.append(std::string_view("\\`*_[]|&#$~").find(letter) != std::string_view::npos ? 1 : 0,
                  '\\') += letter;
    }
  }
  return safe;
}

std::size_t letter_count(const std::string& text) {
  return std::ranges::count_if(text, [](unsigned char byte) { return (byte & 0xC0U) != 0x80U; });
}

/// Padded, since it is read in terminals too.
void write_markdown(std::ostream& out, const ReportTable& table) {
  std::vector<Texts> lines(2);
  std::ranges::transform(table.header, std::back_inserter(lines[0]), markdown_text);
  for (const auto& row : table.rows) {
    std::ranges::transform(row, std::back_inserter(lines.emplace_back()),
                           [](const TableCell& cell) {
                             return cell.bold ? concat("**", markdown_text(cell.text), "**")
                                              : markdown_text(cell.text);
                           });
    if (row.size() == 1) {
      lines.back().front() = concat('*', lines.back().front(), '*');
      lines.back().resize(table.header.size());
    }
  }
  lines[1].resize(table.header.size());
  for (std::size_t column = 0; column < table.header.size(); ++column) {
    std::size_t width = 3;
    for (const Texts& line : lines) {
      width = std::max(width, letter_count(line[column]));
    }
    const bool left = column < table.name_columns;
    lines[1][column] = std::string(width - 1, '-') + (left ? '-' : ':');
    for (Texts& line : lines) {
      line[column].insert(left ? line[column].size() : 0, width - letter_count(line[column]), ' ');
    }
  }
  out << '\n' << markdown_text(table.caption) << "\n\n";
  for (const Texts& line : lines) {
    out << "| " << boost::algorithm::join(line, " | ") << " |\n";
  }
  for (const std::string& footnote : table.footnotes) {
    out << '\n' << markdown_text(footnote) << '\n';
  }
}

}  // namespace

std::string printable(const std::string& text) {
  namespace utf = boost::locale::utf;
  std::string line;
  for (auto next = text.begin(); next != text.end();) {
    const auto first = next;
    const utf::code_point letter = utf::utf_traits<char>::decode(next, text.end());
    if (letter == utf::illegal || letter == utf::incomplete) {
      line += "\uFFFD";
      next = first + 1;
    } else {
      line += letter < ' ' || letter == 0x7F ? " " : std::string(first, next);
    }
  }
  return line;
}

std::string to_markdown(const ReportTable& table) {
  std::ostringstream out;
  write_markdown(out, table);
  return out.str();
}

std::string to_markdown(const Document& document) {
  std::ostringstream out;
  for (const Section& section : document) {
    out << (&section == &document.front() ? "# " : "\n## ") << markdown_text(section.heading)
        << '\n';
    for (const std::string& paragraph : section.paragraphs) {
      out << '\n' << markdown_text(paragraph) << '\n';
    }
    for (const ReportTable& table : section.tables) {
      write_markdown(out, table);
    }
    for (const Figure& figure : section.figures) {
      if (figure.svg) {
        out << "\n![" << markdown_text(figure.caption) << "](figures/" << figure.name << ".svg)\n";
      }
    }
  }
  return out.str();
}

}  // namespace gramsmith::detail
