#include <algorithm>
#include <array>
#include <cmath>

#include <gramsmith/framework/linalg/conjugate_gradients.hpp>
#include <gramsmith/learners/classification/propagation.hpp>
#include <gramsmith/learners/embedding/trimmed_graph.hpp>

namespace gramsmith {
namespace {

// Chosen on 23 public tables of equal and unequal classes, with fair and with lopsided labels.
constexpr arma::uword label_folds = 4;
/// An error on a label weighs (its class's labels)^−this, so that a rare class is not given up.
constexpr double rare_class_emphasis = 0.3;
constexpr double significant_deviations = 1.5;
/// Another offset must lower the normalised cut of the centred one to this share.
constexpr double cut_to_beat = 0.85;
constexpr int midway_steps = 10;
constexpr double most_voting_steps = 6.0;

constexpr double most_edges_in_chains = 3.0;
constexpr arma::uword most_left_of_chains = 1'000;

/// Subtracting an offset from every node's scores moves the borders between the classes.
constexpr std::size_t offset_count = 3;
using Offsets = std::array<arma::rowvec, offset_count>;

/// Solves (L + diag(`excess`)) X = `right`. A factorisation serves one set of labels only, and
/// costs far more than conjugate gradients, except on chains, where those take a step for each
/// node.
arma::mat solve_once(const WeightedGraph& graph, const arma::vec& excess, const arma::mat& right,
                     double tolerance) {
  if (!graph.is_dense() && arma::mean(graph.edge_counts()) <= most_edges_in_chains) {
    if (const auto solve = graph.quick_solver(excess, most_left_of_chains)) {
      return solve(right);
    }
  }
  const arma::vec diagonal = graph.degrees() + excess;
  const double volume = arma::accu(diagonal);
  return detail::solve_by_products(
      [&](const arma::mat& block) -> arma::mat { return graph.times(block) / volume; },
      diagonal / volume, right / volume, tolerance);
}

/// `GFHF`'s scores, and the offsets that can be taken off them.
class HarmonicScores {
 public:
  HarmonicScores(const WeightedGraph& graph, const arma::vec& degrees, const arma::mat& known,
                 double tolerance = 1e-7)
      : scores_(known), unknown_(arma::find(arma::sum(known, 1) == 0.0)) {
    // Bounds the condition number where an unlabelled cluster hangs on a faint link.
    constexpr double leak = 1e-10;
    const arma::vec is_known = arma::sum(known, 1);
    const arma::vec to_known =
        arma::clamp(graph.times(is_known).rows(unknown_), 0.0, arma::datum::inf);
    // Solving for the departure from the labels' shares keeps its digits.
    const arma::rowvec shares = arma::sum(known) / arma::accu(known);
    arma::mat found = solve_once(graph.subgraph(unknown_), to_known + leak * degrees(unknown_),
                                 graph.times(known - is_known * shares).rows(unknown_), tolerance);
    found.each_row() += shares;
    scores_.rows(unknown_) = found;
    mean_ = degrees(unknown_).t() * found / arma::accu(degrees(unknown_));
    strength_ = 1.0 - std::pow(arma::accu(known) / static_cast<double>(known.n_rows), 2);
  }

  [[nodiscard]] arma::mat less(const arma::rowvec& offset) const {
    return scores_.each_row() - offset;
  }

  /// Known labels are kept.
  [[nodiscard]] arma::uvec classes(const arma::rowvec& offset) const {
    arma::uvec found = arma::index_max(scores_, 1);
    found(unknown_) = arma::index_max(less(offset).eval().rows(unknown_), 1);
    return found;
  }

  [[nodiscard]] arma::rowvec centred() const { return strength_ * mean_; }

  /// The mean of the nodes suits classes of equal size, the mean of the classes' centres suits any
  /// sizes if they are well apart, and none suits labels that are a fair sample.
  [[nodiscard]] Offsets offsets() const {
    const arma::mat open = scores_.rows(unknown_);
    arma::rowvec midway = mean_;
    for (int step = 0; step < midway_steps; ++step) {
      const detail::Groups groups =
          detail::groups_of(arma::index_max(open.each_row() - midway, 1), open.n_cols);
      if (std::ranges::any_of(groups, &arma::uvec::is_empty)) {
        break;
      }
      midway.zeros();
      for (const arma::uvec& group : groups) {
        midway += arma::mean(open.rows(group)) / static_cast<double>(groups.size());
      }
    }
    return {centred(), strength_ * midway, arma::rowvec(open.n_cols)};
  }

 private:
  arma::mat scores_;
  arma::uvec unknown_;
  arma::rowvec mean_;
  double strength_;
};

/// A row for each node and a column for each offset: the weight of the error, if the node's label
/// was left out and then missed. A class's only label is never left out.
arma::mat left_out_errors(const WeightedGraph& graph, const arma::vec& degrees,
                          const arma::mat& known) {
  const arma::vec counts = arma::sum(known).t();
  // By class, so that each fold takes its share of each.
  const arma::uvec cells = arma::find(known.each_row() % (counts.t() - 1.0));
  const arma::uvec classes = cells / known.n_rows;
  const arma::uvec nodes = cells - classes * known.n_rows;
  arma::mat errors(known.n_rows, offset_count);
  for (arma::uword fold = 0; fold < std::min(label_folds, cells.n_elem); ++fold) {
    const arma::uvec places = arma::regspace<arma::uvec>(fold, label_folds, cells.n_elem - 1);
    const arma::uvec left_out = nodes(places);
    arma::mat rest = known;
    rest.rows(left_out).zeros();
    const HarmonicScores scores(graph, degrees, rest, 1e-4);
    const Offsets offsets = scores.offsets();
    for (arma::uword choice = 0; choice < offset_count; ++choice) {
      errors(left_out, arma::uvec{choice}) =
          (scores.classes(offsets.at(choice))(left_out) != classes(places)) %
          arma::pow(counts(classes(places)), -rare_class_emphasis);
    }
  }
  return errors;
}

/// Where a short random walk from each node ends, among the `classes`. It stops at a known label,
/// and takes no more steps than it usually takes to leave a class, which is `1 / leak`.
arma::mat neighbors_votes(const WeightedGraph& graph, const arma::vec& degrees,
                          const arma::mat& known, const arma::uvec& classes, double leak) {
  const arma::uvec labelled = arma::find(arma::sum(known, 1));
  arma::mat votes = arma::eye(known.n_cols, known.n_cols).eval().rows(classes);
  for (int step = 1; step <= std::min(most_voting_steps, 1.0 / leak); ++step) {
    votes = graph.times(votes) + votes.each_col() % graph.loops();
    votes.each_col() /= degrees + graph.loops();
    votes.rows(labelled) = known.rows(labelled);
  }
  return votes;
}

bool has_all_labels(const arma::mat& known) { return arma::all(arma::sum(known, 1) > 0.0); }

}  // namespace

Propagation CenteredHarmonic::prepare(const WeightedGraph& graph) {
  return [graph, degrees = graph.degrees()](const arma::mat& known) -> arma::mat {
    if (has_all_labels(known)) {
      return known;
    }
    const HarmonicScores scores(graph, degrees, known);
    return scores.less(scores.centred());
  };
}

Propagation AdaptiveHarmonic::prepare(const WeightedGraph& graph) {
  return [graph, degrees = graph.degrees()](const arma::mat& known) -> arma::mat {
    if (has_all_labels(known)) {
      return known;
    }
    const HarmonicScores scores(graph, degrees, known);
    const Offsets offsets = scores.offsets();
    const arma::mat errors = left_out_errors(graph, degrees, known);
    const arma::vec fewest = errors.col(arma::sum(errors).index_min());
    arma::vec cuts(offset_count, arma::fill::value(arma::datum::inf));
    for (arma::uword choice = 0; choice < offset_count; ++choice) {
      const arma::vec excess = errors.col(choice) - fewest;
      if (arma::accu(excess) <= significant_deviations * arma::norm(excess)) {
        cuts[choice] = arma::accu(detail::conductances(
            graph, detail::groups_of(scores.classes(offsets.at(choice)), known.n_cols)));
      }
    }
    const arma::uword best = (cuts % arma::vec{cut_to_beat, 1.0, 1.0}).eval().index_min();
    return scores.less(offsets.at(best)) +
           neighbors_votes(graph, degrees, known, scores.classes(offsets.at(best)),
                           cuts[best] / static_cast<double>(known.n_cols));
  };
}

}  // namespace gramsmith
