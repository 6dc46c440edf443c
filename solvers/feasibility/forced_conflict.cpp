#include <algorithm>
#include <cmath>

#include <gramsmith/framework/linalg/lapack_armadillo.hpp>
#include <gramsmith/solvers/feasibility/contradictions.hpp>
#include <gramsmith/solvers/feasibility/forced_blocks.hpp>
#include <gramsmith/solvers/spectral/spectral_projector.hpp>
#include <gramsmith/solvers/spectral/spectrum_projection.hpp>

namespace gramsmith::detail {
namespace {

/// Steps times the sum of the blocks' cubed sizes: under a second.
constexpr double search_work = 5e8;
/// Small blocks that need more are left to the solver.
constexpr double most_search_steps = 2'000;
/// The largest block for which that buys a few steps, and the largest that a stalled solve pays
/// for.
constexpr arma::uword largest_quick_block = 600;
constexpr arma::uword largest_searched_block = 2'000;

/// Douglas–Rachford splitting between the bounds of the blocks and the spectral sets.
class BlockSearch {
 public:
  BlockSearch(ForcedBlocks blocks, std::vector<const AnySet*> spectral)
      : blocks_(std::move(blocks)), spectral_(std::move(spectral)) {}

  [[nodiscard]] bool proves_conflict(const ConflictEffort& effort) const {
    arma::vec graph = clamped(arma::zeros(blocks_.lower.n_elem));
    arma::vec point = graph;
    arma::vec of_bounds(graph.n_elem);
    std::optional<double> limit;
    for (std::size_t left = std::max(effort.least_steps, affordable_steps()); left > 0; --left) {
      const std::optional<arma::vec> copy = projected(point);
      if (!copy || effort.out_of_time()) {
        return false;
      }
      const double scale = std::max(arma::norm(graph), arma::norm(*copy));
      if (arma::norm(*copy - clamped(*copy)) <= 1e-9 * scale) {
        return false;
      }
      limit = limit ? limit : norm_limit(scale);
      // With normals Y_i at X_i, every feasible G has ⟨ΣY_i, G⟩ ≤ Σ⟨Y_i, X_i⟩.
      arma::vec of_spectrum = point - *copy;
      const double support = arma::dot(of_spectrum, *copy) + arma::dot(of_bounds, graph);
      const double length = arma::norm(of_spectrum);
      const double rounding = 1e-9 * scale * (length + scale);
      if (-support >
          rounding + (std::min(*limit, 1e6 * scale) * arma::norm(of_spectrum + of_bounds))) {
        return true;
      }
      // Left alone, the normal would grow by the gap between the sets, which may be tiny.
      of_spectrum *= length > 1e-9 * scale ? scale / length : 1.0;
      graph = clamped(*copy - of_spectrum);
      of_bounds = *copy - of_spectrum - graph;
      point = graph + of_spectrum;
    }
    return false;
  }

 private:
  [[nodiscard]] std::size_t affordable_steps() const {
    double work = 0.0;
    for (const ForcedBlocks::Span& span : blocks_.spans) {
      work += std::pow(static_cast<double>(span.size), 3);
    }
    return static_cast<std::size_t>(std::min(search_work / work, most_search_steps));
  }

  [[nodiscard]] arma::vec clamped(const arma::vec& entries) const {
    return arma::min(arma::max(entries, blocks_.lower), blocks_.upper);
  }

  /// Nothing if the spectral sets conflict among themselves.
  [[nodiscard]] std::optional<arma::vec> projected(arma::vec entries) const {
    FullEigensolver solver;
    arma::vec values(blocks_.nodes.n_elem);
    for (const auto& [node, size, entry] : blocks_.spans) {
      values[node] = entries[entry];
      if (size > 1) {
        solver.decompose({&entries[entry], size, size}, &values[node]);
      }
    }
    const ProjectedSpectrum found = project_spectrum(spectral_, values, std::nullopt);
    for (const auto& [node, size, entry] : blocks_.spans) {
      if (size == 1) {
        entries[entry] = found.values[node];
      } else {
        arma::mat square(&entries[entry], size, size, false, true);
        const arma::mat scaled = square.each_row() % found.values.subvec(node, node + size - 1).t();
        square = arma::symmatl(arma::mat(scaled * square.t()));
      }
    }
    return found.converged ? std::optional(std::move(entries)) : std::nullopt;
  }

  /// No feasible graph has a larger norm. That of a PSD graph is at most its trace.
  [[nodiscard]] double norm_limit(double scale) const {
    const arma::uword n = blocks_.nodes.n_elem;
    double trace = 0.0;
    for (const ForcedBlocks::Span& span : blocks_.spans) {
      trace += arma::trace(ForcedBlocks::square(blocks_.upper, span));
    }
    const double limit = spectral_norm_limit(spectral_, n, scale);
    return spectral_.front()->implies_psd ? std::min(limit, 2 * std::max(trace, scale)) : limit;
  }

  ForcedBlocks blocks_;
  std::vector<const AnySet*> spectral_;
};

bool conflict_in_blocks(const Problem& problem, const Members& members, arma::uword n,
                        const ConflictEffort& effort) {
  const Members spectral = spectral_members(problem, members);
  if (spectral.empty() || problem.of_kind(members, SetKind::entrywise).empty()) {
    return false;
  }
  auto blocks = find_forced_blocks(
      problem, members, n, effort.least_steps == 0 ? largest_quick_block : largest_searched_block,
      effort.memory);
  return blocks &&
         BlockSearch(std::move(*blocks), sets_at(problem, spectral)).proves_conflict(effort);
}

}  // namespace

std::optional<Conflict> search_forced_blocks(const Problem& problem, arma::uword n,
                                             const ConflictEffort& effort) {
  Members needed = problem.all();
  std::erase_if(needed, [&](std::size_t member) {
    return !problem.sets[member].convex || problem.sets[member].kind == SetKind::general;
  });
  if (!conflict_in_blocks(problem, needed, n, effort)) {
    return std::nullopt;
  }
  for (const std::size_t member : Members(needed)) {
    Members others = needed;
    std::erase(others, member);
    if (conflict_in_blocks(problem, others, n, effort)) {
      needed = others;
    }
  }
  return Conflict{needed};
}

}  // namespace gramsmith::detail
