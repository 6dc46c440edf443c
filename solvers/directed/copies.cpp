#include <algorithm>

#include <gramsmith/framework/linalg/conjugate_gradients.hpp>
#include <gramsmith/solvers/directed/copies.hpp>

namespace gramsmith::detail {
namespace {

/// The next step corrects what is left.
constexpr DiagonalCG::Limits reconciling_limits{1e-5, 100};

arma::mat target_of(const PieceCopy& copy) { return copy.copy - (copy.multiplier / copy.penalty); }

/// `graph` is the mean of the other targets, whose penalties sum to `weight`.
void fit_product(const RightFactor& x, double weight, PieceCopy& copy, arma::mat& graph) {
  const arma::rowvec s = x.values.t();
  const arma::mat within = graph * x.u;
  arma::mat change = (target_of(copy) * x.v) - (within.each_row() % s);
  change.each_row() %= copy.penalty * s / (weight + (copy.penalty * arma::square(s)));
  graph += change * x.u.t();
  copy.next = ((within + change).eval().each_row() % s) * x.v.t();
}

void fit_maps(const SplitModel& pieces, double weight, std::vector<PieceCopy>& copies,
              arma::mat& graph) {
  const arma::mat& last = copies.front().image;
  const auto add_mapped = [&](arma::mat sum, const auto& image_of) {
    for (std::size_t b = 0; b < copies.size(); ++b) {
      if (pieces.all[b].is_mapped()) {
        sum += copies[b].penalty * pieces.all[b].back(image_of(b));
      }
    }
    return arma::vec(sum.as_col());
  };
  const arma::vec gradient = add_mapped(weight * (last - graph), [&](std::size_t b) -> arma::mat {
    return copies[b].image - target_of(copies[b]);
  });
  const auto times = [&](const arma::vec& entries, arma::vec& product) {
    const arma::mat change = arma::reshape(entries, pieces.size());
    product =
        add_mapped(weight * change, [&](std::size_t b) { return pieces.all[b].image_of(change); });
  };
  DiagonalCG solver;
  graph = last + arma::reshape(solver.descend(gradient, arma::ones(gradient.n_elem), 0.0,
                                              reconciling_limits, times),
                               pieces.size());
  for (std::size_t b = 0; b < copies.size(); ++b) {
    if (pieces.all[b].is_mapped()) {
      copies[b].next = pieces.all[b].image_of(graph);
    }
  }
}

}  // namespace

void reconcile(const SplitModel& pieces, std::vector<PieceCopy>& copies) {
  std::vector<PieceCopy*> plain;
  std::vector<std::size_t> mapped;
  double weight = 0.0;
  for (std::size_t b = 0; b < copies.size(); ++b) {
    if (pieces.all[b].is_mapped()) {
      mapped.push_back(b);
    } else {
      plain.push_back(&copies[b]);
      weight += copies[b].penalty;
    }
  }
  arma::mat& graph = copies.front().next;
  for (const PieceCopy* copy : plain) {
    if (copy == plain.front()) {
      graph = (copy->penalty / weight * copy->copy) - (1.0 / weight * copy->multiplier);
    } else {
      graph += (copy->penalty / weight * copy->copy) - (1.0 / weight * copy->multiplier);
    }
  }
  if (mapped.size() == 1 && pieces.all[mapped.front()].map.factor) {
    fit_product(*pieces.all[mapped.front()].map.factor, weight, copies[mapped.front()], graph);
  } else if (!mapped.empty()) {
    fit_maps(pieces, weight, copies, graph);
  }
  std::for_each(plain.begin() + 1, plain.end(), [&](PieceCopy* copy) { copy->next = graph; });
}

}  // namespace gramsmith::detail
