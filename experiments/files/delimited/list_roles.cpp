// The roles in files whose rows name points: edge lists and pair files.

#include <gramsmith/experiments/files/delimited/column_names.hpp>
#include <gramsmith/experiments/files/delimited/roles.hpp>
#include <gramsmith/experiments/pipeline/message.hpp>

namespace gramsmith::detail {
namespace {

bool names_row_numbers(std::string_view name) {
  return names_an_index(name) || plain_name(name) == "id" || plain_name(name) == "edgeid";
}

void assign_ends(Columns& columns) {
  std::vector<std::size_t> open = columns.open();
  const auto ends = named_ends(columns.header());
  if (ends && columns.role(ends->source) == Role::open &&
      columns.role(ends->target) == Role::open) {
    open = {ends->source, ends->target};
  } else if (!columns.header().empty() && columns.role(0) == Role::open &&
             names_row_numbers(columns.name(0)) && open.size() > 2) {
    open.erase(open.begin());
  }
  if (open.size() < 2) {
    reject("has no two columns left for the ends of an edge");
  }
  columns.assign(open[0], Role::source);
  columns.assign(open[1], Role::target);
}

/// Why a column cannot be the weight, or nothing.
std::string_view why_no_weight(const Columns& columns, std::size_t column,
                               const ColumnFacts& facts) {
  const std::string_view name = columns.name(column);
  const bool headed = !columns.header().empty();
  if (headed && (names_row_numbers(name) || sign_of_id(name) == Sign::strong)) {
    return "holds ids";
  }
  const Sign sign = sign_of_date(name);
  const bool telling = sign == Sign::weak || (!headed && facts.rows >= rows_to_show_a_pattern);
  if (sign == Sign::strong || facts.dates > facts.numbers ||
      (telling && (facts.unix_times || facts.packed_dates))) {
    return "holds dates or times";
  }
  // Without a header, a third cell that is no number is a faulty weight.
  return headed && facts.numbers + facts.unreadable_numbers == 0 ? "holds no numbers" : "";
}

}  // namespace

Columns pair_roles(const Layout& layout, const ReadOptions& options) {
  Columns columns(layout.header, layout.width,
                  {.weight_column = options.weight_column, .drop = options.drop});
  if (const auto named = named_weight(layout.header);
      named && layout.width > 2 && !options.weight_column && columns.role(*named) == Role::open) {
    columns.assign(*named, Role::weight);
  }
  assign_ends(columns);
  const bool settled = options.weight_column || columns.with(Role::weight);
  for (const std::size_t column : columns.open()) {
    const std::string_view why =
        settled ? "is not the weight"
                : why_no_weight(columns, column, facts_of(layout.rows, column));
    if (!why.empty()) {
      columns.leave_out(column, why);
    }
  }
  if (const std::vector<std::size_t> open = columns.open(); open.size() == 1) {
    columns.assign(open.front(), Role::weight);
  }
  return columns;
}

EdgeRoles edge_roles(const Layout& layout, const ReadOptions& options) {
  EdgeRoles roles{pair_roles(layout, options), options.kind == DataKind::distance};
  const Columns& columns = roles.columns;
  if (const std::vector<std::size_t> open = columns.open(); !open.empty()) {
    reject("has ", layout.width, " columns, and ", columns.describe(open[0]), " or ",
           columns.describe(open[1]), " could be the weight; pick one, as in ",
           OptionName{"weight-column", columns.flag_value(open[0])}, ", or use ",
           OptionName{"weight-column", "none"});
  }
  const std::optional<std::size_t> weight = columns.with(Role::weight);
  if (!weight && roles.distances) {
    reject("has no column of distances beside the two nodes of each row");
  }
  if (!weight || roles.distances || options.kind == DataKind::similarity) {
    return roles;
  }
  const Sign sign = sign_of_distance(columns.name(*weight));
  if (sign == Sign::weak && !options.weight_column) {
    reject(columns.describe(*weight), " could hold distances or strengths; use ",
           OptionName{"kind", "distance"}, " if close nodes have small values, ",
           OptionName{"weight-column", columns.flag_value(*weight)},
           " if they have large ones, or ", OptionName{"weight-column", "none"});
  }
  roles.distances = sign == Sign::strong;
  return roles;
}

}  // namespace gramsmith::detail
