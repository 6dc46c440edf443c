#include <algorithm>
#include <iterator>
#include <numeric>

#include <gramsmith/framework/base/errors.hpp>
#include <gramsmith/framework/model/problem.hpp>

namespace gramsmith::detail {
namespace {

std::string method_of_block(const Problem& problem, const Members& block) {
  if (problem.of_kind(block, SetKind::spectral).empty()) {
    return "one projection";
  }
  const bool may_be_partial =
      problem.fused && std::ranges::any_of(block, [&](std::size_t member) {
        return problem.sets[member].implies_psd && problem.sets[member].convex;
      });
  return may_be_partial ? "one eigendecomposition, partial while the rank is low"
                        : "one full eigendecomposition";
}

}  // namespace

bool Problem::convex_sets() const { return std::ranges::all_of(sets, &AnySet::convex); }

Members Problem::all() const {
  Members members(sets.size());
  std::iota(members.begin(), members.end(), 0);
  return members;
}

bool Problem::single_projection() const {
  return objective.squared_distance && (blocks.empty() || block_share() == 1.0);
}

double Problem::block_share() const {
  if (!fused || !objective.squared_distance || blocks.size() != 1) {
    return 0.0;
  }
  return graph_step.empty() ? 1.0 : 0.5;
}

bool Problem::may_share_rows() const {
  return fused && objective.convex && !blocks.empty() && !graph_step.empty() &&
         of_kind(graph_step, SetKind::row_sums).empty() &&
         !of_kind(blocks.front(), SetKind::row_sums).empty();
}

Members Problem::of_kind(const Members& members, SetKind kind) const {
  Members found;
  std::ranges::copy_if(members, std::back_inserter(found),
                       [&](std::size_t member) { return sets[member].kind == kind; });
  return found;
}

std::string Problem::names(const Members& members) const {
  std::string text;
  for (std::size_t i = 0; i < members.size(); ++i) {
    if (i > 0) {
      text += i + 1 == members.size() ? " and " : ", ";
    }
    const std::string& name = sets[members[i]].name;
    const bool repeated =
        std::ranges::any_of(std::span(members).first(i),
                            [&](std::size_t earlier) { return sets[earlier].name == name; });
    text += (repeated ? "another " : "") + name;
  }
  return text;
}

std::string Problem::describe() const {
  std::string text =
      concat(objective.name, " objective, ",
             single_projection() ? "solved by a single projection" : "solved by splitting", '\n');
  for (const Members& block : blocks) {
    text += concat("block: ", names(block), ", by ", method_of_block(*this, block), '\n');
  }
  if (!objective.entrywise) {
    text += concat("block: ", objective.name, ", by its proximal map\n");
  }
  const bool has_rows = !of_kind(graph_step, SetKind::row_sums).empty();
  return text + concat("graph step: ", graph_step.empty() ? "symmetry" : names(graph_step), ", by ",
                       has_rows ? "Newton's method on the row multipliers" : "one entrywise pass",
                       '\n');
}

void Problem::plan(bool fuse) {
  fused = fuse;
  graph_step.clear();
  const bool spectral_block = fuse && std::ranges::any_of(sets, &AnySet::shares_spectrum);
  blocks.assign(spectral_block ? 1 : 0, {});
  for (const std::size_t member : all()) {
    const Place place = place_of(sets[member], objective, fuse, spectral_block);
    if (place == Place::own_block) {
      blocks.push_back({member});
    } else {
      (place == Place::graph_step ? graph_step : blocks.front()).push_back(member);
    }
  }
}

arma::vec tabulate_row_sums(const AnySet& set, arma::uword n) {
  arma::vec sums(n);
  for (arma::uword row = 0; row < n; ++row) {
    sums[row] = set.row_sum(row);
  }
  if (!sums.is_finite()) {
    reject("the set ", set.name, " asks for a row sum that is not finite");
  }
  return sums;
}

}  // namespace gramsmith::detail
