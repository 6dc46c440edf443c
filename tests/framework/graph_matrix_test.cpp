#include <gramsmith/framework/graphs/graph_matrix.hpp>

#include "support/checks.hpp"

namespace gramsmith::test {
namespace {

using detail::GraphMatrix;

TEST_CASE("a graph matrix is copied for a change only if it is shared or borrowed") {
  const auto triple = [](auto& matrix) { matrix *= 3.0; };
  GraphMatrix graph(arma::mat(9, 9, arma::fill::ones));
  const double* storage = graph.dense().memptr();
  graph.modify(triple);
  CHECK(graph.dense().memptr() == storage);

  GraphMatrix copy = graph;
  CHECK(copy.dense().memptr() == storage);
  copy.modify(triple);
  CHECK(graph.dense()(0, 1) == 3.0);
  CHECK(copy.dense()(0, 1) == 9.0);

  const arma::sp_mat identity = arma::speye(9, 9);
  GraphMatrix borrowed = GraphMatrix::borrow(identity);
  CHECK(&borrowed.sparse() == &identity);
  borrowed.modify(triple);
  CHECK(arma::trace(identity) == 9.0);
  CHECK(arma::trace(borrowed.sparse()) == 27.0);
}

TEST_CASE("a graph matrix gives the same answers in each form") {
  const arma::mat factor{{1.0, 0.0}, {2.0, 0.0}, {0.0, 3.0}};
  const arma::mat product = factor * factor.t();
  const FactoredGraph factored({factor, {}, {}, {{0, 0, 1}, {2, 1}}});
  for (GraphMatrix graph :
       {GraphMatrix(product), GraphMatrix(arma::sp_mat(product)), GraphMatrix(factored)}) {
    CHECK(graph.size() == 3);
    CHECK(count_nonzeros(graph) == 5);
    CHECK(connected_components(graph).sizes.n_elem == 2);
    graph.modify([](auto& matrix) { matrix *= 2.0; });
    CHECK(arma::approx_equal(graph.to_dense().dense(), 2 * product, "absdiff", 0.0));
  }
  CHECK(factored.dense()(2, 2) == 9.0);
}

}  // namespace
}  // namespace gramsmith::test
