// The methods that alternate with an eigenvector step, and those that express points by others.
#include <numbers>
#include <ranges>

#include <gramsmith/framework/graphs/laplacian_spectrum.hpp>
#include <gramsmith/gramsmith.hpp>

#include "support/checks.hpp"
#include "support/inputs.hpp"
#include "support/sets.hpp"

namespace gramsmith::test {
namespace {

/// Point i is on moon i mod 2.
arma::mat two_moons(arma::uword n, std::uint64_t seed) {
  arma::mat points = 0.08 * detail::normal_matrix(n, 2, seed);
  for (arma::uword i = 0; i < n; ++i) {
    const double angle = std::numbers::pi * static_cast<double>(i) / static_cast<double>(n);
    const arma::rowvec arc{std::cos(angle), std::sin(angle)};
    points.row(i) += i % 2 == 0 ? arc : arma::rowvec{1.0, 0.5} - arc;
  }
  return points;
}

/// The inner products of points of unit length, of which point i is near subspace i mod 4.
arma::mat gram_of_subspaces(arma::uword n, std::uint64_t seed) {
  arma::mat points = 0.03 * detail::normal_matrix(n, 30, seed);
  const arma::mat bases = detail::normal_matrix(16, 30, seed + 100) / std::sqrt(30.0);
  const arma::mat places = arma::normalise(detail::normal_matrix(n, 4, seed + 200), 2, 1);
  for (arma::uword i = 0; i < n; ++i) {
    points.row(i) += places.row(i) * bases.rows(4 * (i % 4), (4 * (i % 4)) + 3);
  }
  points = arma::normalise(points, 2, 1);
  return points * points.t();
}

bool is_cyclic(const arma::uvec& clusters, arma::uword k) {
  return std::ranges::equal(clusters, std::views::iota(arma::uword{0}, clusters.n_elem), {}, {},
                            [k](arma::uword i) { return i % k; });
}

arma::mat squares_among(const arma::mat& points) {
  return arma::square(pairwise_distances(points));
}

arma::sp_mat walk_among(const arma::mat& points) {
  return transition_matrix(KnnAffinity{}.sparse_from_features(points));
}

arma::mat touching_groups(std::uint64_t seed) { return detail::blobs(60, 3, 3.0, seed).features; }

double roughness_in(const AlternatingResult& result) {
  return result.alpha() / 2 * arma::dot(result.graph(), squares_among(result.embedding()));
}

/// Returns how many pairs of rounds had the same α.
std::size_t check_no_rise(const AlternatingResult& result) {
  const std::vector<Round>& rounds = result.history();
  std::size_t compared = 0;
  for (std::size_t round = 1; round < rounds.size(); ++round) {
    if (rounds[round].alpha == rounds[round - 1].alpha) {
      CHECK(rounds[round].objective <= rounds[round - 1].objective * (1 + 1e-10));
      ++compared;
    }
  }
  return compared;
}

TEST_CASE("with their defaults, CAN and CLR give two moons as two components") {
  for (const std::uint64_t seed : {0U, 1U, 2U}) {
    const arma::mat points = two_moons(200, seed);
    for (const AlternatingResult& result : {CAN{Components{2}}.solve(squares_among(points)),
                                            CLR{Components{2}}.solve(walk_among(points))}) {
      CHECK(result.status() == Status::stationary);
      CHECK(result.has_k_components());
      CHECK(is_cyclic(result.clusters(), 2));
      REQUIRE(result.sparse() != nullptr);
      CHECK(arma::abs(arma::sum(result.graph(), 1) - 1).max() < 1e-9);
    }
  }
}

TEST_CASE("with their defaults, the subspace methods separate four noisy subspaces") {
  for (const std::uint64_t seed : {0U, 1U}) {
    // The defaults follow the units of the points.
    const arma::mat gram = (seed == 0 ? 1.0 : 1e4) * gram_of_subspaces(100, seed);
    for (const Result& result : {SSC{}.solve(gram), LSR{}.solve(gram), LRR{}.solve(gram)}) {
      CHECK(result.status() == Status::optimal);
      CHECK(is_cyclic(ncut(undirected(result.graph()), 4).clusters, 4));
    }
    const AlternatingResult blocks = BDR{BlockDiagonal{4}}.solve(gram);
    CHECK(blocks.status() == Status::stationary);
    CHECK(is_cyclic(blocks.clusters(), 4));
    CHECK(check_no_rise(blocks) > 10);
  }
}

TEST_CASE("at a fixed weight J never rises, and it is what its definition gives") {
  const AlternatingOptions brief{.max_iterations = 12};
  for (std::uint64_t seed = 0; seed < 4; ++seed) {
    const std::vector points{touching_groups(seed), touching_groups(seed + 10)};
    const Views walks(std::vector{walk_among(points[0]), walk_among(points[1])});
    const Views squares(std::vector{squares_among(points[0]), squares_among(points[1])});
    const BlockDiagonal fixed{3, 2.0 + static_cast<double>(seed)};
    const auto check = [](const AlternatingResult& result, double others) {
      CHECK(check_no_rise(result) > 0);
      CHECK(result.objective() == near(others + roughness_in(result), 1e-9));
    };
    const auto apart = [](const AlternatingResult& result, const arma::mat& view) {
      return arma::norm(result.graph() - view, "fro");
    };

    const auto can =
        CAN::WithIndicator<BlockDiagonal>{fixed, SquaredNorm{5.0}}.solve(squares.dense(0), brief);
    check(can, arma::dot(squares.dense(0) + 5.0 * can.graph(), can.graph()));
    const auto swmc = SwMC::WithIndicator<BlockDiagonal>{fixed}.solve(walks, brief);
    check(swmc, apart(swmc, walks.dense(0)) + apart(swmc, walks.dense(1)));
    CHECK(swmc.weights()[1] == near(0.5 / apart(swmc, walks.dense(1)), 1e-12));
    const auto equal =
        SwMC::Without<SelfWeighted>::WithIndicator<BlockDiagonal>{fixed}.solve(walks, brief);
    check(equal,
          std::pow(apart(equal, walks.dense(0)), 2) + std::pow(apart(equal, walks.dense(1)), 2));
    const auto sds =
        SDS::WithIndicator<BlockDiagonal>{fixed, SquaredNorm{0.5}}.solve(walks.dense(0), brief);
    check(sds,
          std::pow(apart(sds, walks.dense(0)), 2) + (0.5 * arma::dot(sds.graph(), sds.graph())));

    const auto gmc =
        GMC::WithIndicator<BlockDiagonal>{fixed, SquaredNorm{5.0}}.solve(squares, brief);
    double sum = 0.0;
    for (std::size_t view = 0; view < 2; ++view) {
      const arma::mat own = gmc.views().dense(view);
      sum += arma::dot(squares.dense(view) + 5.0 * own, own) + apart(gmc, own);
    }
    check(gmc, sum);

    const auto bdr = BDR{fixed, Coupling{30.0}}.solve(points[0] * points[0].t(), brief);
    const arma::mat z = bdr.views().dense(0);
    check(bdr, arma::accu(arma::square(points[0] - z * points[0])) +
                   (30.0 * std::pow(apart(bdr, z), 2)));

    // Here the graph's solve is an iteration.
    using LowRank = CLR::With<TraceNorm>::WithIndicator<BlockDiagonal>;
    CHECK(check_no_rise(
              LowRank{fixed, TraceNorm{0.05}}.solve(walks.sparse(0), {.max_iterations = 5})) > 0);
  }
}

TEST_CASE("the result says whether k components were reached") {
  const AlternatingResult many = CLR{Components{2}}.solve(transition_matrix(cliques(4, 3)));
  CHECK(many.status() == Status::stationary);
  CHECK(many.components() == 4);
  CHECK_FALSE(many.has_k_components());
  CHECK_MENTIONS(many.warnings().front(), "before any edge is removed the graph has 4 components");

  // A component needs two points, since there are no loops.
  const AlternatingResult few =
      CLR{Components{5}}.solve(transition_matrix(cliques(1, 6) + arma::abs(signed_matrix(6, 0))));
  CHECK_FALSE(few.has_k_components());
  CHECK(arma::abs(arma::sum(few.graph(), 1) - 1).max() < 1e-6);
  REQUIRE_FALSE(few.warnings().empty());
  CHECK_MENTIONS(few.warnings().front(), "adapting alpha left");
  CHECK(few.clusters().max() == 4);

  const auto stuck = CLR::With<user::AtMost>{Components{2}, user::AtMost{0.4}}.solve(cycle(6));
  CHECK(stuck.status() == Status::infeasible);
  CHECK_MENTIONS(stuck.warnings().front(), "no graph satisfies");
}

TEST_CASE("CLR also runs without its list, and one view of SwMC is not held at its input") {
  const arma::mat walk(walk_among(touching_groups(0)));
  using Dense =
      Alternating<SplittingALM<Frobenius, Directed, Nonnegative, RowStochastic>, Components>;
  static_assert(std::same_as<Dense, CLR::Without<InputEdges>>);
  static_assert(std::same_as<CLR::Without<Components>::With<Components>, CLR>);
  static_assert(std::same_as<SwMC::Without<SelfWeighted>, CLR>);
  const AlternatingResult dense = Dense{Components{3}}.solve(walk);
  CHECK(dense.has_k_components());
  CHECK(dense.sparse() == nullptr);
  const AlternatingResult alone = SwMC{Components{3}}.solve(walk);
  CHECK(alone.has_k_components());

  const AlternatingResult resumed = Dense{Components{3}}.solve(walk, {.warm_start = &dense});
  CHECK(resumed.iterations() < dense.iterations());
  CHECK(relative_error(resumed.graph(), dense.graph()) < 1e-9);
}

/// The best multiple c of the one input A, for the term ‖G − cA‖² of J.
struct Rescaled {
  static void start(AlternatingState& state, const Turn& /*turn*/) { state.learns_views = true; }
  static BlockStep update(AlternatingState& state, const Turn& turn) {
    const arma::mat input = turn.inputs.dense(0);
    state.views = Views(
        std::vector{arma::mat(arma::dot(state.graph, input) / arma::dot(input, input) * input)});
    return {};
  }
};

TEST_CASE("a user's block learns a variable of its own") {
  const arma::mat walk(walk_among(touching_groups(1)));
  using Mine = Alternating<SplittingALM<Frobenius, Directed, Nonnegative, RowStochastic>, Rescaled>;
  const AlternatingResult result = Mine{}.solve(arma::mat(7 * walk), {.tolerance = 1e-8});
  CHECK(result.status() == Status::stationary);
  CHECK(relative_error(result.graph(), walk) < 1e-6);
  CHECK(check_no_rise(result) > 2);
}

TEST_CASE("bad input to an alternation is refused") {
  const Views two(std::vector{cycle(5), cycle(5)});
  CHECK_REJECTS(CAN{Components{2}}.solve(two), "no frobenius term");
  CHECK_REJECTS(CLR{Components{2}}.solve(Views()), "no view");
  CHECK_REJECTS(CLR{Components{9}}.solve(cycle(5)), "9");
  CHECK_REJECTS(Views(std::vector{cycle(5), cycle(4)}), "view 2 has 4 points");
  CHECK_REJECTS(SMKL{SpectralIndicator{2}}.solve(two), "needs a KernelList");
  CHECK_REJECTS(transition_matrix(arma::mat(-cycle(4))), "random walk");
}

TEST_CASE("LOBPCG finds the Laplacian's lowest eigenvalues, of a sparse, dense or signed graph") {
  const arma::mat moons = KnnAffinity{}.from_features(two_moons(220, 3));
  const arma::mat full = moons + 0.001;
  for (const arma::mat& graph : {moons, full, cycle(220), arma::mat(full - 0.1 * cycle(220))}) {
    const arma::mat laplacian = arma::diagmat(arma::sum(graph)) - graph;
    const arma::mat vectors = detail::lowest_laplacian_vectors(
        detail::GraphMatrix::borrow(graph), detail::connected_components(graph), 5, {}, 1e-5);
    CHECK(relative_error(vectors.t() * vectors, arma::eye(5, 5)) < 1e-9);
    CHECK(arma::trace(vectors.t() * laplacian * vectors) ==
          near(arma::accu(arma::vec(arma::eig_sym(laplacian)).head(5)), 1e-6));
  }
}

}  // namespace
}  // namespace gramsmith::test
