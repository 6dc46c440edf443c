#include <algorithm>
#include <unordered_map>
#include <unordered_set>

#include <gramsmith/experiments/files/delimited/point_ids.hpp>
#include <gramsmith/experiments/frontend/joining.hpp>
#include <gramsmith/experiments/pipeline/several_views.hpp>

namespace gramsmith::detail {
namespace {

bool is_named(const View& view) { return !view.data.row_names.empty(); }

bool has_row_numbers(const View& view) {
  const Texts& names = view.data.row_names;
  const std::size_t first = names.front() == "1" ? 1 : 0;
  for (std::size_t row = 0; row < names.size(); ++row) {
    if (names[row] != std::to_string(first + row)) {
      return false;
    }
  }
  return true;
}

/// Such names tell the order of a table's rows, and not which points they are.
bool only_counts_rows(const View& view) {
  return view.data.kind != DataKind::edges && has_row_numbers(view);
}

void require_distinct_names(const View& view) {
  std::unordered_set<std::string_view> seen;
  for (const std::string& name : view.data.row_names) {
    if (!seen.insert(name).second) {
      reject(view.source, ": several rows have the name ", excerpt(name),
             ", so the views cannot be joined by their names");
    }
  }
}

void place(View& view, arma::uvec points) {
  if (arma::unique(points).eval().n_elem != points.n_elem) {
    reject(view.source, ": two rows spell one name in different ways");
  }
  view.points = std::move(points);
}

/// An id that is new only by its letter case is more likely a spelling than another point.
void refuse_other_case(const View& view, const Texts& known) {
  const Texts& own = view.data.row_names;
  const std::unordered_set<std::string_view> listed(own.begin(), own.end());
  const std::unordered_set<std::string_view> old(known.begin(), known.end());
  std::unordered_map<std::string, std::string_view> unmatched;
  for (const std::string& name : known) {
    if (!listed.contains(name)) {
      unmatched.emplace(lower_case(name), name);
    }
  }
  for (const std::string& name : own) {
    if (const auto found = unmatched.find(lower_case(name));
        found != unmatched.end() && !old.contains(name)) {
      reject(view.source, " has the id ", excerpt(name), " where an earlier input has ",
             excerpt(found->second), "; spell the ids in the same letter case");
    }
  }
}

/// Returns the names of all points, in the order of their first appearance.
Texts join_by_names(std::deque<View>& views) {
  Texts names;
  for (View& view : views) {
    require_distinct_names(view);
    refuse_other_case(view, names);
    const PointIds known(names.size(), names);
    arma::uvec points(view.data.rows());
    for (arma::uword row = 0; row < points.n_elem; ++row) {
      const std::string& name = view.data.row_names[row];
      const bool is_new = known.count() == 0 || !known.contains(name);
      points[row] = is_new ? names.size() : known.find(name, row + 1);
      if (is_new) {
        names.push_back(name);
      }
    }
    place(view, std::move(points));
  }
  arma::uvec holders(names.size());
  for (const View& view : views) {
    holders(view.points) += 1;
  }
  for (const View& view : views) {
    if (holders(view.points).max() == 1) {
      const View& other = &view == &views.front() ? views.back() : views.front();
      reject("the views are joined by the names of their rows, but ", view.source,
             " shares none with the others: compare ", excerpt(view.data.row_names.front()),
             " and ", excerpt(other.data.row_names.front()), "; see ", OptionName{"id-column"});
    }
  }
  views.front().data.notes.push_back(concat("the views are joined by id, and ",
                                            arma::accu(holders == views.size()), " of the ",
                                            names.size(), " points are in all of them"));
  return names;
}

/// Beside rows without names, the nodes of a network are their numbers from 0, or all from 1.
void place_by_row_numbers(View& view, const View& unnamed) {
  const PointIds rows(unnamed.data.rows(), {});
  const Texts& nodes = view.data.row_names;
  if (view.data.kind != DataKind::edges ||
      (nodes.size() == rows.count() && has_row_numbers(view))) {
    return;
  }
  for (const std::string& node : nodes) {
    if (!rows.contains(node)) {
      reject(view.source, " has the node ", excerpt(node), ", which is no row number of ",
             unnamed.source, "; give that file a column of ids");
    }
  }
  arma::uvec points(nodes.size());
  std::ranges::transform(nodes, points.begin(),
                         [&](const std::string& node) { return rows.find(node, 0); });
  place(view, std::move(points));
  view.data.row_names.clear();
}

Texts join_by_order(std::deque<View>& views) {
  if (const auto unnamed = std::ranges::find_if_not(views, is_named); unnamed != views.end()) {
    for (View& view : views) {
      if (is_named(view)) {
        views.front().data.notes.push_back(concat(unnamed->source,
                                                  " has no ids, so it is joined to ", view.source,
                                                  " by the order of its rows"));
        place_by_row_numbers(view, *unnamed);
      }
    }
  }
  count_points(views, {});
  Texts names;
  for (const View& view : views) {
    const Texts& own = view.data.row_names;
    if (names.empty()) {
      names = own;
    } else if (!own.empty() && own != names) {
      const auto [expected, found] = std::ranges::mismatch(names, own);
      reject(view.source, ": row ", (found - own.begin()) + 1, " has the name ", excerpt(*found),
             " where an earlier input has ", excerpt(*expected),
             "; list the points in one order, or give every input a column of ids");
    }
  }
  return names;
}

Texts joined_classes(const std::deque<View>& views) {
  Texts classes;
  for (const View& view : views) {
    const Texts& own = view.data.true_labels;
    classes.resize(own.empty() ? classes.size() : points_in(views), "?");
    for (std::size_t row = 0; row < own.size(); ++row) {
      std::string& kept = classes[view.points.is_empty() ? row : view.points[row]];
      if (kept != "?" && kept != own[row]) {
        reject(view.source, ": row ", row + 1, " has the class ", excerpt(own[row]),
               " where an earlier input has ", excerpt(kept));
      }
      kept = own[row];
    }
  }
  return classes;
}

}  // namespace

void join_views(std::deque<View>& views) {
  if (views.size() < 2) {
    return;
  }
  const bool by_names = std::ranges::all_of(views, is_named) &&
                        !std::ranges::all_of(views, only_counts_rows) &&
                        std::ranges::any_of(views, [&](const View& view) {
                          return view.data.row_names != views.front().data.row_names;
                        });
  Texts names = by_names ? join_by_names(views) : join_by_order(views);
  const arma::uword count = points_in(views);
  views.front().data.true_labels = joined_classes(views);
  views.front().data.row_names = std::move(names);
  for (View& view : views) {
    if (view.points.n_elem == count && view.points.is_sorted()) {
      view.points.reset();
    }
  }
}

}  // namespace gramsmith::detail
