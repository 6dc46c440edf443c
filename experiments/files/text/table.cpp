#include <algorithm>
#include <array>
#include <unordered_map>

#include <gramsmith/experiments/files/delimited/layout.hpp>
#include <gramsmith/experiments/files/delimited/plain_rows.hpp>
#include <gramsmith/experiments/files/io/cell_values.hpp>
#include <gramsmith/experiments/files/text/formats.hpp>
#include <gramsmith/experiments/pipeline/message.hpp>
#include <gramsmith/framework/base/long_step.hpp>
#include <gramsmith/framework/base/thread_pool.hpp>

namespace gramsmith::detail {
namespace {

/// The header of a square matrix may list the rows' names in another order.
void order_columns_as_rows(Dataset& data) {
  if (data.column_names.size() != data.row_names.size() || data.column_names == data.row_names) {
    return;
  }
  std::unordered_map<std::string_view, arma::uword> unused;
  for (const std::string& name : data.column_names) {
    unused.emplace(name, unused.size());
  }
  std::vector<arma::uword> order;
  for (const std::string& name : data.row_names) {
    const auto column = unused.extract(name);
    if (column.empty()) {
      return;
    }
    order.push_back(column.mapped());
  }
  data.values = arma::mat(data.values.cols(arma::uvec(order)));
  data.column_names = data.row_names;
  data.notes.emplace_back("the columns were put in the order of the rows that have their names");
}

class TableBuilder {
 public:
  TableBuilder(const Layout& table, const ReadOptions& options)
      : columns_(table_roles(table, options)),
        id_(columns_.with(Role::id)),
        label_(columns_.with(Role::label)),
        values_(columns_.features().size()),
        style_(table, columns_.features(), options.decimal_mark,
               options.keep_missing ? NumberStyle::Missing::kept
                                    : NumberStyle::Missing::could_be_filled),
        plain_(columns_, table.separator, style_) {
    data_.notes = table.notes;
    columns_.announce(data_);
  }

  void add(const Row& row) {
    const auto place = [&](std::size_t column) {
      return concat("line ", row.line, ", ", columns_.describe(column));
    };
    std::ranges::transform(columns_.features(), values_.add().begin(), [&](std::size_t column) {
      return style_.read(row.cells[column], [&] { return place(column); });
    });
    for (std::size_t column = 0; column < columns_.width(); ++column) {
      if (columns_.role(column) == Role::text && is_stray_number(row.cells[column], column)) {
        reject(place(column), ": ", excerpt(row.cells[column]),
               " is a number below text or empty cells; use ",
               OptionName{"drop", columns_.flag_value(column)}, ", or list it in ",
               OptionName{"feature-columns"});
      }
    }
    add_texts(row.cells[id_.value_or(0)], row.cells[label_.value_or(0)], row.line);
  }

  void add_rest(RowReader& rows) {
    LineReader& lines = rows.lines();
    constexpr std::size_t batch_bytes = std::size_t{2} << 20;
    std::array<LineBatch, 2> batches;
    Row row;
    bool more = lines.next_batch(batch_bytes, batches[0]);
    // One thread reads the next batch while the caller parses this one.
    ThreadPool pool(std::min<std::size_t>(thread_count(), more ? 2 : 1), ThreadPool::Tasks::plain);
    LongStep step("reading");
    for (std::size_t turn = 0; more; turn = 1 - turn) {
      step.advance();
      pool.run(2, [&](std::size_t task, std::size_t /*thread*/) {
        if (task == 0) {
          add_batch(batches.at(turn), rows, row);
        } else {
          more = lines.next_batch(batch_bytes, batches.at(1 - turn));
        }
      });
    }
    rows.finish();
  }

  Dataset finish() {
    style_.finish(data_.notes);
    if (!data_.row_names.empty() && lower_case(data_.row_names.back()) == "total") {
      data_.notes.push_back(
          concat("line ", last_line_, " is read as a point; if it is a sum, remove it"));
    }
    data_.values = values_.finish();
    return std::move(data_);
  }

 private:
  void add_batch(const LineBatch& batch, RowReader& rows, Row& row) {
    const std::vector<PlainRow>& plain = plain_.parse(batch.lines);
    for (std::size_t k = 0; k < plain.size(); ++k) {
      const std::size_t line = batch.first_number + k;
      if (plain[k].values != nullptr && !rows.inside_row()) {
        std::copy_n(plain[k].values, columns_.features().size(), values_.add().begin());
        add_texts(plain[k].name, plain[k].label, line);
      } else if (rows.feed(batch.lines[k], line, row) &&
                 !is_comment(row, columns_.width(), id_ == 0U, data_.notes)) {
        require_width(row, columns_.width());
        add(row);
      }
    }
  }

  void add_texts(std::string_view name, std::string_view label, std::size_t line) {
    if (id_) {
      data_.row_names.emplace_back(name);
    }
    if (label_) {
      data_.true_labels.emplace_back(is_missing(label) ? "?" : label);
    }
    last_line_ = line;
  }

  Columns columns_;
  std::optional<std::size_t> id_;
  std::optional<std::size_t> label_;
  DenseRows values_;
  NumberStyle style_;
  PlainRows plain_;
  Dataset data_;
  std::size_t last_line_ = 0;
};

}  // namespace

Dataset parse_table(std::vector<Row> head, RowReader& rest, const ReadOptions& options) {
  const Layout table = find_table_layout(std::move(head), rest.separator(), options.label_column);
  TableBuilder builder(table, options);
  for (const Row& row : table.rows) {
    builder.add(row);
  }
  builder.add_rest(rest);
  Dataset data = builder.finish();
  if (options.kind != DataKind::features) {
    order_columns_as_rows(data);
  }
  return data;
}

}  // namespace gramsmith::detail
