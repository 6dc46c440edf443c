#include <gramsmith/framework/graphs/laplacian_solver.hpp>
#include <gramsmith/gramsmith.hpp>

#include "support/checks.hpp"
#include "support/inputs.hpp"

namespace gramsmith::test {
namespace {

arma::mat one_hot(const Labels& labels) {
  arma::mat known(labels.size(), labels.class_names().size());
  for (arma::uword point = 0; point < labels.size(); ++point) {
    if (const auto label = labels[point]) {
      known(point, *label) = 1.0;
    }
  }
  return known;
}

arma::mat laplacian_of(const arma::mat& graph) { return arma::diagmat(arma::sum(graph)) - graph; }

arma::mat closed_form(GFHF /*learner*/, const arma::mat& graph, const arma::mat& known) {
  const arma::uvec u = arma::find(arma::sum(known, 1) == 0);
  const arma::uvec l = arma::find(arma::sum(known, 1));
  const arma::mat laplacian = laplacian_of(graph);
  arma::mat scores = known;
  scores.rows(u) = -arma::inv(laplacian(u, u)) * laplacian(u, l) * known.rows(l);
  return scores;
}

arma::mat closed_form(LGC learner, const arma::mat& graph, const arma::mat& known) {
  const arma::mat plain = normalize_symmetric(graph - arma::diagmat(graph));
  return arma::inv(arma::eye(arma::size(graph)) - learner.spread() * plain) * known;
}

arma::mat closed_form(Green /*learner*/, const arma::mat& graph, const arma::mat& known) {
  return arma::pinv(laplacian_of(graph)) * known;
}

arma::mat closed_form(Poisson /*learner*/, const arma::mat& graph, const arma::mat& known) {
  const arma::uvec l = arma::find(arma::sum(known, 1));
  arma::mat sources = known;
  sources.each_row(l) -= arma::mean(known.rows(l));
  return arma::solve(arma::join_cols(laplacian_of(graph), arma::sum(graph)),
                     arma::join_cols(sources, arma::mat(1, known.n_cols)));
}

/// One character for each point: its class, or ? for none.
Labels spelt(std::string_view text) {
  std::vector<std::string> names;
  for (const char name : text) {
    names.emplace_back(1, name);
  }
  return Labels(names);
}

std::string spelling(const Labels& labels) {
  std::string text;
  for (std::size_t point = 0; point < labels.size(); ++point) {
    const auto label = labels[point];
    text += label ? labels.class_names()[*label] : "?";
  }
  return text;
}

/// The classes found, after checking that dense and sparse agree.
template <class L>
std::string classes_by(const arma::mat& graph, std::string_view known, L learner = L{}) {
  const std::string dense = spelling(classify(graph, spelt(known), learner).labels);
  CHECK(spelling(classify(arma::sp_mat(graph), spelt(known), learner).labels) == dense);
  return dense;
}

TEST_CASE_TEMPLATE("a learner equals its closed form, for one label set after another", L, GFHF,
                   LGC, Green, Poisson) {
  const arma::mat graph = neighbor_graph(130, 0);
  Classifier dense(graph, L{});
  Classifier sparse(arma::sp_mat(graph), L{});
  for (const auto& [stride, classes] : {std::pair{7, 3}, {7, 2}, {20, 3}}) {
    std::vector<int> given(130, -1);
    for (int point = 3; point < 130; point += stride) {
      given[static_cast<std::size_t>(point)] = point % classes;
    }
    const arma::mat expected = closed_form(L{}, graph, one_hot(Labels(given)));
    for (Classifier* classifier : {&dense, &sparse}) {
      const Classification found = classifier->classify(Labels(given));
      CHECK(relative_error(found.scores, expected) < 1e-10);
      CHECK(found.labels[0] == expected.row(0).index_max());
      CHECK(found.confidence.min() >= 1.0 / classes);
      CHECK(found.confidence.max() <= 1.0);
    }
  }
}

TEST_CASE("the centred learner equals its closed form, at any scale of the weights") {
  arma::mat graph = neighbor_graph(130, 0);
  graph.diag().zeros();
  const arma::vec degrees = arma::sum(graph, 1);
  for (const int stride : {50, 4}) {
    std::vector<int> given(130, -1);
    for (int point = 3; point < 130; point += stride) {
      given[static_cast<std::size_t>(point)] = point % 3;
    }
    const arma::mat known = one_hot(Labels(given));
    const arma::uvec u = arma::find(arma::sum(known, 1) == 0);
    const double labelled = 1.0 - (static_cast<double>(u.n_elem) / 130);
    arma::mat expected = closed_form(GFHF{}, graph, known);
    expected.each_row() -= arma::rowvec((1 - labelled * labelled) * degrees(u).t() *
                                        expected.rows(u) / arma::accu(degrees(u)));
    for (const double scale : {1.0, 1e-200}) {
      const arma::mat scores =
          classify(arma::sp_mat(scale * graph), Labels(given), CenteredHarmonic{}).scores;
      CHECK(relative_error(scores, expected) < 1e-5);
    }
  }
}

TEST_CASE("the centred learner is not swayed by unequal numbers of labels") {
  const detail::Blobs blobs = detail::blobs(300, 3, 4.0, 1);
  std::vector<int> given(300, -1);
  for (std::size_t point = 0; point < 60; ++point) {
    given[point] = point < 6 || point % 3 == 0 ? static_cast<int>(point % 3) : -1;
  }
  const arma::sp_mat graph = AdaptiveAffinity{}.learn(blobs.features).graph;
  const arma::mat scores = classify(graph, Labels(given), CenteredHarmonic{}).scores;
  CHECK(arma::accu(arma::index_max(scores, 1) == blobs.classes) > 285);
}

TEST_CASE("the centred learner does not force the last few points into balance") {
  const arma::mat graph = cliques(2, 6) + 0.01;
  CHECK(classes_by<CenteredHarmonic>(graph, "aaaa??bbbbbb") == "aaaaaabbbbbb");
}

TEST_CASE_TEMPLATE("components are classified apart, before and after NLK", L, GFHF, LGC, Green,
                   Poisson, CenteredHarmonic) {
  arma::mat graph = cliques(5, 3);
  graph(2, 3) = graph(3, 2) = 0.1;
  graph.resize(16, 16);
  const arma::mat forged = NLK{TraceNormBall{4.0}}.solve(normalize_symmetric(graph)).graph();
  for (const arma::mat& weights : {graph, forged}) {
    CHECK(classes_by<L>(weights, "b????c?a????a???") == "bbbcccaaa???aaa?");
    const Classification found = classify(weights, spelt("b????c?a????a???"), L{});
    CHECK(arma::all(found.unreached == arma::uvec{9, 10, 11, 15}));
    CHECK(found.scores.rows(found.unreached).is_zero());
    CHECK_MENTIONS(found.warnings.at(0), "no label reaches 4 of the 16");
  }
}

TEST_CASE_TEMPLATE("a faint link neither breaks a learner nor is lost", L, GFHF, LGC, Green,
                   Poisson) {
  arma::mat graph = cliques(3, 3);
  graph(2, 3) = graph(3, 2) = 1e-40;
  graph(5, 6) = graph(6, 5) = 1e-20;
  CHECK(classes_by<L>(graph, "a??b?????") == "aaabbbbbb");
}

TEST_CASE_TEMPLATE("a far outlier changes no other label, wherever it stands", L, GFHF, LGC, Green,
                   Poisson) {
  const arma::mat graph = neighbor_graph(60, 3);
  const std::string known = "abc" + std::string(57, '?');
  const std::string expected = classes_by<L>(graph, known);
  arma::mat last = arma::resize(graph, 61, 61);
  last(60, 7) = last(7, 60) = 1e-60;
  CHECK(classes_by<L>(last, known + '?').substr(0, 60) == expected);
  CHECK(classes_by<L>(arma::shift(arma::shift(last, 1), 1, 1), '?' + known).substr(1) == expected);
}

TEST_CASE_TEMPLATE("few labels, all labels and bad labels", L, GFHF, LGC, Green, Poisson,
                   CenteredHarmonic) {
  const arma::mat graph = cycle(4);
  CHECK(classes_by<L>(graph, "?x??") == "xxxx");
  CHECK(classes_by<L>(graph, "abab") == "abab");
  CHECK(classes_by<L>(arma::mat(1, 1), "a") == "a");
  CHECK_REJECTS(classify(graph, spelt("????"), L{}), "none of the 4 points");
  CHECK_REJECTS(classify(graph, spelt("ab"), L{}), "2 labels for 4 points");
}

TEST_CASE("a learner's graph is checked, dense or sparse") {
  arma::mat graph = cycle(4);
  graph(0, 1) = 2.0;
  CHECK(WeightedGraph(graph).warning().has_value());
  CHECK(WeightedGraph(arma::sp_mat(graph)).warning() == WeightedGraph(graph).warning());
  graph(2, 1) = graph(1, 2) = -1.0;
  for (const WeightedGraph& repaired : {WeightedGraph(graph), WeightedGraph(arma::sp_mat(graph))}) {
    CHECK(repaired.degrees()[2] == 1.0);
    CHECK_MENTIONS(required(repaired.warning()), "taken as zero");
  }
  CHECK_REJECTS(WeightedGraph(arma::sp_mat(2, 3)), "square");
  CHECK_REJECTS(LGC{1.0}, "between 0 and 1");
}

TEST_CASE("class-mass normalisation gives each class its share of the labels") {
  const arma::mat scores =
      classify(cycle(12), spelt("aaab????????"), GFHF{.class_mass = true}).scores;
  CHECK(relative_error(arma::sum(scores.tail_rows(8)), arma::rowvec{6, 2}) < 1e-12);
}

TEST_CASE("a point whose scores underflow is unreached") {
  const Classification found = classify(cycle(200), spelt("ab" + std::string(198, '?')), LGC{1e-6});
  CHECK(found.labels[5] == 1);
  CHECK_FALSE(found.labels[100].has_value());
}

struct CountingLearner {
  int* preparations;
  [[nodiscard]] Propagation prepare(const WeightedGraph& graph) const {
    ++*preparations;
    return [graph](const arma::mat& known) { return graph.times(known); };
  }
};

TEST_CASE("a user's learner is prepared once for all label sets") {
  int preparations = 0;
  Classifier classifier(cycle(6), CountingLearner{&preparations});
  CHECK(spelling(classifier.classify(spelt("a??b??")).labels) == "aabbba");
  CHECK(spelling(classifier.classify(spelt("?a??b?")).labels) == "aaabbb");
  CHECK(preparations == 1);
}

TEST_CASE("elimination and conjugate gradients solve Laplacian systems, singular ones too") {
  arma::mat graph = neighbor_graph(400, 1);
  graph.diag().zeros();
  arma::mat right = detail::normal_matrix(400, 3, 2);
  right.each_row() -= arma::mean(right);
  right.col(1).zeros();
  for (const double level : {0.0, 0.01}) {
    const arma::vec excess = level * arma::linspace(0, 1, 400);
    const arma::mat system = laplacian_of(graph) + arma::diagmat(excess);
    for (const arma::uword max_core : {0U, 400U}) {
      const arma::mat solution =
          detail::laplacian_solver(arma::sp_mat(graph), excess, max_core)(right);
      CHECK(relative_error(system * solution, right) < 1e-9);
    }
  }
}

}  // namespace
}  // namespace gramsmith::test
