// The methods with weights, against their optimality conditions and against closed forms.
#include <numbers>

#include <gramsmith/experiments/data/synthetic.hpp>
#include <gramsmith/gramsmith.hpp>

#include "experiments/cli/program.hpp"
#include "support/checks.hpp"

namespace gramsmith::test {
namespace {

arma::mat pair_means(const arma::vec& values) {
  const arma::mat columns = arma::repmat(values, 1, values.n_elem);
  return (columns + columns.t()) / 2;
}

arma::mat squares_between(const arma::mat& rows) {
  const arma::mat products = rows * rows.t();
  return 2 * (pair_means(products.diag()) - products);
}

/// Zero at a minimum over the graphs with G ≥ 0 and a zero diagonal.
double complementarity(const arma::mat& graph, arma::mat gradient) {
  gradient.diag().zeros();
  return arma::abs(arma::min(graph, gradient)).max();
}

struct Formulas : Program {
  Formulas() {
    put_matrix("rows.csv", rows);
    std::ostringstream classes;
    std::ostringstream known;
    for (arma::uword point = 0; point < rows.n_rows; ++point) {
      classes << 'c' << point / size << '\n';
      known << (point % size == 0 ? detail::concat('c', point / size) : "?") << '\n';
    }
    put("classes.txt", classes.str());
    put("known.txt", known.str());
  }

  [[nodiscard]] arma::mat forged(const std::string& flags,
                                 const std::string& file = "rows.csv") const {
    succeed("forge @" + file + " -o @g.npy --report @r.json --tolerance 1e-5 --method " + flags);
    return matrix("g.npy");
  }

  [[nodiscard]] arma::mat forged_from(const arma::mat& input, const std::string& flags) const {
    put_matrix("input.csv", input);
    return forged(flags + " --kind similarity", "input.csv");
  }

  [[nodiscard]] double used(const std::string& name) const {
    return json("r.json").at("parameters").at(name);
  }

  [[nodiscard]] double objective() const { return json("r.json").at("objective"); }

  [[nodiscard]] std::string refusal(const std::string& flags,
                                    const std::string& file = "rows.csv") const {
    const Run outcome = run("forge @" + file + " -o @g.npy " + flags);
    CHECK(outcome.code == 2);
    return outcome.err;
  }

  static constexpr arma::uword size = 6;
  /// Three groups of variables, each of which follows a signal of its own.
  arma::mat rows = arma::repelem(detail::normal_matrix(3, 40, 1), size, 1) +
                   (0.6 * detail::normal_matrix(3 * size, 40, 2));
  arma::mat covariance = arma::cov(rows.t(), 1);
  arma::mat squares = squares_between(rows);
};

TEST_CASE_FIXTURE(Formulas, "the graphical lasso meets its optimality conditions") {
  const arma::mat precision = forged("graphical-lasso --param lambda=0.2");
  arma::mat subgradient = (arma::inv(precision) - covariance) / 0.2;
  CHECK(arma::abs(subgradient.diag()).max() < 1e-2);
  subgradient.diag().ones();
  CHECK(arma::abs(subgradient).max() < 1.01);
  const arma::uvec edges = arma::find(precision);
  CHECK(edges.n_elem < precision.n_elem);
  CHECK(arma::abs(subgradient(edges) - arma::sign(precision(edges))).max() < 1e-2);

  const GraphicalLasso alias{NegLogDet{} + Cost{} + OffDiagonalNorm1{0.2}};
  CHECK(relative_error(alias.solve(covariance).graph(), precision) < 5e-3);
  CHECK(relative_error(forged("graphical-lasso --param lambda=0 --normalize symmetric"),
                       arma::inv(arma::cor(rows.t()))) < 1e-3);
}

TEST_CASE_FIXTURE(Formulas, "log-degree meets its optimality conditions at its default weights") {
  const arma::mat graph = forged("log-degree");
  const arma::mat gradient = squares - (used("alpha") * pair_means(1.0 / arma::sum(graph, 1))) +
                             (2 * used("beta") * graph);
  CHECK(complementarity(graph, gradient / used("beta")) < 1e-3);
  CHECK(arma::mean(arma::sum(graph, 1)) == near(1.0, 0.2));
  const LogDegree alias{DegreeBarrier{used("alpha")}, SquaredNorm{used("beta")}};
  CHECK(relative_error(alias.solve(squares).graph(), graph) < 5e-3);
}

TEST_CASE_FIXTURE(Formulas, "smooth-signal meets its optimality conditions") {
  const arma::mat graph = forged("smooth-signal --param beta=50");
  const arma::mat gradient = (squares / 50) + (2 * pair_means(arma::sum(graph, 1))) + (2 * graph);
  CHECK(complementarity(graph, gradient - gradient(graph.index_max())) < 1e-3);
  CHECK(arma::accu(graph) == near(18.0, 1e-5));
  const arma::mat laplacian = arma::diagmat(arma::sum(graph, 1)) - graph;
  CHECK(objective() ==
        near(arma::dot(squares, graph) + (50 * arma::dot(laplacian, laplacian)), 1e-6));
  const SmoothSignal alias{SquaredDegrees{50.0}, SquaredNorm{50.0}};
  CHECK(relative_error(alias.solve(squares).graph(), graph) < 5e-3);
}

TEST_CASE_FIXTURE(Formulas, "the Laplacian lasso meets its optimality conditions") {
  const arma::mat graph = forged("laplacian-lasso --param lambda=0.05");
  const arma::mat misfit =
      covariance - arma::inv(arma::diagmat(arma::sum(graph, 1)) - graph + (1.0 / 18));
  CHECK(complementarity(graph, pair_means(misfit.diag()) - misfit + 0.05) < 1e-3);
  CHECK(relative_error(LaplacianLasso{Norm1{0.05}}.solve(covariance).graph(), graph) < 1e-2);
}

TEST_CASE_FIXTURE(Formulas, "the methods on the Fantope find planted projectors") {
  const arma::mat projector = cliques(3, 5) / 5;
  CHECK(relative_error(forged_from(cliques(3, 5), "sparse-spectral -k 3 --param beta=0.01"),
                       projector) < 1e-3);
  CHECK(objective() == near(0.01 * 15, 1e-3));
  CHECK(relative_error(SparseSpectral{Norm1{0.01}, Fantope{3.0}}.solve(projector).graph(),
                       projector) < 1e-2);

  // The weak covariances are below lambda, so that the leading eigenvector's small entries vanish.
  arma::mat spike(12, 12);
  spike(0, 0, arma::size(4, 4)).fill(0.25);
  const arma::mat spiked = arma::eye(12, 12) + (3 * spike) + 0.05;
  CHECK(relative_error(forged_from(spiked, "fantope-selection -k 1 --param lambda=0.1"), spike) <
        1e-3);
  CHECK(objective() == near(-4.2 + (0.1 * 4), 1e-3));
  CHECK(relative_error(FantopeSelection{Norm1{0.1}, Fantope{1.0}}.solve(spiked).graph(), spike) <
        1e-2);
}

TEST_CASE_FIXTURE(Formulas, "the methods with a trace norm undo a few flipped edges") {
  const arma::mat clean = cliques(2, 12);
  arma::mat noisy = clean;
  for (const auto& [i, j] : {std::pair(0, 5), std::pair(3, 20), std::pair(14, 17)}) {
    noisy(i, j) = noisy(j, i) = 1.0 - clean(i, j);
  }
  CHECK(relative_error(forged_from(noisy, "convex-clusters"), clean) < 1e-3);
  CHECK(objective() == near(arma::dot(used("threshold") - noisy, clean) + (24 * used("mu")), 1e-3));
  CHECK(relative_error(forged_from(noisy, "low-rank-plus-sparse"), clean) < 1e-3);
  CHECK(objective() == near(24 + (6 * used("lambda")), 1e-3));
  CHECK(relative_error(ConvexClusters{TraceNorm{2.0}}.solve(noisy).graph(), clean) < 1e-2);
  CHECK(relative_error(LowRankPlusSparse{TraceNorm{}, 0.3 * L1Distance{}}.solve(noisy).graph(),
                       clean) < 1e-2);
}

TEST_CASE_FIXTURE(Formulas, "the fastest chain on a path stays at each end half of the time") {
  arma::mat chain(6, 6);
  chain.diag(1).fill(0.5);
  chain.diag(-1).fill(0.5);
  const arma::mat edges = chain;
  chain(0, 0) = chain(5, 5) = 0.5;
  CHECK(relative_error(forged_from(edges, "fastest-mixing"), chain) < 1e-2);
  CHECK(objective() == near(std::cos(std::numbers::pi / 6), 1e-4));
  CHECK(FastestMixing{}.solve(edges).objective() == near(objective(), 5e-3));
}

TEST_CASE_FIXTURE(Formulas, "MVU straightens an arc, and joins groups that no neighbours link") {
  const arma::vec angles{0.0, 0.3, 0.5, 1.2, 1.5, 1.9};
  const arma::mat arc = arma::join_rows(arma::cos(angles), arma::sin(angles));
  arma::vec line =
      arma::join_cols(arma::vec{0.0}, arma::cumsum(2 * arma::sin(arma::diff(angles) / 2)));
  line -= arma::mean(line);
  put_matrix("arc.csv", arc);
  CHECK(relative_error(forged("mvu --param neighbors=1", "arc.csv"), line * line.t()) < 1e-3);
  const arma::mat distances = arma::square(pairwise_distances(arc));
  CHECK(MVU{NeighborDistances{distances, 1}}.solve(distances).objective() ==
        near(-arma::dot(line, line), 1e-2));
}

TEST_CASE_FIXTURE(Formulas, "the default weights follow the data's units") {
  put_matrix("large.csv", 30 * rows);
  for (const auto& [method, factor] :
       std::vector<std::pair<std::string, double>>{{"log-degree", 1.0},
                                                   {"smooth-signal", 1.0},
                                                   {"fantope-selection -k 3", 1.0},
                                                   {"graphical-lasso", 900.0},
                                                   {"laplacian-lasso", 900.0}}) {
    CAPTURE(method);
    CHECK(relative_error(factor * forged(method, "large.csv"), forged(method)) < 1e-2);
  }
}

TEST_CASE_FIXTURE(Formulas, "features, their distances and their kernel give one graph") {
  const arma::mat graph = forged("log-degree");
  put_matrix("distances.csv", pairwise_distances(rows));
  CHECK(relative_error(forged("log-degree --kind distance", "distances.csv"), graph) < 1e-4);
  CHECK(relative_error(forged_from(rows * rows.t(), "log-degree"), graph) < 1e-4);
  CHECK(relative_error(forged_from(covariance, "graphical-lasso"), forged("graphical-lasso")) <
        1e-4);
}

TEST_CASE_FIXTURE(Formulas, "the learners find plain groups in each method's result") {
  arma::mat edges = cliques(3, size) - arma::eye(18, 18);
  edges(0, 6) = edges(6, 0) = edges(7, 12) = edges(12, 7) = 1.0;
  put_matrix("edges.csv", edges);
  const std::string scored = " --truth @classes.txt --report @r.json --method ";
  for (const std::string method :
       {"sparse-spectral", "fantope-selection", "graphical-lasso", "convex-clusters",
        "low-rank-plus-sparse", "log-degree", "smooth-signal", "laplacian-lasso"}) {
    for (const std::string input : {"@rows.csv", "@edges.csv --kind similarity"}) {
      INFO(method, " on ", input);
      succeed(detail::concat("cluster -k 3 ", input, scored, method));
      CHECK(json("r.json")["scores"]["accuracy"] == 1.0);
    }
  }
  succeed("classify @rows.csv --labels @known.txt" + scored + "graphical-lasso");
  CHECK(json("r.json")["scores"]["accuracy"] == 1.0);
  succeed("cluster @rows.csv -k 3" + scored + "mvu");
  CHECK(json("r.json")["scores"]["accuracy"] == 1.0);
  CHECK_MENTIONS(run("cluster @edges.csv --kind similarity -k 3 --max-iterations 5" + scored +
                     "fastest-mixing")
                     .err,
                 "harder to find");
}

TEST_CASE_FIXTURE(Formulas, "listed sets join a method with weights, or replace its own") {
  CHECK(forged("log-degree").max() > 0.1);
  CHECK(forged("log-degree --constraints box=:0.1").max() == 0.1);
  CHECK(arma::accu(forged("smooth-signal --constraints total-weight=5:5")) == near(5.0, 1e-5));
  CHECK(arma::trace(forged("sparse-spectral --constraints fantope=2")) == near(2.0, 1e-3));
}

TEST_CASE_FIXTURE(Formulas, "a method says what is wrong with its parameters or its input") {
  CHECK_MENTIONS(refusal("--method log-degree --param gamma=1"),
                 "no parameter 'gamma'; it has alpha, beta");
  CHECK_MENTIONS(refusal("--param beta=1"), "--method nlk has no parameter");
  CHECK_MENTIONS(refusal("--method log-degree --param beta"), "as in lambda=0.1");
  CHECK_MENTIONS(refusal("--method log-degree --param beta=-1"), "zero or more");
  CHECK_MENTIONS(refusal("--method log-degree --param beta=1 --param beta=2"), "twice");
  CHECK_MENTIONS(refusal("--method log-degree --beta 1"), "--param");
  CHECK_MENTIONS(refusal("--method log-degree --normalize symmetric"), "does not apply");
  CHECK_MENTIONS(refusal("--method mvu --neighbors 3"), "see --param");
  CHECK_MENTIONS(refusal("--method mvu --param neighbors=1.5"), "whole number");
  CHECK_MENTIONS(refusal("--method sparse-spectral"), "needs -k");
  CHECK_MENTIONS(refusal("--method fastest-mixing --neighbors 2"), "3 components");
  put_matrix("narrow.csv", rows.head_cols(2));
  CHECK_MENTIONS(refusal("--method graphical-lasso", "narrow.csv"),
                 "the variables must be the rows");
  rows.row(4).fill(0.1);
  put_matrix("constant.csv", rows);
  CHECK_MENTIONS(refusal("--method graphical-lasso", "constant.csv"), "row 5 has no variance");
}

}  // namespace
}  // namespace gramsmith::test
