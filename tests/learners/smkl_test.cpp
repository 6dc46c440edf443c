#include <gramsmith/experiments/metrics/scores.hpp>
#include <gramsmith/gramsmith.hpp>

#include "support/checks.hpp"
#include "support/inputs.hpp"
#include "support/sets.hpp"

namespace gramsmith::test {
namespace {

/// Point i is in group i mod 3, so the classes are unsorted, and unequal unless 3 divides n.
detail::Blobs groups(arma::uword n, std::uint64_t seed) { return detail::blobs(n, 3, 5.0, seed); }

KernelList bank_of(arma::uword n, std::uint64_t seed) {
  return kernel_bank(groups(n, seed).features);
}

arma::mat one_gaussian(const arma::mat& features) {
  return GaussianAffinity{2.0}.from_features(features);
}

arma::mat squared_distances_of(const arma::mat& rows) {
  return arma::square(pairwise_distances(rows));
}

/// J from its definition.
double objective_of(const AlternatingResult& result, const KernelList& kernels, double beta,
                    double gamma) {
  const arma::mat& s = result.graph();
  const arma::mat& k = result.kernel();
  const arma::mat& p = result.embedding();
  const arma::mat laplacian = arma::diagmat(arma::sum(s)) - s;
  double sum = arma::trace(k - 2 * k * s + s * k * s) + (gamma * arma::accu(arma::square(s))) +
               (result.alpha() * arma::trace(p.t() * laplacian * p));
  for (std::size_t i = 0; i < kernels.size(); ++i) {
    sum += beta * arma::norm(kernels[i] - k, "fro");
  }
  return sum;
}

void check_descent(const AlternatingResult& result) {
  const std::vector<Round>& history = result.history();
  REQUIRE(history.size() > 1);
  for (std::size_t round = 1; round < history.size(); ++round) {
    CHECK(history[round].objective <= history[round - 1].objective * (1 + 1e-12));
  }
}

TEST_CASE("J never rises under SMKL or SMKLSemi, and is what its definition gives") {
  for (std::uint64_t seed = 0; seed < 24; ++seed) {
    CAPTURE(seed);
    const arma::uword n = 20 + seed;
    const arma::mat draws = arma::exp(1.5 * detail::normal_matrix(3, 1, seed));
    const double alpha = 0.1 * draws[0];
    const Consensus consensus{3 * draws[1]};
    const SelfExpression objective{draws[2]};
    const KernelList kernels = bank_of(n, seed);
    const AlternatingOptions options{.max_iterations = 40};
    for (const AlternatingResult& result :
         {SMKL{SpectralIndicator{3, {.alpha = alpha}}, consensus, objective}.solve(kernels,
                                                                                   options),
          SMKLSemi{objective, LabelIndicator{Labels(groups(n, seed).some_labels()), alpha},
                   consensus}
              .solve(kernels, options)}) {
      check_descent(result);
      CHECK(result.objective() ==
            near(objective_of(result, kernels, consensus.beta, objective.gamma()), 1e-10));
      CHECK(result.graph().min() >= 0.0);
      CHECK(result.graph().is_symmetric());
      CHECK(arma::eig_sym(result.kernel()).min() > -1e-10);
    }
  }
}

TEST_CASE("SMKL ends where each variable is optimal for the others") {
  const KernelList kernels = bank_of(32, 1);
  const double alpha = 0.3;
  const double beta = 0.5;
  const AlternatingResult result =
      SMKL{SpectralIndicator{3, {.alpha = alpha}}, Consensus{beta}}.solve(
          kernels, {.tolerance = 1e-7, .max_iterations = 2'000});
  REQUIRE(result.status() == Status::stationary);
  const arma::mat& s = result.graph();
  const arma::mat& k = result.kernel();
  const arma::mat& p = result.embedding();

  const arma::mat for_graph = k * s + s * k - 2 * k + 2 * s + alpha / 2 * squared_distances_of(p);
  CHECK(arma::abs(arma::min(s, for_graph)).max() < 1e-5);

  arma::mat for_kernel = arma::powmat(arma::eye(32, 32) - s, 2);
  for (std::size_t i = 0; i < kernels.size(); ++i) {
    const double distance = arma::norm(k - kernels[i], "fro");
    CHECK(result.weights()[i] == near(0.5 / distance, 1e-12));
    for_kernel += beta * (k - kernels[i]) / distance;
  }
  CHECK(arma::eig_sym(arma::symmatl(for_kernel)).min() > -1e-5);
  CHECK(arma::norm(for_kernel * k, "fro") < 1e-4);

  const arma::mat laplacian = arma::diagmat(arma::sum(s)) - s;
  CHECK(relative_error(p.t() * p, arma::eye(3, 3)) < 1e-12);
  CHECK(std::abs(arma::trace(p.t() * laplacian * p) -
                 arma::accu(arma::eig_sym(laplacian).head(3))) < 1e-10);
}

TEST_CASE("SMKLClipped takes the published steps") {
  const KernelList kernels = bank_of(25, 2);
  const arma::mat identity = arma::eye(25, 25);
  const auto clip = [](const arma::mat& raw) -> arma::mat {
    const arma::mat kept = arma::clamp(raw, 0.0, arma::datum::inf);
    return (kept + kept.t()) / 2;
  };
  arma::mat k(25, 25);
  for (std::size_t i = 0; i < kernels.size(); ++i) {
    k += kernels[i] / 12;
  }
  arma::mat s;
  arma::mat e(25, 25);
  for (int round = 0; round < 5; ++round) {
    s = clip(arma::inv(k + 2 * identity) * (k - 0.2 * e / 4));
    arma::mat above = 2 * s.t() - s * s.t() - identity;
    double below = 0.0;
    for (std::size_t i = 0; i < kernels.size(); ++i) {
      const double weight = 0.5 / arma::norm(kernels[i] - k, "fro");
      above += 2 * 15 * weight * kernels[i];
      below += 2 * 15 * weight;
    }
    k = clip(above / below);
    arma::vec values;
    arma::mat vectors;
    arma::eig_sym(values, vectors, arma::mat(arma::diagmat(arma::sum(s)) - s));
    e = squared_distances_of(vectors.head_cols(3));
  }
  const AlternatingResult result =
      SMKLClipped{SelfExpression{2.0}, SpectralIndicator{3, {.alpha = 0.2}}}.solve(
          kernels, {.max_iterations = 5});
  CHECK(result.status() == Status::iteration_limit);
  CHECK(relative_error(result.graph(), s) < 1e-10);
  CHECK(relative_error(result.kernel(), k) < 1e-10);
}

TEST_CASE("a kernel of pure noise gets the smallest weight") {
  for (std::uint64_t seed = 0; seed < 4; ++seed) {
    const detail::Blobs data = groups(40, seed);
    KernelList kernels;
    for (std::uint64_t view = 0; view < 5; ++view) {
      const arma::mat noise = detail::normal_matrix(40, 3, 100 + (10 * seed) + view);
      kernels.add("view",
                  one_gaussian(view == seed ? 2 * noise : arma::mat(data.features + 0.3 * noise)));
    }
    const AlternatingResult result = SMKL{SpectralIndicator{3}}.solve(kernels);
    CHECK(result.weights().index_min() == seed);
    CHECK(score_clustering(Labels(data.classes), result.clusters()).accuracy > 0.95);
  }
}

TEST_CASE("one kernel, or copies of it, is left exactly when that lowers J") {
  const arma::mat given = one_gaussian(groups(30, 3).features) + 0.5 * arma::eye(30, 30);
  const arma::mat graph =
      forge(given, SelfExpression{}, Nonnegative{}, {.tolerance = 1e-7}).graph();
  const double pull = arma::norm(arma::powmat(arma::eye(30, 30) - graph, 2), "fro");
  for (const std::size_t copies : {1U, 3U}) {
    const KernelList kernels(std::vector(copies, given));
    const auto solve = [&](double share) {
      return SMKL{SpectralIndicator{3}, Consensus{share * pull / static_cast<double>(copies)}}
          .solve(kernels, {.max_iterations = 1'000});
    };
    const AlternatingResult held = solve(1.05);
    CHECK(held.status() == Status::stationary);
    CHECK(held.weights().is_finite());
    CHECK(relative_error(held.kernel(), given) < 1e-12);
    CHECK(relative_error(held.graph(), graph) < 1e-3);

    const AlternatingResult freed = solve(0.95);
    check_descent(freed);
    CHECK(relative_error(freed.kernel(), given) > 0.01);
    CHECK(freed.objective() < held.objective());
  }
}

TEST_CASE("an indefinite kernel is named, and the consensus is PSD") {
  KernelList kernels;
  kernels.add("ring", 3 * cycle(12));
  const AlternatingResult result = SMKL{SpectralIndicator{2}}.solve(kernels);
  CHECK(result.status() == Status::stationary);
  CHECK_MENTIONS(result.warnings().at(0), "ring is indefinite");
  CHECK(arma::eig_sym(result.kernel()).min() > -1e-12);
  CHECK_REJECTS(forge(kernels[0], SelfExpression{}, Nonnegative{}), "not convex");
}

TEST_CASE("the graph and the kernel take more sets") {
  const KernelList kernels = bank_of(24, 4);
  const SpectralIndicator three{3};
  const AlternatingResult doubly = SMKL::With<Bistochastic>{three}.solve(kernels);
  check_descent(doubly);
  CHECK(relative_error(arma::sum(doubly.graph(), 1), arma::ones(24)) < 1e-10);

  const AlternatingResult low =
      SMKL::WithKernel<TraceNormBall>{three, TraceNormBall{10.0}}.solve(kernels);
  check_descent(low);
  CHECK(arma::trace(low.kernel()) == near(10.0, 1e-10));

  using Both = SMKL::With<user::AtMost, PSD>::WithKernel<user::AtMost>;
  const AlternatingResult both =
      Both{user::AtMost{0.1}, ConsensusKernel<PSD, user::AtMost>{user::AtMost{0.7}}, three}.solve(
          kernels);
  CHECK(both.status() == Status::stationary);
  CHECK(both.graph().max() == 0.1);
  CHECK(both.kernel().max() == 0.7);
  CHECK(arma::eig_sym(both.graph()).min() > -1e-4);
  CHECK(arma::eig_sym(both.kernel()).min() > -1e-3);

  CHECK(SMKL::Without<Nonnegative>{three}.solve(kernels).graph().min() < 0.0);
  const AlternatingResult none =
      SMKL::With<Bistochastic, user::AtMost>{three, user::AtMost{0.01}}.solve(kernels);
  CHECK(none.status() == Status::infeasible);
  CHECK(SMKL::WithKernel<user::AtMost>{three, user::AtMost{-1.0}}.solve(kernels).status() ==
        Status::infeasible);
}

TEST_CASE("adapting alpha gives exactly k components, which are the clusters") {
  for (const arma::uword k : {1U, 2U, 3U, 5U}) {
    for (const double alpha : {1e-5, 1e3}) {
      CAPTURE(k);
      CAPTURE(alpha);
      const AlternatingResult result =
          SMKL{SpectralIndicator{k, {alpha, true}}}.solve(bank_of(31, 5));
      CHECK(result.status() == Status::stationary);
      const std::vector<arma::uvec> components = WeightedGraph(result.graph()).components();
      REQUIRE(components.size() == k);
      for (arma::uword cluster = 0; cluster < k; ++cluster) {
        CHECK(arma::all(result.clusters()(components[cluster]) == cluster));
      }
    }
  }
}

TEST_CASE("SMKLSemi's scores are harmonic, for classes of any order and size") {
  const detail::Blobs data = groups(38, 6);
  std::vector<std::string> names(38, "?");
  for (const arma::uword point : {2U, 5U, 8U, 13U, 30U, 33U}) {
    names[point] = "group " + std::to_string(point % 3);
  }
  const Labels known(names);
  const AlternatingResult result =
      SMKLSemi{LabelIndicator{known, 0.1}}.solve(kernel_bank(data.features));
  const arma::mat flow =
      (arma::diagmat(arma::sum(result.graph())) - result.graph()) * result.embedding();
  for (arma::uword point = 0; point < 38; ++point) {
    const arma::rowvec scores = result.embedding().row(point);
    CHECK((known[point] ? std::abs(scores.max() - 1) : arma::norm(flow.row(point))) < 1e-12);
  }
  CHECK(result.clusters().is_empty());
  CHECK(result.embedding().row(30).index_max() == 2);
}

TEST_CASE("points that no kernel links stay unreached") {
  KernelList kernels;
  kernels.add("blocks", arma::kron(arma::eye(2, 2), one_gaussian(groups(12, 0).features)));
  std::vector<int> known(24, -1);
  known[0] = 0;
  known[1] = 1;
  const LabelIndicator labels{Labels(known)};
  CHECK(SMKLSemi{labels}.solve(kernels).embedding().tail_rows(12).is_zero());
  CHECK(SMKLClipped::WithIndicator<LabelIndicator>{labels}
            .solve(kernels)
            .embedding()
            .tail_rows(12)
            .is_zero());
}

TEST_CASE("two kernels converge, though their weights drift slowly") {
  const KernelList bank = bank_of(40, 9);
  const AlternatingResult result =
      SMKL{SpectralIndicator{3}}.solve(KernelList(std::vector{bank[3], bank[7]}));
  CHECK(result.status() == Status::stationary);
  check_descent(result);
}

TEST_CASE("a huge kernel is not mistaken for a solved one") {
  const arma::mat kernel = 1e6 * one_gaussian(groups(12, 0).features);
  const AlternatingResult result =
      SMKL{SpectralIndicator{3}}.solve(KernelList(std::vector{kernel}));
  CHECK(result.objective() <= 12.0);  // J at S = I.
}

TEST_CASE("permuting the points permutes SMKL's graph") {
  const arma::mat features = groups(27, 7).features;
  const arma::uvec order = permutation(27, 0);
  const SMKL solver{SpectralIndicator{3, {.alpha = 0.1}}};
  const arma::mat graph = solver.solve(kernel_bank(features)).graph();
  CHECK(relative_error(solver.solve(kernel_bank(features.rows(order))).graph(),
                       graph(order, order)) < 1e-4);
}

struct NoIndicator {
  static BlockStep update(AlternatingState& /*state*/, const Turn& /*turn*/) { return {}; }
};

TEST_CASE("a user's block, an observer and the limits") {
  const KernelList kernels = bank_of(20, 8);
  const SMKL solver{SpectralIndicator{2, {.alpha = 0.0}}};
  CHECK(relative_error(SMKL::WithIndicator<NoIndicator>{}.solve(kernels).graph(),
                       solver.solve(kernels).graph()) < 1e-12);
  const auto third = [](const Round& round) {
    return round.iteration == 3 ? Control::stop : Control::proceed;
  };
  const AlternatingResult stopped = solver.solve(kernels, {.observer = third});
  CHECK(stopped.status() == Status::interrupted);
  CHECK(stopped.iterations() == 3);
  CHECK(solver.solve(kernels, {.time_limit = 0.0}).status() == Status::time_limit);
  CHECK(SMKL{SpectralIndicator{1}}.solve(kernel_bank(arma::ones(1, 2))).clusters().n_elem == 1);
}

TEST_CASE("SMKL names bad kernels and parameters") {
  CHECK_REJECTS(KernelList(std::vector<arma::mat>{arma::eye(3, 3), arma::eye(4, 4)}),
                "kernel 2 has 4 points and kernel 1 has 3");
  CHECK_REJECTS(KernelList(arma::cube(3, 2, 2)), "kernel 1 must be square");
  CHECK_REJECTS(KernelList(arma::cube(3, 3, 2)), "kernel 1 has norm 0");
  const SMKL four{SpectralIndicator{4}};
  CHECK_REJECTS(four.solve(KernelList{}), "no kernel");
  CHECK_REJECTS(four.solve(bank_of(3, 0)), "number of clusters");
  CHECK_REJECTS(four.solve(bank_of(9, 0), {.tolerance = 0.0}), "tolerance");
  CHECK_REJECTS(SelfExpression{0.0}, "gamma");
  CHECK_REJECTS(ConsensusKernel<PSD>{Consensus{NAN}}, "beta");
  CHECK_REJECTS(SpectralIndicator(2, {.alpha = -1.0}), "alpha");
  CHECK_REJECTS(SpectralIndicator(2, {0.0, true}), "alpha");
  CHECK_REJECTS(SMKLSemi{LabelIndicator{Labels(std::vector{0, 1})}}.solve(bank_of(9, 0)),
                "2 labels for 9 points");
}

}  // namespace
}  // namespace gramsmith::test
