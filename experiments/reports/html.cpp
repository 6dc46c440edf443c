#include <boost/beast/core/detail/base64.hpp>
#include <boost/property_tree/detail/xml_parser_utils.hpp>

#include <gramsmith/experiments/reports/document.hpp>

namespace gramsmith::detail {
namespace {

constexpr std::string_view html_head = R"(<!DOCTYPE html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
)";

constexpr std::string_view html_style = R"(<style>
.gramsmith { font: 16px/1.5 system-ui, sans-serif; color: #1c2330; background: white; max-width: 76rem; margin: 1rem auto; padding: .5rem 1rem; }
.gramsmith p { max-width: 50rem; overflow-wrap: anywhere; }
.gramsmith h2 { margin-top: 2.5rem; }
.gramsmith figure { margin: 1.5rem 0; overflow-x: auto; }
.gramsmith figcaption { font-weight: 600; margin-bottom: .4rem; max-width: 50rem; }
.gramsmith img { max-width: 100%; }
.gramsmith table { border-collapse: collapse; color: inherit; font-size: 14px; font-variant-numeric: tabular-nums; border-block: 2px solid; }
.gramsmith thead { border-bottom: 1px solid; }
.gramsmith th, .gramsmith td { padding: .2rem .6rem; text-align: right; white-space: nowrap; }
.gramsmith tbody tr:nth-child(even) { background: #f2f4f8; }
.gramsmith .name { text-align: left; }
.gramsmith .name:last-child { white-space: normal; }
.gramsmith .ruled { border-top: 1px solid; }
.gramsmith .footnote { font-size: 13px; color: #505a6b; margin: .3rem 0; }
</style>
<div class="gramsmith tex2jax_ignore mathjax_ignore">
)";

std::string html_text(const std::string& text) {
  return boost::property_tree::xml_parser::encode_char_entities(printable(text));
}

std::string base64(const std::string& bytes) {
  std::string encoded(boost::beast::detail::base64::encoded_size(bytes.size()), '=');
  boost::beast::detail::base64::encode(encoded.data(), bytes.data(), bytes.size());
  return encoded;
}

void write_html(std::ostream& out, const ReportTable& table) {
  const auto style = [&](std::size_t column) {
    return column < table.name_columns ? " class=\"name\">" : ">";
  };
  out << "<figure><figcaption>" << html_text(table.caption) << "</figcaption>\n<table><thead><tr>";
  for (std::size_t column = 0; column < table.header.size(); ++column) {
    out << "<th" << style(column) << html_text(table.header[column]) << "</th>";
  }
  out << "</tr></thead><tbody>\n";
  for (const auto& row : table.rows) {
    if (row.size() == 1) {
      out << R"(<tr class="ruled"><td class="name" colspan=")" << table.header.size() << "\"><i>"
          << html_text(row.front().text) << "</i></td></tr>\n";
      continue;
    }
    out << (&row + table.summary_rows == &table.rows.back() + 1 ? "<tr class=\"ruled\">" : "<tr>");
    for (std::size_t column = 0; column < row.size(); ++column) {
      const std::string text = html_text(row[column].text);
      out << "<td" << style(column) << (row[column].bold ? concat("<b>", text, "</b>") : text)
          << "</td>";
    }
    out << "</tr>\n";
  }
  out << "</tbody></table>\n";
  for (const std::string& footnote : table.footnotes) {
    out << "<p class=\"footnote\">" << html_text(footnote) << "</p>\n";
  }
  out << "</figure>\n";
}

}  // namespace

std::string to_html(const ReportTable& table) {
  std::ostringstream out;
  write_html(out << html_style, table);
  return out.str() + "</div>\n";
}

std::string to_html(const Document& document) {
  return concat(html_head, "<title>", html_text(document.front().heading), "</title>\n",
                to_html_fragment(document), "</html>\n");
}

std::string to_html_fragment(const Document& document) {
  std::ostringstream out;
  out << html_style;
  for (const Section& section : document) {
    const char* tag = &section == &document.front() ? "h1>" : "h2>";
    out << '<' << tag << html_text(section.heading) << "</" << tag << '\n';
    for (const std::string& paragraph : section.paragraphs) {
      out << "<p>" << html_text(paragraph) << "</p>\n";
    }
    for (const ReportTable& table : section.tables) {
      write_html(out, table);
    }
    // As an image, an SVG can run no script, and its ids meet no other's.
    for (const Figure& figure : section.figures) {
      if (figure.svg) {
        out << "<figure><figcaption>" << html_text(figure.caption) << "</figcaption>\n<img alt=\""
            << html_text(figure.caption) << "\" src=\"data:image/svg+xml;base64,"
            << base64(*figure.svg) << "\"></figure>\n";
      }
    }
  }
  out << "</div>\n";
  return out.str();
}

}  // namespace gramsmith::detail
