#include <gramsmith/framework/graphs/sparse_trace_norm.hpp>
#include <gramsmith/framework/linalg/subspace_iteration.hpp>
#include <gramsmith/gramsmith.hpp>

#include "support/checks.hpp"
#include "support/inputs.hpp"

namespace gramsmith::test {
namespace {

/// The definition in affinity.hpp, from all distances.
arma::mat brute_force_neighbors(const arma::mat& features, arma::uword neighbors) {
  const arma::uword n = features.n_rows;
  arma::mat distances(n, n);
  arma::vec scales(n);
  for (arma::uword i = 0; i < n; ++i) {
    const arma::vec own =
        arma::sqrt(arma::sum(arma::square(features.each_row() - features.row(i)), 1));
    distances.col(i) = own;
    scales[i] = std::max(arma::sort(own).eval()[7], arma::nonzeros(own).min());
  }
  const arma::rowvec reach = (1 + 1e-10) * arma::sort(distances).eval().row(neighbors);
  const arma::umat chosen = distances <= arma::repmat(reach, n, 1);
  const arma::mat exponents = arma::square(distances) / (scales * scales.t());
  return arma::exp(-exponents) % ((chosen || chosen.t()) && exponents <= 700.0);
}

arma::sp_mat sparse_neighbor_graph(arma::uword n, std::uint64_t seed) {
  return normalize_symmetric(
      KnnAffinity{}.sparse_from_features(detail::blobs(n, 3, 3.0, seed).features));
}

TEST_CASE("blocked neighbours are those of brute force, with ties, copies and cancellation") {
  const arma::mat plain = detail::normal_matrix(150, 4, 0);
  const arma::mat lattice = arma::round(plain);
  arma::mat copies = plain;
  copies.rows(60, 79).each_row() = plain.row(3);
  arma::mat far_group = plain;
  far_group.tail_rows(40) = 0x1p-10 * lattice.tail_rows(40) + 0x1p20;
  for (const arma::mat& features : {plain, lattice, copies, far_group}) {
    for (const arma::uword neighbors : {2, 10, 149}) {
      const KnnAffinity affinity{neighbors};
      const arma::mat expected = brute_force_neighbors(features, neighbors);
      for (const arma::sp_mat& graph :
           {affinity.sparse_from_features(features),
            affinity.sparse_from_features(arma::sp_mat(features)),
            affinity.sparse_from_distances(pairwise_distances(features))}) {
        CHECK(graph.is_symmetric());
        CHECK(graph.n_nonzero == arma::accu(expected != 0.0));
        CHECK(relative_error(arma::mat(graph), expected) < 1e-6);
      }
    }
  }
}

TEST_CASE("a sparse graph is normalised and thinned as its dense twin is") {
  arma::mat graph = KnnAffinity{}.from_features(detail::normal_matrix(60, 3, 1));
  graph.row(5).zeros();
  graph.col(5).zeros();
  const arma::sp_mat sparse(graph);
  CHECK(identical(arma::mat(normalize_symmetric(sparse)), normalize_symmetric(graph)));
  CHECK(identical(arma::mat(keep_strongest_edges(sparse, 3)),
                  arma::mat(keep_strongest_edges(graph, 3))));
  CHECK(keep_strongest_edges(arma::sp_mat(4, 4), 2).n_nonzero == 0);
  CHECK_REJECTS(normalize_symmetric(arma::sp_mat(-sparse)), "row 1, column 1");
  CHECK_REJECTS(normalize_symmetric(arma::sp_mat(10'000'001, 10'000'001)), "limit of 10000000");
  CHECK(identical(normalize_symmetric({{0, 4}, {4, 0}}), {{0, 1}, {1, 0}}));
}

TEST_CASE("a sparse trace norm is exact by components, and close where it is estimated") {
  const arma::sp_mat graph = sparse_neighbor_graph(400, 2);
  const double exact = trace_norm(arma::mat(graph));
  CHECK(TraceNormBall::default_for(graph).radius() == exact / 2);

  const arma::sp_mat twice = arma::kron(arma::sp_mat(arma::mat{{1, 0}, {0, -2}}), graph);
  const detail::MeasuredNorm by_parts = detail::sparse_trace_norm(twice, 400);
  CHECK(by_parts.value == near(3 * exact, 1e-12));
  CHECK_FALSE(by_parts.estimated);

  const detail::MeasuredNorm rough = detail::sparse_trace_norm(1e-200 * twice, 50);
  CHECK(rough.estimated);
  CHECK(rough.value == near(3e-200 * exact, 0.01));
  CHECK(rough.value == detail::sparse_trace_norm(1e-200 * twice, 50).value);

  const arma::mat ring = cycle(400);
  CHECK(detail::sparse_trace_norm(arma::sp_mat(ring), 50).value == near(trace_norm(ring), 0.03));
  CHECK(detail::sparse_trace_norm(arma::sp_mat(cliques(2, 60)), 50).value == near(120.0, 1e-9));
}

TEST_CASE("the sets that need only the size take a sparse input as it is") {
  // Too large to be made dense.
  const arma::sp_mat input(40'000, 40'000);
  const auto refuses = [&](const auto& set, const char* cause) {
    CHECK_REJECTS(detail::prepared(set, input), cause);
  };
  refuses(LabelZero{std::vector{0, 1}}, "2 labels for 40000");
  refuses(Fantope{40'001}, "at most the 40000 points");
  refuses(RowSums{arma::ones(2)}, "input's 40000 points");
  refuses(Support{arma::eye(2, 2)}, "input's 40000 points");
  const std::vector<Pair> pairs{{1, 9}};
  CHECK(detail::prepared(CannotLink{pairs}, input).bounds(9, 1).upper == 0.0);
  CHECK(detail::prepared(MustLink{pairs, 0.5}, input).bounds(9, 1).lower == 0.5);
  CHECK(detail::prepared(FixedEntries{{{1, 9, 2.0}}}, input).bounds(9, 1).lower == 2.0);
  CHECK_REJECTS(CannotLink{pairs}.check(arma::sp_mat(5, 5)), "0 to 4");
}

TEST_CASE("the filtered eigensolver finds close, repeated and vanishing eigenvalues") {
  const auto top = [](const arma::mat& matrix, arma::uword k) {
    const auto found = detail::filtered_eigenvectors(
        [&](const arma::mat& block) -> arma::mat { return matrix * block; }, matrix.n_rows, k);
    CHECK(found.converged);
    CHECK(relative_error(found.vectors.t() * found.vectors, arma::eye(k, k)) < 1e-12);
    const arma::vec values = arma::diagvec(found.vectors.t() * matrix * found.vectors);
    CHECK(relative_error(values, arma::reverse(arma::eig_sym(matrix).eval().tail_rows(k))) < 1e-7);
  };
  top(cycle(300) / 2, 5);
  top(cliques(40, 5) / 5, 3);
  top(cliques(2, 50) / 50, 6);
  top(-cliques(1, 12) / 12, 12);
  top(neighbor_graph(200, 3), 3);
}

TEST_CASE("the cut of a large sparse graph embeds it as ARPACK does") {
  arma::sp_mat graph = sparse_neighbor_graph(3'050, 4);
  arma::vec values;
  arma::mat vectors;
  REQUIRE(arma::eigs_sym(values, vectors, normalize_symmetric(graph), 3, "la"));
  graph.resize(3'051, 3'051);
  const Clustering found = ncut(graph, 4, {}, Strays::keep);
  CHECK(found.warnings.empty());
  const arma::mat linked = found.embedding.head_rows(3'050);
  const arma::mat expected = arma::normalise(vectors, 2, 1);
  CHECK(relative_error(linked * linked.head_rows(20).t(), expected * expected.head_rows(20).t()) <
        1e-4);
  CHECK(arma::accu(ncut(graph, 2, {}, Strays::keep).clusters) == 1);
  const Clustering attached = ncut(graph, 3);
  CHECK(arma::all(attached.unassigned == arma::uvec{3'050}));
  const arma::mat kept = attached.embedding.head_rows(3'050);
  CHECK(relative_error(kept * kept.head_rows(20).t(), expected * expected.head_rows(20).t()) <
        1e-4);
}

}  // namespace
}  // namespace gramsmith::test
