#include <algorithm>
#include <cmath>

#include <gramsmith/experiments/methods/formulas.hpp>
#include <gramsmith/experiments/pipeline/point_matrix.hpp>
#include <gramsmith/framework/linalg/lapack_armadillo.hpp>
#include <gramsmith/gramsmith.hpp>

namespace gramsmith::detail {
namespace {

// The defaults of the weights. Each scales with the input so that the graph's shape does not.

/// Gives the 1e-3 to 1e-4 of the paper on a normalised graph with 20 to 200 points in a cluster.
double sparse_spectral_beta(const arma::mat& graph, const Settings& settings) {
  return 0.02 * static_cast<double>(settings.clusters.value_or(1)) *
         arma::mean(arma::abs(graph.as_col()));
}

/// Half of the typical point's strongest covariance with another.
double half_strongest_covariance(const arma::mat& covariance) {
  arma::mat sizes = arma::abs(covariance);
  sizes.diag().zeros();
  return arma::median(arma::vec(arma::max(sizes, 1))) / 2;
}

/// The median stands for the noise, since most pairs are unrelated in a sparse model.
double median_covariance(const arma::mat& covariance) {
  if (covariance.n_rows < 2) {
    return 0.0;
  }
  return arma::median(arma::abs(covariance(arma::trimatl_ind(arma::size(covariance), -1))));
}

double mean_weight(const arma::mat& graph) { return Disagreement::default_for(graph).threshold(); }

/// Two equal clusters give way to the zero graph at half of the largest eigenvalue of A − t.
double convex_clusters_mu(const arma::mat& graph) {
  return std::max(eigenvalues(graph - mean_weight(graph)).max(), 0.0) / 3;
}

/// The paper's 1/√n for a dense matrix. With that weight, a sparse graph would be all outliers.
double inverse_root_of_edges(const arma::mat& graph) {
  const auto edges = static_cast<double>(arma::accu(graph != 0.0));
  return 1.0 / std::sqrt(std::max(edges / static_cast<double>(graph.n_rows), 1.0));
}

/// A point's optimal weights are (reach − D_ij) / 2β where that is positive. These two give the
/// mean point as many edges as a neighbour graph has, with a degree of 1.
struct Reach {
  double reach = 1.0;
  double beta = 1.0;

  explicit Reach(const arma::mat& squares) {
    if (squares.is_zero()) {
      return;
    }
    // The first in each column is the point itself.
    const arma::vec by_rank = arma::mean(arma::sort(squares), 1);
    const arma::uword beyond = std::min(KnnAffinity{}.neighbors + 1, by_rank.n_elem - 1);
    reach = by_rank[beyond] > 0.0 ? by_rank[beyond] : arma::mean(by_rank);
    const double slack = arma::accu(reach - by_rank.subvec(1, beyond));
    beta = (slack > 1e-6 * reach ? slack : reach) / 2;
  }
};

double reach_alpha(const arma::mat& squares) { return Reach(squares).reach; }

double reach_beta(const arma::mat& squares) { return Reach(squares).beta; }

/// It adds 2λ to every squared distance, and so bounds the weight between copies of a point.
double laplacian_lasso_lambda(const arma::mat& covariance) {
  return Reach(distances_in_kernel(covariance)).reach / 20;
}

double mvu_neighbors(const arma::mat& /*squares*/) {
  return static_cast<double>(NeighborDistances::default_neighbors);
}

// The parts that the catalogue lacks, or that need a check of the input.

template <class Make>
ChosenPart part_made_by(const Make& make, std::vector<NamedWeight> weights = {}) {
  using Part = std::invoke_result_t<Make, const arma::mat&, const PartContext&>;
  return {{},
          add_outline<Part>,
          [make](const PartContext& context, RuntimeALM& solver) {
            solver.add(make(context.input.graph.to_dense().dense(), context));
          },
          std::move(weights)};
}

template <class Part>
ChosenPart own_default() {
  return part_made_by([](const arma::mat& input, const PartContext& /*context*/) {
    return resolve(std::optional<Part>(), input);
  });
}

ChosenPart disagreement_part() {
  const NamedWeight threshold{"threshold", of_matrix<mean_weight>};
  return part_made_by(
      [threshold](const arma::mat& /*graph*/, const PartContext& context) {
        return Disagreement{threshold.value_in(context)};
      },
      {threshold});
}

ChosenPart neighbor_distances_part() {
  const NamedWeight neighbors{"neighbors", of_matrix<mvu_neighbors>};
  return part_made_by(
      [neighbors](const arma::mat& squares, const PartContext& context) {
        const double count = neighbors.value_in(context);
        if (count < 1.0 || count != std::floor(count)) {
          reject(OptionName{"param"}, ": neighbors must be a whole number of 1 or more, but is ",
                 count);
        }
        return NeighborDistances{squares, static_cast<arma::uword>(std::min(
                                              count, static_cast<double>(squares.n_rows)))};
      },
      {neighbors});
}

ChosenPart cost_of_varying_points() {
  return part_made_by([](const arma::mat& covariance, const PartContext& /*context*/) {
    if (const arma::vec variances = covariance.diag(); variances.min() <= 0.0) {
      reject("row ", variances.index_min() + 1,
             " has no variance, so its precision would be infinite; leave it out");
    }
    return Cost{};
  });
}

ChosenPart connected_support() {
  return part_made_by([](const arma::mat& graph, const PartContext& /*context*/) {
    if (const arma::uword count = connected_components(graph).sizes.n_elem; count > 1) {
      reject("the graph has ", count, " components, so no chain on it mixes; fastest-mixing needs ",
             "a connected graph, which more ", OptionName{"neighbors"}, " can give from points");
    }
    return SupportWithLoops{graph};
  });
}

// The edges of results that are no graphs.

arma::mat edges_of_precision(const arma::mat& precision) {
  return arma::clamp(-precision, 0.0, arma::datum::inf);
}

arma::mat edges_of_projector(const arma::mat& projector) {
  return arma::clamp(projector, 0.0, arma::datum::inf);
}

arma::mat edges_of_gram(const arma::mat& gram) {
  return KnnAffinity{}.from_distances(arma::sqrt(distances_in_kernel(gram)));
}

}  // namespace

std::vector<Formula> symmetric_formulas() {
  using enum InputForm;
  return {
      {"sparse-spectral",
       SolverAccess::outline<SparseSpectral>,
       {own_default<CutCost>(),
        weighted_term(Norm1::name, {"beta", of_matrix<sparse_spectral_beta>})},
       dense_graph,
       {.normalizes = true},
       edges_of_projector},
      {"fantope-selection",
       SolverAccess::outline<FantopeSelection>,
       {weighted_term(Norm1::name, {"lambda", of_matrix<median_covariance>})},
       covariance,
       {.normalizes = true},
       edges_of_projector},
      {"graphical-lasso",
       SolverAccess::outline<GraphicalLasso>,
       {cost_of_varying_points(),
        weighted_term(OffDiagonalNorm1::name, {"lambda", of_matrix<half_strongest_covariance>})},
       covariance,
       {.normalizes = true},
       edges_of_precision},
      {"convex-clusters",
       SolverAccess::outline<ConvexClusters>,
       {disagreement_part(), weighted_term(TraceNorm::name, {"mu", of_matrix<convex_clusters_mu>}),
        own_default<UnitBox>()}},
      {"low-rank-plus-sparse",
       SolverAccess::outline<LowRankPlusSparse>,
       {weighted_term(L1Distance::name, {"lambda", of_matrix<inverse_root_of_edges>})}},
      {"fastest-mixing",
       SolverAccess::outline<FastestMixing>,
       {own_default<MixingRate>(), connected_support()},
       dense_graph,
       {.blurs_groups = true}},
      {"log-degree",
       SolverAccess::outline<LogDegree>,
       {weighted_term(DegreeBarrier::name, {"alpha", of_matrix<reach_alpha>}),
        weighted_term(SquaredNorm::name, {"beta", of_matrix<reach_beta>})},
       distances},
      {"smooth-signal",
       SolverAccess::outline<SmoothSignal>,
       {weighted_term(SquaredDegrees::name, {"beta", of_matrix<reach_beta>}),
        weighted_term(SquaredNorm::name, {"beta", of_matrix<reach_beta>}),
        own_default<UnitMeanDegree>()},
       distances},
      {"laplacian-lasso",
       SolverAccess::outline<LaplacianLasso>,
       {own_default<LaplacianCost>(), own_default<LaplacianLogDet>(),
        weighted_term(Norm1::name, {"lambda", of_matrix<laplacian_lasso_lambda>})},
       covariance},
      {"mvu",
       SolverAccess::outline<MVU>,
       {own_default<NegativeTrace>(), neighbor_distances_part()},
       distances,
       {},
       edges_of_gram},
  };
}

std::span<const Formula> formulas() {
  static const std::vector<Formula> all = [] {
    std::vector<Formula> listed = symmetric_formulas();
    std::ranges::move(clustering_formulas(), std::back_inserter(listed));
    return listed;
  }();
  return all;
}

const Formula* formula_named(std::string_view name) {
  const auto found = std::ranges::find(formulas(), name, &Formula::name);
  return found == formulas().end() ? nullptr : &*found;
}

}  // namespace gramsmith::detail
