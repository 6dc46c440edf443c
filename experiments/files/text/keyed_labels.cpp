#include <algorithm>
#include <set>

#include <boost/algorithm/string/join.hpp>

#include <gramsmith/experiments/files/delimited/column_names.hpp>
#include <gramsmith/experiments/files/delimited/layout.hpp>
#include <gramsmith/experiments/files/io/cell_values.hpp>
#include <gramsmith/experiments/files/io/numbers.hpp>
#include <gramsmith/experiments/files/text/formats.hpp>
#include <gramsmith/experiments/pipeline/message.hpp>

namespace gramsmith::detail {
namespace {

struct KeyedLabel {
  std::size_t line;
  std::string id;
  std::string label;
  /// The row's number of cells, if some have no role.
  std::size_t too_wide = 0;
};

std::vector<KeyedLabel> keyed_labels(const Layout& layout, std::optional<LabelColumns> named) {
  const auto [id, label] = named.value_or(LabelColumns{});
  std::vector<KeyedLabel> keyed;
  for (const Row& row : layout.rows) {
    KeyedLabel& one = keyed.emplace_back(
        KeyedLabel{row.line, std::string(row.at(id)), std::string(row.at(label))});
    if (row.used_width() <= (named ? layout.width : 2)) {
      continue;
    }
    // Between spaces, a label of several words is the rest of the row.
    const Texts rest(row.cells.begin() + 1, row.cells.end());
    if (layout.separator == ' ' && id == 0 && layout.header.size() <= 2 &&
        !std::ranges::all_of(rest, [](const auto& cell) { return parse_cell(cell).has_value(); })) {
      one.label = boost::algorithm::join(rest, std::string(1, ' '));
    } else {
      one.too_wide = row.used_width();
    }
  }
  return keyed;
}

/// R and MATLAB number rows from 1. Only a full list shows that.
bool count_from_zero(std::vector<KeyedLabel>& keyed, const PointIds& points) {
  std::set<std::uint64_t> ids;
  for (const KeyedLabel& one : keyed) {
    if (const auto id = parse_count(one.id)) {
      ids.insert(*id);
    }
  }
  if (points.named() || ids.empty() || ids.size() != points.count() || *ids.begin() != 1 ||
      *ids.rbegin() != points.count()) {
    return false;
  }
  for (KeyedLabel& one : keyed) {
    if (const auto id = parse_count(one.id)) {
      one.id = std::to_string(*id - 1);
    }
  }
  return true;
}

/// The number of different points that have a label beside them.
std::size_t count_listed(const std::vector<KeyedLabel>& keyed, const PointIds& points,
                         char separator) {
  std::set<std::string_view> found;
  std::size_t pairs = 0;
  for (const KeyedLabel& one : keyed) {
    if (!one.label.empty() && points.contains(one.id)) {
      found.insert(one.id);
      ++pairs;
    }
  }
  // Labels such as "1 star" begin with a number too, but repeat it.
  const bool few = 3 * found.size() < 2 * std::min<std::size_t>(keyed.size(), points.count());
  return separator == ' ' && few && (pairs != found.size() || keyed.size() == points.count())
             ? 0
             : found.size();
}

/// Ids from 0 would fit rows that are numbered from 1, each with the wrong point.
void refuse_shifted_ids(const std::vector<KeyedLabel>& keyed, const PointIds& points) {
  const auto lists = [&](const std::string& id) {
    return std::ranges::count(keyed, id, &KeyedLabel::id) > 0;
  };
  const std::string last = std::to_string(points.count());
  if (points.named() && !points.contains("0") && points.contains("1") && points.contains(last) &&
      !points.contains(std::to_string(points.count() + 1)) && lists("0") && !lists(last)) {
    reject("its ids count from 0, but the input's rows are named from 1 to ", last,
           "; use those names");
  }
}

Texts join_on_ids(const std::vector<KeyedLabel>& keyed, const PointIds& points, Texts& notes) {
  Texts labels(points.count(), "?");
  Texts unknown_ids;
  for (const KeyedLabel& one : keyed) {
    if (one.too_wide > 0) {
      reject("line ", one.line, " has ", one.too_wide,
             " cells, but a label file has a label, or an id and a label, on each row");
    }
    // An edge list cannot show the nodes that have no edge, and their labels do no harm.
    if (points.named() && !points.contains(one.id)) {
      unknown_ids.push_back(one.id);
      continue;
    }
    std::string& label = labels[points.find(one.id, one.line)];
    const std::string given = is_missing(one.label) ? "?" : one.label;
    if (label != "?" && label != given) {
      reject("line ", one.line, ": ", excerpt(one.id), " has the label ", excerpt(label),
             " already");
    }
    label = given;
  }
  if (!unknown_ids.empty()) {
    notes.push_back(
        concat("ids that name no row of the input were left out: ", excerpt(unknown_ids.front()),
               unknown_ids.size() > 1 ? concat(" and ", unknown_ids.size() - 1, " more") : ""));
  }
  return labels;
}

}  // namespace

std::optional<Texts> labels_by_id(const Texts& lines, const PointIds& points,
                                  const Texts& other_ids, Texts& notes) {
  const Layout layout = find_point_layout(lines, points, 1);
  const std::optional<LabelColumns> named = named_label_columns(layout.header);
  const std::string key = layout.header.empty() ? "" : layout.header[named ? named->id : 0];
  // Our own output heads the row names so, whatever their column was.
  if (const auto other = std::ranges::find(other_ids, plain_name(key), plain_name);
      other != other_ids.end() && plain_name(key) != "id") {
    reject("its ids are ", excerpt(*other),
           ", but that column of the input does not name its rows; give it to ",
           OptionName{"id-column"});
  }
  std::vector<KeyedLabel> keyed = keyed_labels(layout, named);
  const bool from_one = count_from_zero(keyed, points);
  const std::size_t listed = count_listed(keyed, points, layout.separator);
  if (listed == 0) {
    return std::nullopt;
  }
  refuse_shifted_ids(keyed, points);
  notes.insert(notes.end(), layout.notes.begin(), layout.notes.end());
  Texts labels = join_on_ids(keyed, points, notes);
  const char* numbers = from_one ? "which count from 1" : "which count from 0";
  notes.push_back(concat(listed, " of the ", points.count(), " points are listed by their ",
                         sign_of_id(key) == Sign::none || key == "id" ? "ids" : key, ", ",
                         points.named() ? "the row names" : numbers));
  return labels;
}

}  // namespace gramsmith::detail
