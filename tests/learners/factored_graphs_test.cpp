#include <gramsmith/gramsmith.hpp>

#include "support/checks.hpp"
#include "support/inputs.hpp"

namespace gramsmith::test {
namespace {

/// The factors of max(BBᵀ, 0), with all points declared as one component.
FactoredGraph clamped_product(const arma::mat& factor) {
  const arma::uword n = factor.n_rows;
  detail::GraphFactors factors{factor, {{}, {}}, {.lower = 0.0}, {arma::uvec(n), arma::uvec{n}}};
  const arma::mat product = factor * factor.t();
  for (std::uint32_t j = 0; j < n; ++j) {
    const double* column = product.colptr(j);
    for (std::uint32_t i = j; i < n; ++i) {
      if (column[i] < 0.0) {
        factors.listed[j % 2].push_back({i, j, 0.0, -column[i]});
      }
    }
  }
  return FactoredGraph(std::move(factors));
}

/// Three linked groups in the first `linked` points, then ten points apart and one without edges.
FactoredGraph groups_and_strays(arma::uword linked) {
  arma::mat factor(linked + 11, 5);
  factor(0, 0, arma::size(linked, 3)) = detail::blobs(linked, 3, 20.0, 0).features / 20 + 0.05;
  factor(linked, 3, arma::size(10, 2)) = arma::abs(detail::normal_matrix(10, 2, 1));
  return clamped_product(factor);
}

/// Two groups of 600 points whose columns overlap by `blur`, then `knots` tight groups of 25.
FactoredGraph groups_and_knots(double blur, arma::uword knots) {
  arma::mat factor(1200 + (25 * knots), 2 + knots);
  const arma::mat mixing{{1.0, blur}, {blur, 1.0}};
  factor(0, 0, arma::size(1200, 2)) = arma::kron(mixing, arma::ones(600)) / std::sqrt(600);
  for (arma::uword knot = 0; knot < knots; ++knot) {
    factor(1200 + (25 * knot), 2 + knot, arma::size(25, 1)).fill(0.2);
    factor(1200 + (25 * knot), knot % 2, arma::size(25, 1)).fill(0.002);
  }
  factor %= arma::exp(0.05 * detail::normal_matrix(factor.n_rows, factor.n_cols, 0));
  return detail::product_graph(factor);
}

TEST_CASE("tight knots take no cluster of a factor, unless a gap shows that they are one") {
  const FactoredGraph knotty = groups_and_knots(0.04, 3);
  const arma::uvec plain = ncut(knotty, 2, {}, Strays::keep).clusters;
  REQUIRE(arma::all(plain.head(1200) == plain[0]));
  const arma::uvec found = ncut(knotty, 2).clusters;
  CHECK(arma::all(found.head(600) == found[0]));
  CHECK(arma::all(found.subvec(600, 1199) == 1 - found[0]));
  CHECK(found[1200] == found[0]);
  CHECK(found[1225] == found[600]);

  const arma::uvec unequal = ncut(groups_and_knots(0.5, 1), 2).clusters;
  CHECK(arma::all(unequal.head(1200) == unequal[0]));
  CHECK(arma::all(unequal.tail(25) == 1 - unequal[0]));
}

TEST_CASE("a factored graph's products, columns and parts are those of its matrix") {
  const arma::mat factor = detail::normal_matrix(50, 4, 2);
  const arma::mat matrix = arma::clamp(factor * factor.t(), 0.0, arma::datum::inf);
  const FactoredGraph graph = clamped_product(factor);
  const arma::mat block = detail::normal_matrix(50, 11, 3);
  const arma::uvec nodes{0, 7, 8, 30, 49};
  CHECK(relative_error(graph.dense(), matrix) < 1e-14);
  CHECK(relative_error(graph.times(block), matrix * block) < 1e-14);
  CHECK(relative_error(graph.diagonal(), matrix.diag()) < 1e-14);
  CHECK(relative_error(graph.columns(nodes), matrix.cols(nodes)) < 1e-14);
  CHECK(relative_error(graph.subgraph(nodes).dense(), matrix(nodes, nodes)) < 1e-14);
  const arma::sp_mat strongest = keep_strongest_edges(graph, 4);
  CHECK(strongest.is_symmetric());
  CHECK(relative_error(arma::mat(strongest), arma::mat(keep_strongest_edges(matrix, 4))) < 1e-14);
  CHECK_REJECTS(graph.columns({3, 2}), "ascending");
  CHECK_REJECTS(graph.subgraph({3, 50}), "50 points");
}

TEST_CASE("a factored graph's components can be finer than those that the solver knew") {
  arma::mat opposed = arma::ones(300, 1);
  opposed.rows(100, 249) *= -1.0;
  for (const FactoredGraph& graph :
       {groups_and_strays(200), clamped_product(opposed), clamped_product(arma::mat(6, 0))}) {
    const detail::ComponentMap found = detail::connected_components(graph);
    const detail::ComponentMap expected = detail::connected_components(graph.dense());
    CHECK(arma::all(found.of_node == expected.of_node));
    CHECK(arma::all(found.sizes == expected.sizes));
  }
}

TEST_CASE("a negative weight of a large factored graph is found in its factor and in its list") {
  constexpr arma::uword n = 3'001;
  detail::GraphFactors factors{arma::ones(n), {}, {}, {arma::uvec(n), arma::uvec{n}}};
  CHECK(!WeightedGraph(FactoredGraph(factors)).warning());
  factors.listed = {{{1, 0, -2.0, -3.0}}};
  CHECK(WeightedGraph(FactoredGraph(factors)).degrees()[0] == n - 2);
  factors.listed.clear();
  factors.factor[2] = -1.0;
  CHECK(WeightedGraph(FactoredGraph(factors)).degrees()[2] == 0.0);
}

TEST_CASE("a large factored graph is cut and classified as its dense twin is") {
  const FactoredGraph graph = groups_and_strays(3'000);
  const Clustering cut = ncut(graph, 5, {}, Strays::keep);
  CHECK(cut.warnings.empty());
  // Embeddings agree up to a rotation.
  const arma::mat expected = ncut(graph.dense(), 5, {}, Strays::keep).embedding;
  CHECK(relative_error(cut.embedding * cut.embedding.tail_rows(20).t(),
                       expected * expected.tail_rows(20).t()) < 1e-5);

  CHECK(arma::all(ncut(graph, 3).signed_clusters() == ncut(graph.dense(), 3).signed_clusters()));

  std::vector<int> classes(graph.size(), -1);
  for (const int point : {0, 1, 2, 3, 3'000, 3'001}) {
    classes[point] = point % 3;
  }
  const Labels known(classes);
  const WeightedGraph dense(graph.dense());
  const auto agree = [&](const auto& learner) {
    const Classification found = classify(graph, known, learner);
    CHECK(relative_error(found.scores, classify(dense, known, learner).scores) < 1e-8);
    CHECK(found.unreached.n_elem == 1);
  };
  agree(GFHF{});
  agree(LGC{});
  agree(Green{});
  agree(Poisson{});
}

}  // namespace
}  // namespace gramsmith::test
