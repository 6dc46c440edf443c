#include <cmath>
#include <numbers>
#include <utility>

#include <gramsmith/solvers/admm/iterate_mixer.hpp>

namespace gramsmith::detail {
namespace {

/// Calls `visit(entry, coordinate, scale)` along the lower triangles of G and of each L. Scaled,
/// the coordinates have the norm in which the iteration contracts.
template <class Visit>
void for_each_coordinate(arma::mat& graph, std::vector<BlockState>& blocks, double penalty,
                         arma::vec& state, const Visit& visit) {
  const arma::uword n = graph.n_rows;
  arma::uword size = (blocks.size() + 1) * n * (n + 1) / 2;
  for (const BlockState& block : blocks) {
    size += 2 * block.image.n_elem;
  }
  state.set_size(size);
  double* coordinate = state.memptr();
  const auto walk = [&](arma::mat& matrix, double scale) {
    for (arma::uword j = 0; j < n; ++j) {
      visit(matrix.at(j, j), *coordinate++, scale / std::numbers::sqrt2);
      for (arma::uword i = j + 1; i < n; ++i) {
        visit(matrix.at(i, j), *coordinate++, scale);
      }
    }
  };
  walk(graph, std::sqrt(static_cast<double>(blocks.size())));
  for (BlockState& block : blocks) {
    walk(block.multiplier, 1.0 / penalty);
    for (arma::uword k = 0; k < block.image.n_elem; ++k) {
      visit(block.image[k], *coordinate++, 1.0 / std::numbers::sqrt2);
      visit(block.image_multiplier[k], *coordinate++, 1.0 / (std::numbers::sqrt2 * penalty));
    }
  }
}

}  // namespace

double IterateMixer::matrices(std::size_t blocks) {
  // Two histories, five more states and two temporaries, each of triangles.
  return static_cast<double>(((2 * memory) + 7) * (blocks + 1)) / 2;
}

std::optional<double> IterateMixer::mix(const Step& step, arma::mat& graph,
                                        std::vector<BlockState>& blocks) {
  const std::optional<Step> last = std::exchange(last_step_, step);
  if (step.penalty != step.next_penalty) {
    return std::nullopt;
  }
  for_each_coordinate(
      graph, blocks, step.penalty, after_,
      [](double entry, double& coordinate, double scale) { coordinate = scale * entry; });
  if (last != step) {
    anderson_.reset();
    before_ = after_;
    return std::nullopt;
  }
  before_ = after_ - before_;
  const double residual = arma::norm(before_);
  if (anderson_.extrapolated() && residual > trusted_residual_) {
    anderson_.reset();
    before_ = trusted_;
  } else {
    trusted_ = after_;
    trusted_residual_ = residual;
    before_ = anderson_.mix(after_, before_);
  }
  for_each_coordinate(
      graph, blocks, step.penalty, before_,
      [](double& entry, double coordinate, double scale) { entry = coordinate / scale; });
  const arma::uword entries = graph.n_rows * (graph.n_rows + 1) / 2;
  return arma::norm(before_.head(entries) - after_.head(entries)) *
         std::sqrt(2 / static_cast<double>(blocks.size()));
}

}  // namespace gramsmith::detail
