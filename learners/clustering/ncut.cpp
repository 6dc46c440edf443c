#include <gramsmith/learners/clustering/ncut.hpp>
#include <gramsmith/learners/clustering/spectral_cut.hpp>

namespace gramsmith {

arma::ivec Clustering::signed_clusters() const {
  arma::ivec numbers = arma::conv_to<arma::ivec>::from(clusters);
  numbers(unassigned).fill(-1);
  return numbers;
}

Clustering ncut(const arma::mat& graph, arma::uword k, const KMeansOptions& options,
                Strays strays) {
  return detail::SpectralCut(graph, k, {}, {strays, options}).clusters();
}

Clustering ncut(const FactoredGraph& graph, arma::uword k, const KMeansOptions& options,
                Strays strays) {
  return detail::SpectralCut(graph, k, {}, {strays, options}).clusters();
}

template <std::same_as<arma::sp_mat> Sparse>
Clustering ncut(const Sparse& graph, arma::uword k, const KMeansOptions& options, Strays strays) {
  return detail::SpectralCut(graph, k, {}, {strays, options}).clusters();
}

template Clustering ncut(const arma::sp_mat&, arma::uword, const KMeansOptions&, Strays);

}  // namespace gramsmith
