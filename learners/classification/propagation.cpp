#include <cmath>

#include <gramsmith/framework/base/errors.hpp>
#include <gramsmith/learners/classification/propagation.hpp>

namespace gramsmith {
namespace {

/// Nonnegative columns, each over its sum unless that is zero. arma::normalise would call
/// OpenBLAS's dasum, which rounds differently with the address of its input.
arma::mat as_shares(const arma::mat& columns) {
  return columns.each_row() / arma::sum(columns).eval().replace(0.0, 1.0);
}

}  // namespace

Propagation GFHF::prepare(const WeightedGraph& graph) const {
  return [graph, balance = class_mass, factored = arma::uvec(),
          solve = Propagation()](const arma::mat& known) mutable -> arma::mat {
    const arma::uvec unknown = arma::find(arma::sum(known, 1) == 0.0);
    if (unknown.is_empty()) {
      return known;
    }
    // A factored graph's product may be a rounding error below zero.
    const arma::mat pull = arma::clamp(graph.times(known).rows(unknown), 0.0, arma::datum::inf);
    if (!arma::approx_equal(unknown, factored, "absdiff", 0)) {
      solve = graph.subgraph(unknown).solver(arma::sum(pull, 1));
      factored = unknown;
    }
    // Conjugate gradients may leave a score a rounding error below zero.
    arma::mat found = arma::clamp(solve(pull), 0.0, arma::datum::inf);
    if (balance) {
      const arma::rowvec wanted = arma::sum(known) / arma::accu(known);
      found = as_shares(found) * arma::diagmat(wanted * static_cast<double>(unknown.n_elem));
    }
    arma::mat scores = known;
    scores.rows(unknown) = found;
    return scores;
  };
}

LGC::LGC(double spread) : spread_(spread) {
  if (std::isnan(spread) || spread <= 0.0 || spread >= 1.0) {
    detail::reject("the spread of LGC must lie strictly between 0 and 1, but is ", spread);
  }
}

// I − a D^-1/2 G D^-1/2 is a D^-1/2 (L + (1/a − 1) D) D^-1/2.
Propagation LGC::prepare(const WeightedGraph& graph) const {
  const arma::vec degrees = graph.degrees();
  return [solve = graph.solver((1 - spread_) / spread_ * degrees),
          roots = arma::vec(arma::sqrt(degrees / spread_))](const arma::mat& known) -> arma::mat {
    return arma::clamp(solve(known.each_col() % roots).each_col() % roots, 0.0, arma::datum::inf);
  };
}

// A faint link adds one huge amount to every class's score. So the classes' mean and their
// differences are found apart, and a mean that would round the differences away is left out.
Propagation Green::prepare(const WeightedGraph& graph) {
  return [solve = graph.solver(arma::zeros(graph.size()))](const arma::mat& known) -> arma::mat {
    const arma::vec common = arma::mean(known, 1);
    const arma::rowvec counts = arma::sum(known);
    const double usual = arma::accu(counts) / static_cast<double>(counts.n_elem);
    arma::mat sources = arma::join_rows(known.each_col() - common, common);
    sources.each_row() -=
        arma::join_rows(counts - usual, arma::rowvec{usual}) / static_cast<double>(known.n_rows);
    arma::mat found = solve(sources);
    found.each_row() -= arma::mean(found);
    arma::mat scores = found.head_cols(known.n_cols);
    if (arma::norm(found.tail_cols(1), "inf") < 1e8 * arma::norm(scores, "inf")) {
      scores.each_col() += found.col(known.n_cols);
    }
    return scores;
  };
}

Propagation Poisson::prepare(const WeightedGraph& graph) {
  return [solve = graph.solver(arma::zeros(graph.size())),
          shares = arma::vec(as_shares(graph.degrees() + graph.loops()))](
             const arma::mat& known) -> arma::mat {
    const arma::mat scores =
        solve(known - arma::sum(known, 1) * arma::sum(known) / arma::accu(known));
    return scores.each_row() - shares.t() * scores;
  };
}

}  // namespace gramsmith
