#include <algorithm>

#include <gramsmith/experiments/files/delimited/column_names.hpp>
#include <gramsmith/experiments/files/delimited/roles.hpp>
#include <gramsmith/experiments/files/io/cell_values.hpp>
#include <gramsmith/experiments/files/io/numbers.hpp>
#include <gramsmith/experiments/pipeline/message.hpp>

namespace gramsmith::detail {
namespace {

/// How good a column is as the row names. The best one gets the role.
enum class IdClaim : unsigned char { none, dates, name, counter, index, id, first_words };

bool nearly_all_differ(const ColumnFacts& facts) { return 10 * facts.different >= 9 * facts.rows; }

IdClaim id_claim(const Columns& columns, std::size_t column, const ColumnFacts& facts) {
  const std::string_view name = columns.name(column);
  const bool first_differ = column == 0 && facts.is_text() && 2 * facts.different > facts.rows;
  if (first_differ && facts.dates == 0 && !names_classes(name)) {
    return IdClaim::first_words;
  }
  const Sign sign = sign_of_id(name);
  if (lower_case(std::string(name)) == "id" ||
      (sign == Sign::strong && (facts.is_text() || facts.is_whole()) && nearly_all_differ(facts))) {
    return IdClaim::id;
  }
  if (column == 0 && !columns.header().empty() && names_an_index(name)) {
    return IdClaim::index;
  }
  if (sign == Sign::weak && facts.is_whole() && facts.rows > 2 &&
      (facts.consecutive || (facts.rising && facts.rows >= rows_to_show_a_pattern))) {
    return IdClaim::counter;
  }
  if (plain_name(name) == "name" && facts.is_text()) {
    return IdClaim::name;
  }
  return first_differ ? IdClaim::dates : IdClaim::none;
}

void pick_id(Columns& columns, std::span<const ColumnFacts> facts) {
  const std::vector<std::size_t> open = columns.open();
  const auto claim = [&](std::size_t column) { return id_claim(columns, column, facts[column]); };
  const auto best = std::ranges::max_element(open, {}, claim);
  if (best != open.end() && claim(*best) != IdClaim::none) {
    columns.assign(*best, Role::id);
  }
}

bool holds_classes(std::string_view name, const ColumnFacts& facts) {
  return (facts.is_whole() || facts.words > 0) && names_classes(name) &&
         (facts.rows < rows_to_show_a_pattern || 2 * facts.different <= facts.rows);
}

bool holds_dates(std::string_view name, const ColumnFacts& facts) {
  if (facts.numbers == 0) {
    return facts.dates > 0;
  }
  const Sign sign = sign_of_date(name);
  return sign == Sign::strong ||
         (sign == Sign::weak && (facts.unix_times || facts.day_counts || facts.packed_dates)) ||
         (facts.packed_dates && facts.rows >= rows_to_show_a_pattern);
}

/// An id or a time would outweigh the true features, and a true feature must not be lost.
void refuse_doubt(const Columns& columns, std::size_t column, const ColumnFacts& facts,
                  bool ids_wanted) {
  if (facts.rows < rows_to_show_a_pattern) {
    return;
  }
  const std::string value = columns.flag_value(column);
  const bool counts = facts.consecutive && (facts.rising || column == 0);
  if (ids_wanted && (counts || (facts.is_whole() && nearly_all_differ(facts) &&
                                sign_of_id(columns.name(column)) == Sign::weak))) {
    reject(columns.describe(column), counts ? " counts the rows" : " differs in each row",
           ", so it could be an id or a feature; for an id, use ", OptionName{"id-column", value},
           " or ", OptionName{"drop", value}, "; for a feature, use ",
           OptionName{"id-column", "none"}, " or list it in ", OptionName{"feature-columns"});
  }
  if ((facts.unix_times || (facts.day_counts && facts.is_whole())) && facts.rising) {
    reject(columns.describe(column), " could hold time stamps or a feature; use ",
           OptionName{"drop", value}, ", or list it in ", OptionName{"feature-columns"});
  }
}

bool holds_numbers(std::size_t column, const ColumnFacts& facts) {
  // Codes such as "12-A" or "3/7" are usual in front.
  return facts.numbers > 0 || (column > 0 && facts.unreadable_numbers > 0);
}

/// The header of a square matrix names points, and says nothing of its columns.
bool is_matrix(const Layout& layout, const ReadOptions& options) {
  if (options.kind) {
    return options.kind != DataKind::features;
  }
  return layout.header.empty()
             ? layout.rows.size() > 2 && layout.first_column_repeats(layout.rows.front().cells)
             : layout.first_column_repeats(std::span(layout.header).subspan(1));
}

void assign_matrix_roles(Columns& columns, const Layout& layout, std::span<const ColumnFacts> facts,
                         const ReadOptions& options) {
  const bool framed = !layout.header.empty() && !parse_cell(layout.header.front()) &&
                      layout.first_column_repeats(std::span(layout.header).subspan(1));
  for (const std::size_t column : columns.open()) {
    const bool may_name =
        !options.id_column && !columns.with(Role::id) && (column == 0 || facts[column].is_text());
    if (may_name &&
        ((column == 0 && framed) || id_claim(columns, column, facts[column]) != IdClaim::none)) {
      columns.assign(column, Role::id);
    } else if (!options.feature_columns.empty()) {
      columns.assign(column, Role::left_out);
    } else if (holds_numbers(column, facts[column])) {
      columns.assign(column, Role::feature);
    } else {
      columns.leave_out(column, "holds no numbers", Role::text);
    }
  }
}

/// A column `id` and the index of pandas are no guess.
void record_guesses(Columns& columns, std::span<const std::size_t> guessed,
                    std::span<const ColumnFacts> facts) {
  for (const std::size_t column : guessed) {
    const std::string name = lower_case(std::string(columns.name(column)));
    const bool certain =
        (name == "id" && columns.role(column) == Role::id) || (column == 0 && names_an_index(name));
    if (facts[column].numbers > 0 && !facts[column].is_text() && !certain &&
        columns.role(column) != Role::feature) {
      columns.set_aside(column);
    }
  }
}

void require_features(const Columns& columns) {
  if (columns.features().empty()) {
    reject("has no column of numbers that could be a feature; ", OptionName{"feature-columns"},
           " picks some, and ", OptionName{"kind", "edges"}, " reads a list of edges");
  }
}

}  // namespace

void assign_table_roles(Columns& columns, std::span<const ColumnFacts> facts,
                        const ReadOptions& options) {
  const std::vector<std::size_t> guessed =
      options.feature_columns.empty() ? columns.open() : std::vector<std::size_t>();
  if (!options.id_column) {
    pick_id(columns, facts);
  }
  const bool ids_wanted = options.id_column != "none";
  bool labelled = columns.with(Role::label).has_value();
  const std::vector<std::size_t> open = columns.open();
  const bool only_one = std::ranges::count_if(open, [&](std::size_t column) {
                          return facts[column].numbers > 0;
                        }) == 1;
  for (const std::size_t column : open) {
    const ColumnFacts& own = facts[column];
    const std::string_view name = columns.name(column);
    if (!labelled && holds_classes(name, own) && (!only_one || own.numbers == 0)) {
      // The user's own choice of classes stands in another file.
      options.label_column ? columns.leave_out(column, "holds other classes")
                           : columns.assign(column, Role::label);
      labelled = true;
    } else if (!options.feature_columns.empty()) {
      columns.assign(column, Role::left_out);
    } else if (holds_dates(name, own)) {
      columns.leave_out(column, "holds dates or times");
    } else if (ids_wanted && (id_claim(columns, column, own) >= IdClaim::counter ||
                              (own.fractions == 0 && sign_of_id(name) == Sign::strong))) {
      columns.leave_out(column, "holds ids");
    } else if (!holds_numbers(column, own)) {
      columns.leave_out(column, "holds no numbers", Role::text);
    } else {
      if (!only_one) {
        refuse_doubt(columns, column, own, ids_wanted);
      }
      columns.assign(column, Role::feature);
    }
  }
  record_guesses(columns, guessed, facts);
  require_features(columns);
}

Columns table_roles(const Layout& layout, const ReadOptions& options) {
  Columns columns(layout.header, layout.width, options);
  std::vector<ColumnFacts> facts(layout.width);
  for (std::size_t column = 0; column < layout.width; ++column) {
    facts[column] = facts_of(layout.rows, column);
  }
  if (is_matrix(layout, options)) {
    assign_matrix_roles(columns, layout, facts, options);
    require_features(columns);
  } else {
    assign_table_roles(columns, facts, options);
  }
  return columns;
}

}  // namespace gramsmith::detail
