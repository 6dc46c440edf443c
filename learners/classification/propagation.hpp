#pragma once

#include <gramsmith/learners/classification/classifier.hpp>

// Semi-supervised learners. L = D − G is the Laplacian, and Y holds the known labels one-hot.
namespace gramsmith {

/// Gaussian fields and harmonic functions: F_u = −L_uu⁻¹ L_ul Y_l. Its factorisation is kept while
/// the same points are labelled.
struct GFHF {
  /// Scales each class's scores, so that its share of the unlabelled mass is its share of the
  /// labels.
  bool class_mass = false;

  [[nodiscard]] Propagation prepare(const WeightedGraph& graph) const;
};

/// `GFHF`'s scores, each class's less its mean over the unlabelled nodes, weighted by degree. With
/// few labels that mean is most of a score, and says only which class has the best linked labels.
/// It is taken off in the share 1 − s², where s is the labelled share of the nodes.
struct CenteredHarmonic {
  [[nodiscard]] static Propagation prepare(const WeightedGraph& graph);
};

/// The default. `GFHF`'s scores, less one of three offsets: `CenteredHarmonic`'s, one midway
/// between the classes, or none. Labels that are left out in turn rule out an offset that is
/// clearly worse, and the normalised cut of the classes picks among the rest. The neighbours' votes
/// on those classes are then added.
struct AdaptiveHarmonic {
  [[nodiscard]] static Propagation prepare(const WeightedGraph& graph);
};

/// Local and global consistency: F = (I − a D^-1/2 G D^-1/2)⁻¹ Y, with a zero diagonal in G.
class LGC {
 public:
  /// `spread` is a, strictly between 0 and 1.
  explicit LGC(double spread = 0.99);

  [[nodiscard]] double spread() const { return spread_; }
  [[nodiscard]] Propagation prepare(const WeightedGraph& graph) const;

 private:
  double spread_;
};

/// Green's function: F = L⁺Y.
struct Green {
  [[nodiscard]] static Propagation prepare(const WeightedGraph& graph);
};

/// Poisson learning: LF = Y less its mean on the labelled rows, and 0 on the others, with
/// Σ d_i F_i = 0. It holds up at one label for each class, where GFHF collapses.
struct Poisson {
  [[nodiscard]] static Propagation prepare(const WeightedGraph& graph);
};

}  // namespace gramsmith
