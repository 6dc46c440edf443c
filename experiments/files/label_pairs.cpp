#include <algorithm>
#include <functional>
#include <set>
#include <span>
#include <utility>

#include <boost/algorithm/string/join.hpp>

#include <gramsmith/experiments/files/delimited.hpp>
#include <gramsmith/experiments/files/label_pairs.hpp>
#include <gramsmith/experiments/files/numbers.hpp>

namespace gramsmith::detail {
namespace {

/// R and MATLAB number rows from 1. Only a full list shows that.
bool counts_from_one(const std::vector<Row>& rows, const PointIds& points) {
  std::set<std::uint64_t> ids;
  for (const Row& row : rows) {
    if (const auto id = parse_count(row.cells.front())) {
      ids.insert(*id);
    }
  }
  return !points.named() && ids.size() == points.count() && !ids.empty() && *ids.begin() == 1 &&
         *ids.rbegin() == points.count();
}

/// Below a header with `id` and a name for labels, such as our own output has, drops the other
/// columns.
void keep_named_columns(std::vector<Row>& rows) {
  const auto find = [](const Row& row, std::initializer_list<std::string_view> names) {
    return static_cast<std::size_t>(std::ranges::find_first_of(row.cells, names, {}, lower_case) -
                                    row.cells.begin());
  };
  for (auto header = rows.begin(); header != rows.end() && header - rows.begin() < 5; ++header) {
    const std::size_t id = find(*header, {"id"});
    const std::size_t label = find(*header, {"label", "class", "cluster"});
    if (const std::size_t last = std::max(id, label); last < header->cells.size()) {
      const bool plain = id == 0 && header->used_width() == 2;
      for (Row& row : std::span(header, plain ? header : rows.end())) {
        row.cells.resize(std::max(row.cells.size(), last + 1));
        row.cells = {row.cells[id], row.cells[label]};
      }
      return;
    }
  }
}

/// The rows under one separator, with ids from 0.
struct Reading {
  std::vector<Row> rows;
  bool from_one = false;
  /// Different points that have a label beside them.
  std::size_t points = 0;
};

Reading read_with(const Texts& lines, char separator, const PointIds& points) {
  Reading reading;
  try {
    reading.rows = split_rows(lines, separator);
  } catch (const InputError&) {
    return reading;  // Its quotes close only under another separator.
  }
  keep_named_columns(reading.rows);
  reading.from_one = counts_from_one(reading.rows, points);
  std::set<std::string> found;
  for (Row& row : reading.rows) {
    if (const auto id = parse_count(row.cells.front()); id && reading.from_one) {
      row.cells.front() = std::to_string(*id - 1);
    }
    if (separator == ' ' && row.cells.size() > 2 &&
        std::any_of(row.cells.begin() + 1, row.cells.end(), std::not_fn(parse_cell))) {
      row.cells = {row.cells.front(),
                   boost::algorithm::join(Texts(row.cells.begin() + 1, row.cells.end()), " ")};
    }
    if (row.used_width() > 1 && points.contains(row.cells.front())) {
      found.insert(row.cells.front());
    }
  }
  reading.points = found.size();
  // Labels such as "1 star" begin with a number too, but repeat it.
  if (separator == ' ' &&
      3 * found.size() < 2 * std::min<std::size_t>(reading.rows.size(), points.count())) {
    const auto is_pair = [&](const Row& row) {
      return row.used_width() > 1 && points.contains(row.cells.front());
    };
    reading.points = std::cmp_equal(std::ranges::count_if(reading.rows, is_pair), found.size()) &&
                             reading.rows.size() != points.count()
                         ? found.size()
                         : 0;
  }
  return reading;
}

void require_two_cells(const Row& row) {
  if (row.used_width() > 2) {
    reject("line ", row.line, " has ", row.used_width(),
           " cells, but a label file has a label, or an id and a label, on each row");
  }
}

}  // namespace

std::optional<Texts> labels_by_id(const Texts& lines, const PointIds& points, Texts& notes) {
  Reading best;
  for (const char separator : {'\t', ';', ',', '|', ' '}) {
    if (Reading reading = read_with(lines, separator, points); reading.points > best.points) {
      best = std::move(reading);
    }
  }
  if (best.points == 0) {
    return std::nullopt;
  }
  const auto body = std::ranges::find_if(best.rows, [&](const Row& row) {
    return points.contains(row.cells.front()) || parse_cell(row.cells.front());
  });
  if (body != best.rows.begin()) {
    notes.push_back(concat("the labels begin on line ", body->line, ", below ",
                           excerpt(boost::algorithm::join(std::prev(body)->cells, " "))));
  }
  Texts labels(points.count(), "?");
  Texts strangers;
  for (const Row& row : std::span(body, best.rows.end())) {
    require_two_cells(row);
    // An edge list cannot show the nodes that have no edge, and their labels do no harm.
    if (points.named() && !points.contains(row.cells.front())) {
      strangers.push_back(row.cells.front());
      continue;
    }
    std::string& label = labels[points.find(row.cells.front(), row.line)];
    const std::string given = row.used_width() > 1 ? row.cells[1] : "?";
    if (label != "?" && label != given) {
      reject("line ", row.line, ": ", excerpt(row.cells.front()), " has the label ", excerpt(label),
             " already");
    }
    label = given;
  }
  if (!strangers.empty()) {
    notes.push_back(
        concat("ids that name no row of the input were left out: ", excerpt(strangers.front()),
               strangers.size() > 1 ? concat(" and ", strangers.size() - 1, " more") : ""));
  }
  const char* ids = best.from_one ? "which count from 1" : "which count from 0";
  notes.push_back(concat(best.points, " of the ", points.count(),
                         " points are listed by their ids, ",
                         points.named() ? "the row names" : ids));
  return labels;
}

}  // namespace gramsmith::detail
