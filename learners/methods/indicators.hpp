#pragma once

#include <optional>
#include <string_view>

#include <armadillo>

#include <gramsmith/framework/graphs/labels.hpp>
#include <gramsmith/solvers/alternation.hpp>

// The blocks for P, whose term of J is α tr(PᵀLP).
namespace gramsmith {

inline constexpr double default_alpha = 1e-5;

struct IndicatorOptions {
  double alpha = default_alpha;
  /// Raises or lowers α from there until the graph has exactly as many components as clusters.
  bool adapt_alpha = false;
};

/// P is the k lowest eigenvectors of the graph's Laplacian, and α is doubled or halved until the
/// graph has exactly k connected components.
class Components {
 public:
  static constexpr std::string_view name = "components";

  /// α starts from a value that suits the graph's objective.
  explicit Components(arma::uword clusters) : clusters_(clusters) {}
  /// It starts from `alpha`.
  Components(arma::uword clusters, double alpha) : Components(clusters, alpha, true) {}

  void start(AlternatingState& state, const Turn& turn) const;
  BlockStep update(AlternatingState& state, const Turn& turn);
  [[nodiscard]] double value(const AlternatingState& state) const;

  /// The clusters are the components if there are enough, and otherwise from k-means on P's rows.
  void finish(AlternatingState& state, const Turn& turn) const;

 protected:
  Components(arma::uword clusters, std::optional<double> alpha, bool adapts);

 private:
  [[nodiscard]] double first_alpha(const AlternatingState& state) const;
  /// Returns whether α has settled.
  bool adapt(AlternatingState& state, arma::uword components, bool is_first);

  arma::uword clusters_;
  std::optional<double> alpha_;
  bool adapts_ = true;
  /// The α of this round.
  double used_alpha_ = 0.0;
  double factor_ = 0.0;
  bool raised_ = true;
  std::size_t changes_ = 0;
  /// Whether P marks k components that the graph has had.
  bool reached_ = false;
};

/// The same with a fixed α, so that the term of J is α times the sum of the Laplacian's k least
/// eigenvalues. By default α suits the graph's objective.
struct BlockDiagonal : Components {
  /// The default α, over the second derivative of the graph's objective.
  static constexpr double share = 4.0;

  explicit BlockDiagonal(arma::uword clusters, std::optional<double> alpha = std::nullopt)
      : Components(clusters, alpha, false) {}
};

/// The same with SMKL's defaults.
struct SpectralIndicator : Components {
  explicit SpectralIndicator(arma::uword clusters, const IndicatorOptions& options = {})
      : Components(clusters, options.alpha, options.adapt_alpha) {}
};

/// P holds the known labels, and their harmonic extension to the other points.
class LabelIndicator {
 public:
  explicit LabelIndicator(Labels labels, double alpha = default_alpha);

  void start(AlternatingState& state, const Turn& turn) const;
  BlockStep update(AlternatingState& state, const Turn& turn) const;

 private:
  Labels labels_;
  double alpha_;
};

}  // namespace gramsmith
