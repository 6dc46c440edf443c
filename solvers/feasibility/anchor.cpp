#include <algorithm>
#include <cmath>
#include <vector>

#include <gramsmith/framework/linalg/lapack_armadillo.hpp>
#include <gramsmith/solvers/feasibility/repair_planner.hpp>

namespace gramsmith::detail {
namespace {

/// A least eigenvalue, beside a unit diagonal, that is not worth improving; and one that is none.
constexpr double ample_room = 0.25;
constexpr double no_room = 1e-9;
/// Steps times the block's cubed size, for a search of about a second.
constexpr double anchor_work = 1e9;
/// A thousand steps take the mass from 1 to about `no_room`.
constexpr double mass_decay = 0.98;

/// The level that the lowest of some ascending values reach when `mass` is poured over them.
double filled_level(const arma::vec& values, double mass) {
  arma::uword count = 1;
  for (mass += values.front();
       count < values.n_elem && mass > static_cast<double>(count) * values[count]; ++count) {
    mass += values[count];
  }
  return mass / static_cast<double>(count);
}

/// A matrix between finite bounds whose least eigenvalue is near the largest that they allow, less
/// that eigenvalue times I. It is Douglas–Rachford splitting between the bounds and −λ_min.
std::optional<arma::mat> roomiest_singular(const arma::mat& lower, const arma::mat& upper) {
  const auto clamped = [&](const arma::mat& matrix) -> arma::mat {
    return arma::min(arma::max(matrix, lower), upper);
  };
  arma::mat best = clamped(arma::zeros(arma::size(lower)));
  double room = eigenvalues(best).front();
  double most_room = 2 * ample_room;
  arma::mat point = best;
  const double work = std::pow(static_cast<double>(lower.n_rows), 3);
  const auto steps = static_cast<int>(std::clamp(anchor_work / work, 30.0, 2'000.0));
  double mass = 1.0;
  for (int step = 0; step < steps && 2 * room < most_room && most_room > no_room; ++step) {
    arma::vec values;
    arma::mat vectors;
    arma::eig_sym(values, vectors, point);
    const arma::vec poured =
        arma::clamp(filled_level(values, mass) - values, 0.0, arma::datum::inf);
    const arma::mat raise = arma::symmatl(vectors * arma::diagmat(poured) * vectors.t());
    // It is PSD with a trace of `mass`, so ⟨raise, C⟩ bounds the least eigenvalue of any C.
    most_room = std::min(most_room, arma::accu(arma::max(raise % lower, raise % upper)) / mass);
    const arma::mat candidate = clamped(point + 2 * raise);
    // A very thin room shows only to steps of its own size.
    const double kept = 2 * step > steps && room <= no_room ? mass_decay : 1.0;
    point = candidate - kept * raise;
    mass *= kept;
    if (const double least = eigenvalues(candidate).front(); least > room) {
      room = least;
      best = candidate;
    }
  }
  best.diag() -= room;
  return room > no_room ? std::optional(best) : std::nullopt;
}

/// How far above the floor each diagonal entry may go: to its bound, but no farther than makes it
/// outweigh its row and spare its neighbours, for which a larger one does nothing.
arma::vec diagonal_widths(const arma::mat& lower, const arma::mat& upper, double floor) {
  const arma::vec widths = upper.diag() - floor;
  arma::mat forced = arma::clamp(arma::max(lower, -upper), 0.0, arma::datum::inf);
  forced.diag().zeros();
  const arma::vec degrees = arma::sum(arma::sign(forced), 1);
  const arma::mat burdens = forced.each_col() % (degrees / widths);
  return arma::min(widths,
                   4 * arma::sum(forced % arma::clamp(burdens, 1.0, arma::datum::inf), 0).t());
}

/// One block of K, found after scaling it to a unit diagonal.
std::optional<arma::mat> anchor_block(const arma::mat& lower, const arma::mat& upper,
                                      double floor) {
  if (upper.diag().min() <= floor) {
    return std::nullopt;
  }
  const arma::vec roots = arma::sqrt(diagonal_widths(lower, upper, floor));
  const arma::mat scales = roots * roots.t();
  arma::mat least = arma::clamp(lower / scales, -1.0, 1.0);
  arma::mat most = arma::clamp(upper / scales, -1.0, 1.0);
  least.diag().ones();
  most.diag().ones();
  std::optional<arma::mat> block = roomiest_singular(least, most);
  if (block) {
    const arma::vec diagonal = floor + block->diag() % scales.diag();
    // Scaling back rounds.
    *block = arma::min(arma::max(*block % scales, lower), upper);
    block->diag() = diagonal;
  }
  return block;
}

}  // namespace

std::optional<Anchor> find_anchor(const ForcedBlocks& blocks, double floor) {
  const arma::uword n = blocks.nodes.n_elem;
  arma::vec diagonal(n, arma::fill::value(floor));
  std::vector<arma::uword> places;
  std::vector<double> values;
  for (const ForcedBlocks::Span& span : blocks.spans) {
    if (span.size == 1) {
      continue;
    }
    const auto block = anchor_block(ForcedBlocks::square(blocks.lower, span),
                                    ForcedBlocks::square(blocks.upper, span), floor);
    if (!block) {
      return std::nullopt;
    }
    const arma::uvec nodes = blocks.nodes.subvec(span.first_node, arma::size(span.size, 1));
    diagonal(nodes) = block->diag();
    for (arma::uword j = 0; j < span.size; ++j) {
      for (arma::uword i = j + 1; i < span.size; ++i) {
        places.insert(places.end(), {nodes[i], nodes[j]});
        values.push_back(block->at(i, j));
      }
    }
  }
  return Anchor{diagonal, {arma::umat(places.data(), 2, values.size()), arma::vec(values), n, n}};
}

}  // namespace gramsmith::detail
