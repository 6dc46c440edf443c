#include <algorithm>
#include <cmath>
#include <numbers>
#include <ranges>
#include <utility>

#include <gramsmith/framework/base/memory.hpp>
#include <gramsmith/solvers/factored/audit.hpp>
#include <gramsmith/solvers/factored/extraction.hpp>
#include <gramsmith/solvers/factored/krylov.hpp>

namespace gramsmith::detail {
namespace {

/// Appends the entries of a tile that are out of bounds, or have special ones. A shift is meant to
/// give zeros, so with one it also appends those that a multiplier holds at their lower bound.
void list_tile(const FactoredLayout& layout, const SparsePart& part, const Tile& tile,
               Patch<double> entries, std::vector<ListedEntry>& listed) {
  const auto list = [&](std::size_t i, std::size_t j, const Interval& bounds) {
    // The usual bounds allow the zero that is left.
    const double entry = std::exchange(entries.column(j)[i], 0.0);
    const double value = std::clamp(entry, bounds.lower, bounds.upper);
    listed.push_back({static_cast<std::uint32_t>(part.nodes[tile.top + i]),
                      static_cast<std::uint32_t>(part.nodes[tile.left + j]), layout.unit * value,
                      layout.unit * (value - entry)});
  };
  std::vector<bool> held(layout.shift > 0.0 ? tile.height * tile.width : 0);
  if (!held.empty()) {
    tile.for_each_multiplier([&](std::size_t i, std::size_t j, float multiplier) {
      held[i + (j * tile.height)] = multiplier > 0;
    });
  }
  const auto is_held = [&](std::size_t i, std::size_t j) {
    return !held.empty() && held[i + (j * tile.height)];
  };
  tile.special.for_each([&](std::size_t k, std::size_t i, std::size_t j) {
    const Interval& bounds = layout.intervals[tile.intervals[k]];
    list(i, j, is_held(i, j) ? Interval{bounds.lower, bounds.lower} : bounds);
  });
  const Interval usual = layout.intervals.front();
  for (std::size_t j = 0; j < tile.width; ++j) {
    for (std::size_t i = tile.first_row(j); i < tile.height; ++i) {
      const Interval bounds{usual.lower, is_held(i, j) ? usual.lower : usual.upper};
      if (entries.column(j)[i] < bounds.lower || entries.column(j)[i] > bounds.upper) {
        list(i, j, bounds);
      }
    }
  }
}

void list_part(FactoredIterates& iterates, const SparsePart& part, const arma::mat& factor,
               GraphFactors& factors) {
  Workers& workers = iterates.workers;
  const std::size_t first = factors.listed.size();
  factors.listed.resize(first + part.tiles.size());
  std::vector<std::vector<ListedEntry>> spares(workers.size());
  // How long the list gets shows only as it grows, so the memory is checked after each batch.
  constexpr std::size_t batch = 32;
  for (std::size_t done = 0; done < part.tiles.size(); done += batch) {
    if (done > 0) {
      require_bytes(
          static_cast<double>(batch * Tile::max_edge * Tile::max_edge * sizeof(ListedEntry)),
          "the rest of the graph's sparse correction");
    }
    workers.run(
        std::min(batch, part.tiles.size() - done), [&](std::size_t task, std::size_t member) {
          const std::size_t number = done + task;
          const Tile& tile = part.tiles[number];
          const Patch<double> entries = workers.scratch<double>(member, tile.height, tile.width);
          tile.evaluate(whole(factor), entries);
          spares[member].clear();
          list_tile(iterates.layout, part, tile, entries, spares[member]);
          factors.listed[first + number] = spares[member];
        });
  }
}

/// Between components the graph is zero, so the multiplier cancels the shifted input.
template <class Visit>
void for_each_between(const FactoredLayout& layout, const Visit& visit) {
  if (layout.shift == 0.0) {
    for (auto entry = layout.between.begin(); entry != layout.between.end(); ++entry) {
      if (entry.row() > entry.col()) {
        visit(entry.row(), entry.col(), -*entry);
      }
    }
    return;
  }
  const arma::uvec& of_node = layout.components.of_node;
  for (arma::uword j = 0; j < of_node.n_elem && layout.parts.size() > 1; ++j) {
    const arma::vec column(layout.between.col(j));
    for (arma::uword i = j + 1; i < of_node.n_elem; ++i) {
      if (of_node[i] != of_node[j]) {
        visit(i, j, layout.shift - column[i]);
      }
    }
  }
}

/// Calls `visit(i, j, Z_ij)` for all i ≥ j with a multiplier, in the input's own unit.
template <class Visit>
void for_each_multiplier(const FactoredLayout& layout, const Visit& visit) {
  for (const SparsePart& part : layout.parts) {
    for (const Tile& tile : part.tiles) {
      tile.for_each_multiplier([&](std::size_t i, std::size_t j, float multiplier) {
        visit(part.nodes[tile.top + i], part.nodes[tile.left + j], layout.unit * multiplier);
      });
    }
  }
  for_each_between(layout, visit);
}

/// A multiplier belongs to the set whose bound is the tightest; of equal ones, to the set that
/// could claim most in all.
void report_entry_multipliers(const Problem& problem, const FactoredLayout& layout,
                              std::vector<SetReport>& reports) {
  Members members = problem.plan.graph_step.sets;
  std::vector<double> tightness(members.size());
  const auto share_out = [&](bool first_takes_all) {
    arma::vec squares(problem.sets.size());
    for_each_multiplier(layout, [&](arma::uword i, arma::uword j, double multiplier) {
      for (std::size_t k = 0; k < members.size() && members.size() > 1; ++k) {
        const Interval own = problem.sets[members[k]].bounds(i, j);
        tightness[k] = multiplier > 0.0 ? own.lower : -own.upper;
      }
      const double square = (i == j ? 1 : 2) * multiplier * multiplier;
      const auto first = std::ranges::max_element(tightness);
      const auto last = first_takes_all ? first + 1 : tightness.end();
      for (auto own = first; own != last; ++own) {
        squares[members[static_cast<std::size_t>(own - tightness.begin())]] +=
            *own == *first ? square : 0.0;
      }
    });
    return squares;
  };
  if (members.size() > 1) {
    const arma::vec totals = share_out(false);
    std::ranges::stable_sort(members, std::greater(),
                             [&](std::size_t member) { return totals[member]; });
  }
  const arma::vec squares = share_out(true);
  for (const std::size_t member : members) {
    reports[member].multiplier_norm = 2 * std::sqrt(squares[member]);
  }
}

/// The Ritz values, and a guess at the others.
arma::vec guess_all_values(FactoredIterates& iterates) {
  std::vector<double> all;
  for (std::size_t p = 0; p < iterates.subspaces.size(); ++p) {
    const SparsePart& part = iterates.layout.parts[p];
    const Ritz& ritz = iterates.subspaces[p]->ritz;
    all.insert(all.end(), ritz.values.begin(), ritz.values.end());
    if (ritz.values.n_elem < part.dimension()) {
      const arma::vec guess =
          KrylovSurvey(part, iterates.workers, &TileEntries::multipliers, iterates.engine)
              .advance(10)
              .guess_spectrum();
      for (arma::uword k = ritz.values.n_elem; k < guess.n_elem; ++k) {
        all.push_back(std::min(guess[k], ritz.cut));
      }
    }
  }
  return arma::sort(arma::vec(all));
}

}  // namespace

ExtractedGraph extract_graph(FactoredIterates& iterates) {
  iterates.require_room_for_factor();
  const FactoredLayout& layout = iterates.layout;
  const double unit = layout.unit;
  const Interval usual = layout.intervals.front();
  ExtractedGraph graph{{arma::mat(layout.components.of_node.n_elem, iterates.rank()),
                        {},
                        {unit * usual.lower, unit * usual.upper},
                        layout.components}};
  arma::uword filled = 0;
  for (std::size_t p = 0; p < layout.parts.size(); ++p) {
    const SparsePart& part = layout.parts[p];
    const Ritz& ritz = iterates.subspaces[p]->ritz;
    arma::mat factor;
    part.make_factor(iterates.workers,
                     precise_basis(part, iterates.workers, *iterates.subspaces[p]),
                     ritz.weights.head(ritz.rank), factor);
    list_part(iterates, part, factor, graph.factors);
    graph.on_input += unit * unit * part.dot_input<double>(iterates.workers, whole(factor));
    for (arma::uword k = 0; k < factor.n_rows; ++k, ++filled) {
      for (arma::uword j = 0; j < part.size(); ++j) {
        graph.factors.factor.at(part.nodes[j], filled) = std::sqrt(unit) * factor.at(k, j);
      }
    }
  }
  graph.norm = unit * iterates.norm();
  return graph;
}

GraphDistances measure_graph(const ExtractedGraph& graph, double kept, const arma::sp_mat& input,
                             double shift) {
  // These are the squared distances of BBᵀ. The listed entries turn them into those of G.
  double to_iterate = std::pow((1.0 - kept) * graph.norm, 2);
  double to_input = std::pow(kept * graph.norm, 2) - (2 * kept * graph.on_input) +
                    arma::accu(arma::square(input));
  for (const auto& [row, column, value, excess] : std::views::join(graph.factors.listed)) {
    const double change = (row == column ? 1 : 2) * excess;
    to_iterate += change * (excess - 2 * (1.0 / kept - 1.0) * (value - excess));
    to_input += change * (2 * (value - input.at(row, column) + shift) - excess);
  }
  return {std::sqrt(std::max(to_iterate, 0.0)), std::max(to_input, 0.0)};
}

void report_multipliers(const Problem& problem, FactoredIterates& iterates,
                        std::vector<SetReport>& reports) {
  report_entry_multipliers(problem, iterates.layout, reports);
  const double weight = 1.0 + iterates.penalty;
  const double scale = 2 * iterates.layout.unit;
  const ProjectedSpectrum all = iterates.spectrum.corrections(guess_all_values(iterates) / weight);
  for (std::size_t k = 0; k < all.corrections.size(); ++k) {
    reports[iterates.spectrum.members()[k]].multiplier_norm =
        scale * weight * arma::norm(all.corrections[k]);
  }
  const SparsePart& part = iterates.layout.parts.front();
  if (part.centred) {
    const arma::vec sums =
        part.times(iterates.workers, &TileEntries::multipliers, arma::ones(part.size()));
    reports[problem.of_kind(problem.all(), SetKind::row_sums).front()].multiplier_norm =
        scale * std::hypot(std::numbers::sqrt2 * arma::stddev(sums, 1),
                           arma::mean(sums) - part.row_sum + (weight * all.pin_correction));
  }
}

}  // namespace gramsmith::detail
