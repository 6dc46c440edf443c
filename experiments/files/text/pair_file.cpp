#include <gramsmith/experiments/files/delimited/layout.hpp>
#include <gramsmith/experiments/files/delimited/number_style.hpp>
#include <gramsmith/experiments/files/delimited/roles.hpp>
#include <gramsmith/experiments/files/text/formats.hpp>
#include <gramsmith/experiments/pipeline/message.hpp>

namespace gramsmith::detail {
namespace {

[[noreturn]] void refuse_pair(const Row& row, bool with_values) {
  reject("line ", row.line, " has ", row.used_width(), row.used_width() == 1 ? " cell" : " cells",
         ", but each row needs two points", with_values ? " and a number" : " and nothing else");
}

std::vector<Entry> entries_of(Layout& layout, const PointIds& points, bool with_values) {
  // Without a header, no column can be told to be something else.
  const bool headed = layout.header.size() > 1;
  if (!headed) {
    layout.header.clear();
    layout.width = with_values ? 3 : 2;
  }
  const Columns columns = pair_roles(
      layout,
      {.weight_column = !headed && with_values ? std::optional<std::string>("3") : std::nullopt});
  const std::optional<std::size_t> value = columns.with(Role::weight);
  if (value.has_value() != with_values || !columns.open().empty()) {
    refuse_pair(layout.rows.front(), with_values);
  }
  const std::size_t source = columns.with(Role::source).value_or(0);
  const std::size_t target = columns.with(Role::target).value_or(1);
  NumberStyle style(layout, columns.all_with(Role::weight), std::nullopt);
  std::vector<Entry> entries;
  for (const Row& row : layout.rows) {
    if (row.used_width() > layout.width || row.at(target).empty() ||
        (value && row.at(*value).empty())) {
      refuse_pair(row, with_values);
    }
    entries.push_back(
        {points.find(std::string(row.at(source)), row.line),
         points.find(std::string(row.at(target)), row.line),
         value ? style.read(row.at(*value), [&] { return concat("line ", row.line); }) : 0.0});
  }
  style.finish(layout.notes);
  return entries;
}

}  // namespace

std::vector<Entry> read_pairs(const Path& path, const PointIds& points, bool with_values,
                              std::vector<std::string>& notes) {
  return naming_file(path, [&] {
    Layout layout = find_point_layout(read_lines_but_comments(path), points, 2);
    if (layout.rows.empty()) {
      reject("holds no pair of points; they go by ",
             !points.named() ? "ids from 0" : "the input's row names");
    }
    if (const Row& first = layout.rows.front();
        layout.notes.empty() && with_values && first.cells == Texts{"0", "1", "2"}) {
      layout.notes.push_back(concat(
          "line ", first.line,
          " is read as a pair; if it is the header that pandas gives unnamed columns, remove it"));
    }
    std::vector<Entry> entries = entries_of(layout, points, with_values);
    for (const std::string& note : layout.notes) {
      notes.push_back(concat(path.string(), ": ", note));
    }
    return entries;
  });
}

}  // namespace gramsmith::detail
