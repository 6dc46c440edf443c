#include <algorithm>
#include <iterator>

#include <gramsmith/framework/base/errors.hpp>
#include <gramsmith/framework/linalg/indices.hpp>
#include <gramsmith/learners/clustering/attachment.hpp>
#include <gramsmith/learners/clustering/pair_refinement.hpp>
#include <gramsmith/learners/clustering/planted_partition.hpp>
#include <gramsmith/learners/clustering/spectral_cut.hpp>
#include <gramsmith/learners/embedding/factor_embedding.hpp>
#include <gramsmith/learners/embedding/gap_scores.hpp>

namespace gramsmith::detail {
namespace {

constexpr arma::uword most_trimming_rounds = 7;
constexpr arma::uword most_rounds_in_networks = 2;
/// A plain cut whose eigenvalues are all below this is clean, and regularising could only blur it.
constexpr double clean_eigenvalue = 0.02;
constexpr double loose_conductance = 0.1;
/// A regularised eigenvector dies away along a chain. Below this share of the mean row's length,
/// what is left is rounding.
constexpr double faintest_row = 1e-4;
/// A trimmed graph that falls clearly into up to this many more clusters than k has no spare one.
constexpr arma::uword further_counts = 25;
/// Known pairs move pieces of the graph: this many for each cluster, and a few more.
constexpr arma::uword pieces_per_cluster = 3;
constexpr arma::uword further_pieces = 4;
constexpr double piece_residual = 1e-4;

double share_of_nodes(const TrimmedGraph& trimmed, arma::uword k) {
  return static_cast<double>(trimmed.nodes().n_elem) / static_cast<double>(k);
}

}  // namespace

Groups SpectralCut::Trial::groups() const {
  Groups found = groups_of(clusters, embedding.n_cols);
  for (arma::uvec& group : found) {
    group = arma::uvec(nodes(group));
  }
  return found;
}

SpectralCut::SpectralCut(WeightedGraph graph, arma::uword k, NodeFacts facts, CutOptions options)
    : graph_(std::move(graph)),
      k_(k),
      facts_(std::move(facts)),
      options_(std::move(options)),
      trimmed_(graph_, facts_) {
  require_cluster_count(k, graph_.size());
  require_distinct_points(k, trimmed_.distinct_points());
  // Forging may link the input's strays to everything.
  if (facts_.input) {
    set_components_aside(TrimmedGraph(*facts_.input, facts_).firm_components(), k);
  }
  trim_and_cut(k);
  // A small cluster gives way only to a rest that clearly falls into k.
  if (options_.strays == Strays::attach && !trial_.regularized &&
      !trimmed_.strays_among(trial_.groups(), share_of_nodes(trimmed_, k), SmallGroup::stray)
           .empty()) {
    SpectralCut without = *this;
    without.small_group_is_ = SmallGroup::stray;
    without.trim_and_cut(k);
    if (without.has_clear_cut()) {
      *this = std::move(without);
    }
  }
  give_spare_clusters();
  if (facts_.pairs && k_ > 1) {
    finer_ = finer_embedding();
  }
}

arma::mat SpectralCut::finer_embedding() const {
  const arma::uword count = std::min((pieces_per_cluster * k_) + further_pieces,
                                     std::max(trimmed_.distinct_points() / 4, k_));
  if (count >= trimmed_.distinct_points()) {
    return {};
  }
  arma::mat vectors(graph_.size(), count);
  vectors.rows(trimmed_.nodes()) =
      trimmed_.embed(count, trial_.regularized, piece_residual).vectors;
  return vectors;
}

SpectralCut::Trial SpectralCut::rounded(const SpectralEmbedding& embedding,
                                        bool regularized) const {
  const arma::vec lengths = arma::sqrt(arma::sum(arma::square(embedding.vectors), 1));
  Trial trial{arma::find(lengths >= (regularized ? faintest_row * arma::mean(lengths) : 0.0))};
  trial.embedding = arma::normalise(embedding.vectors.rows(trial.nodes), 2, 1);
  trial.clusters = kmeans(trial.embedding, embedding.vectors.n_cols, options_.kmeans).clusters;
  trial.converged = embedding.converged;
  trial.regularized = regularized;
  trial.last_eigenvalue = embedding.eigenvalues.max();
  return trial;
}

SpectralCut::Trial SpectralCut::try_cut(arma::uword k) const {
  if (arma::size(options_.embedding) == arma::size(trimmed_.nodes().n_elem, k)) {
    const Copies copies = facts_.copies.value_or(no_copies(graph_.size()));
    return rounded({{0.0}, options_.embedding.rows(copies.originals(copies.place))}, false);
  }
  if (options_.strays == Strays::attach && trimmed_.graph().is_product() &&
      !trimmed_.is_network()) {
    return rounded(embed_factor(trimmed_.graph(), trimmed_.copies(), k), false);
  }
  Trial plain = rounded(trimmed_.embed(k), false);
  if (options_.strays == Strays::keep || !trimmed_.is_network() ||
      (plain.last_eigenvalue < clean_eigenvalue &&
       trimmed_.strays_among(plain.groups(), share_of_nodes(trimmed_, k), small_group_is_)
           .empty())) {
    return plain;
  }
  const Trial regularized = rounded(trimmed_.embed(k, true), true);
  return modularity(trimmed_.graph(), regularized.groups()).at(1.0) >
                 modularity(trimmed_.graph(), plain.groups()).at(1.0)
             ? regularized
             : plain;
}

SpectralCut::Trial SpectralCut::cut_between(const Groups& components, arma::uword k) const {
  arma::uvec numbers(trimmed_.nodes().n_elem, arma::fill::value(k));
  for (arma::uword part = 0; part < k; ++part) {
    numbers(components[part]).fill(part);
  }
  const arma::uvec nodes = arma::find(numbers < k);
  return {nodes, arma::eye(k, k).eval().rows(numbers(nodes)), numbers(nodes)};
}

// A cut into k shows at most k − 1 strays, and a Gaussian kernel may have dozens.
Groups SpectralCut::loose_strays(arma::uword k, arma::uword probes) const {
  const arma::uword count = std::min(k + probes, std::max(k, trimmed_.distinct_points() / 4));
  const Groups groups = rounded(trimmed_.embed(count), false).groups();
  const arma::vec leaving = conductances(trimmed_.graph(), groups);
  Groups loose;
  for (const arma::uword group : arma::uvec(arma::find(leaving < loose_conductance))) {
    loose.push_back(groups[group]);
  }
  return loose;
}

// They come largest first, and a cluster has the mean size of the k largest.
void SpectralCut::set_components_aside(const Groups& components, arma::uword k) {
  double total = 0.0;
  for (arma::uword part = 0; part < k && part < components.size(); ++part) {
    total += static_cast<double>(components[part].n_elem);
  }
  set_aside(components, total / static_cast<double>(k), k, true);
}

// A node, a pair and a dangling chain are never a cluster. Any other stray may yet be a spare one.
bool SpectralCut::set_aside(const Groups& groups, double cluster_size, arma::uword k,
                            bool are_separate) {
  if (options_.strays == Strays::keep) {
    return false;
  }
  const Groups strays = trimmed_.strays_among(groups, cluster_size, small_group_is_);
  arma::uvec is_ruled_out(graph_.size());
  for (const arma::uvec& fragment : trimmed_.fragments_among(strays, cluster_size)) {
    is_ruled_out[trimmed_.nodes()[fragment.front()]] =
        fragment.n_elem <= 2 || !(are_separate || facts_.distances) ? 1 : 0;
  }
  const Groups taken = trimmed_.set_aside(strays, k);
  std::ranges::copy_if(taken, std::back_inserter(small_groups_),
                       [&](const arma::uvec& group) { return is_ruled_out[group.front()] == 0; });
  return !taken.empty();
}

void SpectralCut::trim_and_cut(arma::uword k) {
  surplus_.clear();
  for (arma::uword round = 0;; ++round) {
    const Groups firm = trimmed_.firm_components();
    set_components_aside(firm, k);
    // Faint links can only join components, so a second search cannot find more.
    const Groups components = firm.size() >= k ? trimmed_.components() : Groups();
    if (components.size() >= k) {
      trial_ = cut_between(components, k);
      for (arma::uword part = k - 1; components.size() > k && part < components.size(); ++part) {
        surplus_.emplace_back(trimmed_.nodes()(components[part]));
      }
      return;
    }
    trial_ = try_cut(k);
    const double cluster_size = share_of_nodes(trimmed_, k);
    // A small group that stands out even when regularised is a real one.
    const Groups suspects = trial_.regularized
                                ? trimmed_.fragments_among(trial_.groups(), cluster_size)
                                : trial_.groups();
    if (round >= (trimmed_.is_network() ? most_rounds_in_networks : most_trimming_rounds) ||
        !set_aside(suspects, cluster_size, k)) {
      return;
    }
    if (round > 0 && trial_.last_eigenvalue < loose_conductance) {
      set_aside(loose_strays(k, 4 << round), cluster_size, k);
    }
  }
}

bool SpectralCut::has_clear_cut() const {
  if (trimmed_.distinct_points() <= k_) {
    return false;
  }
  const arma::vec scores = gap_scores(trimmed_, k_, k_).scores;
  return scores[k_] > scores[1];
}

// A tiny group is a cluster only if the rest clearly falls into fewer than k, and not into k.
void SpectralCut::give_spare_clusters() {
  Groups spare = std::exchange(small_groups_, {});
  if (spare.empty() || k_ == 1 || !surplus_.empty() || trimmed_.distinct_points() <= k_) {
    return;
  }
  std::ranges::stable_sort(spare, std::greater(),
                           [](const arma::uvec& group) { return group.n_elem; });
  const arma::uword fewest = k_ - std::min<arma::uword>(spare.size(), k_ - 1);
  const arma::uword most = std::clamp(trimmed_.distinct_points() / 20, k_, k_ + further_counts);
  const arma::vec scores = gap_scores(trimmed_, fewest, most).scores;
  const arma::uword clearest = scores.index_max();
  if (clearest < fewest || clearest >= k_ || scores[k_] > scores[1]) {
    return;
  }
  trim_and_cut(clearest);
  spare.resize(k_ - clearest);
  small_groups_ = std::move(spare);
}

Clustering SpectralCut::clusters(const KMeansOptions& options) const {
  return complete(kmeans(trial_.embedding, trial_.embedding.n_cols, options).clusters,
                  options.seed);
}

arma::uvec SpectralCut::refined(const arma::uvec& cut, std::uint64_t seed) const {
  const Copies copies = facts_.copies.value_or(no_copies(cut.n_elem));
  arma::uvec numbers = cut;
  if (facts_.network && surplus_.empty()) {
    fit_planted_partition(*facts_.network, k_, numbers);
  }
  if (facts_.pairs && k_ > 1) {
    regroup_pieces(*facts_.pairs, finer_, k_, seed, numbers);
    move_paired_points(*facts_.pairs, copies, k_, numbers);
  }
  // Copies follow their original, which would empty a cluster that holds only copies.
  const arma::uvec leaders = copies.originals(copies.place);
  const arma::uvec used = arma::unique(numbers(copies.originals));
  return arma::accu(used < k_) == k_ ? arma::uvec(numbers(leaders)) : arma::uvec(cut(leaders));
}

Clustering SpectralCut::complete(const arma::uvec& trimmed_clusters, std::uint64_t seed) const {
  const arma::uword n = graph_.size();
  const arma::uvec cut_nodes = trimmed_.nodes()(trial_.nodes);
  arma::uvec numbers(n, arma::fill::value(k_));
  numbers(cut_nodes) = trimmed_clusters;
  Clustering result{{}, arma::mat(n, k_), {}};
  if (const auto& repair = graph_.warning()) {
    result.warnings.push_back(*repair);
  }
  result.embedding(cut_nodes, indices_below(trial_.embedding.n_cols)) = trial_.embedding;
  arma::uword next = trial_.embedding.n_cols;
  for (const arma::uvec& group : small_groups_) {
    result.embedding(group, arma::uvec{next}).ones();
    numbers(group).fill(next++);
  }
  const arma::uvec outside = arma::find(numbers == k_);
  if (options_.strays == Strays::attach) {
    attach_strays(graph_, facts_, k_, numbers);
  }
  if (!surplus_.empty()) {
    result.warnings.push_back(share_last_cluster(surplus_, k_, numbers));
  }
  numbers = refined(numbers, seed);
  place_at_centres(outside, numbers, result.embedding);
  number_clusters(std::move(numbers), k_, result);
  if (!trial_.converged) {
    result.warnings.push_back(concat("the graph's eigenvalues lie too close around number ", k_,
                                     " for the cut's eigenvectors to converge"));
  }
  return result;
}

}  // namespace gramsmith::detail
