#pragma once

#include <deque>

#include <gramsmith/experiments/pipeline/input.hpp>

// The steps of `build_input`.
namespace gramsmith::detail {

inline bool is_features(const Settings& settings) { return settings.kind == DataKind::features; }

/// Records the view. Refuses one that is not of its kind, and repairs one that nearly is.
void check_view(View& view, bool alone, const Settings& settings, InputForm form,
                const Console& console, Input& input);

void build_kernels(std::deque<View>& views, Settings& settings, const Console& console,
                   Input& input);

void build_graph(std::deque<View>& views, const Settings& settings, InputForm form,
                 const Console& console, Input& input);

}  // namespace gramsmith::detail
