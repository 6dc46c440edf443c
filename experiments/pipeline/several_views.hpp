#pragma once

#include <deque>

#include <gramsmith/experiments/pipeline/input.hpp>

// What only an input of several views needs: their points, their kinds and their fusion.
namespace gramsmith::detail {

/// A row without any value is a point that its view lacks. Refuses one that all views lack.
void drop_absent_rows(std::deque<View>& views, const Settings& settings);

/// Gives a view that holds all points their common order.
void put_in_order(View& view, bool is_graph);

/// The number of points in all views together.
arma::uword points_in(const std::deque<View>& views);

/// Settles `kind`, and `view_kinds` if the views differ in it.
void resolve_kinds(const std::deque<View>& views, Settings& settings, bool as_kernels);

/// Once the affinity is known. It is empty for one view.
void resolve_fusion(const std::deque<View>& views, Settings& settings, bool as_kernels);

/// With the kind of that view, and without the options that are for other kinds.
Settings settings_of_view(const Settings& settings, std::size_t view);

/// Replaces `input`'s graph by the joint one of `graphs`, which has one for each view. Returns the
/// joint coordinates.
arma::mat fuse_graphs(const std::deque<View>& views, std::vector<GraphMatrix> graphs,
                      const Settings& settings, Input& input);

}  // namespace gramsmith::detail
