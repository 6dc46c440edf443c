#include <algorithm>
#include <set>
#include <unordered_set>

#include <gramsmith/experiments/files/delimited/column_names.hpp>
#include <gramsmith/experiments/files/delimited/layout.hpp>
#include <gramsmith/experiments/files/delimited/roles.hpp>
#include <gramsmith/experiments/files/io/numbers.hpp>
#include <gramsmith/experiments/files/text/formats.hpp>

namespace gramsmith::detail {
namespace {

struct Linking {
  /// Pairs seldom come up again in an edge list, and categories in a table do.
  bool pairs_differ = false;
  /// Nodes come up again and again, and at either end.
  bool nodes_recur = false;
  /// A good share of them stand at both ends.
  bool ends_alike = false;
};

Linking linking_of(const Layout& layout, std::size_t source, std::size_t target) {
  const auto is_quantity = [](std::string_view cell) {
    return parse_cell(cell) && !parse_count(cell);
  };
  std::unordered_set<std::string_view> sources;
  std::unordered_set<std::string_view> targets;
  std::set<std::pair<std::string_view, std::string_view>> pairs;
  for (const Row& row : layout.rows) {
    if (row.used_width() != layout.width) {
      continue;
    }
    if (is_quantity(row.at(source)) || is_quantity(row.at(target))) {
      return {};
    }
    sources.insert(row.at(source));
    targets.insert(row.at(target));
    pairs.emplace(row.at(source), row.at(target));
  }
  const std::size_t fewer = std::min(sources.size(), targets.size());
  sources.merge(targets);  // What is left in `targets` is in both.
  return {pairs.size() > 3 && 3 * pairs.size() >= 2 * layout.rows.size(),
          !targets.empty() && sources.size() <= pairs.size() + 1, 4 * targets.size() >= fewer};
}

/// Beside the ends and a weight that is named as one, so that the rows could be points.
bool has_other_numbers(const Layout& layout, const Columns& columns) {
  for (std::size_t column = 0; column < layout.width; ++column) {
    const Role role = columns.role(column);
    if (role != Role::source && role != Role::target && column != named_weight(layout.header) &&
        facts_of(layout.rows, column).numbers > 0) {
      return true;
    }
  }
  return false;
}

Likeness likeness_of(const Layout& layout) {
  const Columns columns = pair_roles(layout, {});
  const std::size_t source = columns.with(Role::source).value_or(0);
  const std::size_t target = columns.with(Role::target).value_or(1);
  const std::optional<NamedEnds> ends = named_ends(layout.header);
  const bool has_more = layout.width > std::max(target, columns.with(Role::weight).value_or(0)) + 1;
  const bool worded =
      facts_of(layout.rows, source).is_text() && facts_of(layout.rows, target).is_text();
  const bool telling = ends && ends->sign == Sign::strong;
  if ((telling || (ends && worded)) && !has_other_numbers(layout, columns)) {
    return Likeness::plain;
  }
  if (telling && source < 2 && target == source + 1) {
    return has_more ? Likeness::some : Likeness::plain;
  }
  // Whole numbers below other names, such as age and income or pc1 and pc2, are features.
  const bool may_be_numbered =
      columns.open().empty() && layout.width <= 4 &&
      (layout.header.empty() || (ends && !has_more && !columns.name(source).ends_with('1')));
  if (!worded && !may_be_numbered) {
    return Likeness::none;
  }
  const Linking linking = linking_of(layout, source, target);
  if (worded && ends) {
    if (plain_name(layout.header.back()) == "combinedscore") {
      return Likeness::plain;
    }
    return linking.pairs_differ ? Likeness::some : Likeness::none;
  }
  // First and last names overlap a little too.
  const bool recur = linking.nodes_recur && (may_be_numbered || !has_more || linking.ends_alike);
  return linking.pairs_differ && recur ? Likeness::some : Likeness::none;
}

}  // namespace

Likeness likeness_to_edges(std::span<const Row> rows, char separator) {
  if (rows.empty()) {
    return Likeness::none;
  }
  if (konect_banner(rows.front())) {
    return Likeness::plain;
  }
  // The ends stand in front, so a wide table need not be copied whole.
  constexpr std::size_t columns_looked_at = 32;
  std::vector<Row> fronts;
  for (const Row& row : rows) {
    const auto front = std::span(row.cells).first(std::min(row.cells.size(), columns_looked_at));
    fronts.push_back({row.line, {front.begin(), front.end()}, row.quoted});
  }
  std::erase_if(fronts, [](const Row& row) { return row.used_width() == 0; });
  const Layout layout = find_edge_layout(std::move(fronts), separator);
  return layout.rows.empty() ? Likeness::none : likeness_of(layout);
}

}  // namespace gramsmith::detail
