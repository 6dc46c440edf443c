#pragma once

#include <gramsmith/learners/embedding/spectral_embedding.hpp>

namespace gramsmith::detail {

/// The k vectors by which to cut a product BBᵀ. If a gap in the spectrum shows k groups, they are
/// its top eigenvectors. Otherwise small, tight groups such as near copies would take the clusters,
/// so the cut counts a node for less the smaller its group is. The eigenvalues are the plain ones.
SpectralEmbedding embed_factor(const WeightedGraph& graph, const Copies& copies, arma::uword k);

}  // namespace gramsmith::detail
