#pragma once

#include <string>
#include <vector>

#include <armadillo>

#include <gramsmith/learners/clustering/ncut.hpp>
#include <gramsmith/learners/embedding/trimmed_graph.hpp>

namespace gramsmith::detail {

struct CutOptions {
  Strays strays = Strays::attach;
  /// For the trial cuts that find the strays.
  KMeansOptions kmeans{};
  /// Empty, or what to use in place of the whole graph's k eigenvectors.
  arma::mat embedding{};
};

/// `ncut` in two parts: all that no seed affects much, and then the rounding for any seed.
class SpectralCut {
 public:
  SpectralCut(WeightedGraph graph, arma::uword k, NodeFacts facts, CutOptions options);

  /// With the k-means options that it was made with.
  [[nodiscard]] Clustering clusters() const {
    return complete(trial_.clusters, options_.kmeans.seed);
  }
  [[nodiscard]] Clustering clusters(const KMeansOptions& options) const;

 private:
  /// A cut of the trimmed graph. Nodes that the eigenvectors do not reach take no part.
  struct Trial {
    arma::uvec nodes;
    /// Unit rows for those nodes.
    arma::mat embedding{};
    arma::uvec clusters{};
    bool converged = true;
    bool regularized = false;
    double last_eigenvalue = 0.0;

    [[nodiscard]] Groups groups() const;
  };

  [[nodiscard]] Trial rounded(const SpectralEmbedding& embedding, bool regularized) const;
  [[nodiscard]] Trial try_cut(arma::uword k) const;
  [[nodiscard]] Trial cut_between(const Groups& components, arma::uword k) const;
  [[nodiscard]] Groups loose_strays(arma::uword k, arma::uword probes) const;
  void set_components_aside(const Groups& components, arma::uword k);
  bool set_aside(const Groups& groups, double cluster_size, arma::uword k,
                 bool are_separate = false);
  void trim_and_cut(arma::uword k);
  [[nodiscard]] bool has_clear_cut() const;
  void give_spare_clusters();
  [[nodiscard]] arma::mat finer_embedding() const;
  [[nodiscard]] arma::uvec refined(const arma::uvec& cut, std::uint64_t seed) const;
  [[nodiscard]] Clustering complete(const arma::uvec& trimmed_clusters, std::uint64_t seed) const;

  WeightedGraph graph_;
  arma::uword k_;
  NodeFacts facts_;
  CutOptions options_;
  TrimmedGraph trimmed_;
  SmallGroup small_group_is_ = SmallGroup::real;
  Trial trial_;
  /// Strays that could be a cluster; in the end, those that are a cluster each.
  Groups small_groups_;
  /// If the trimmed graph has more components than clusters: the k-th largest, and all smaller
  /// ones.
  Groups surplus_;
  /// If pairs are known: several times k eigenvectors. They are zero on the strays.
  arma::mat finer_;
};

}  // namespace gramsmith::detail
