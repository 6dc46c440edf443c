// Against the optima that tests/fixtures/make_optima.py computed with CVXPY.
#include <fstream>

#include <nlohmann/json.hpp>

#include <gramsmith/gramsmith.hpp>

#include "support/checks.hpp"
#include "support/sets.hpp"

namespace gramsmith::test {
namespace {

class Fixture {
 public:
  explicit Fixture(const std::string& name) : name_(name), data_(all().at(name)) {}

  template <class T = double>
  [[nodiscard]] T get(const char* key) const {
    return data_.at(key).get<T>();
  }

  [[nodiscard]] arma::mat matrix(const char* key) const {
    arma::mat rows;
    for (const auto& row : get<std::vector<std::vector<double>>>(key)) {
      rows.insert_rows(rows.n_rows, arma::rowvec(row));
    }
    return rows;
  }

  [[nodiscard]] TraceNormBall ball() const { return TraceNormBall{get("radius")}; }

  /// Both plans must reach the optimum.
  template <class Solver, class... Parts>
  void check(const Parts&... parts) const {
    CAPTURE(name_);
    check_solver(Solver{parts...});
    INFO("unfused");
    check_solver(typename Solver::template Using<Unfused>{parts...});
  }

 private:
  static const nlohmann::json& all() {
    static const auto parsed =
        nlohmann::json::parse(std::ifstream(GRAMSMITH_ROOT "/tests/fixtures/optima.json"));
    return parsed;
  }

  template <class Solver>
  void check_solver(const Solver& solver) const {
    const double optimum = get("objective");
    const double slack = std::abs(optimum);
    const auto check_bound = [&](const Progress& progress) {
      CHECK(progress.lower_bound.value_or(optimum) <= optimum + (1e-9 * slack));
      return Control::proceed;
    };
    const Result tight =
        solver.solve(matrix("input"), {.tolerance = 1e-6, .observer = check_bound});
    CHECK(tight.status() == Status::optimal);
    CHECK(relative_error(tight.graph(), matrix("optimum")) <= 3e-6);
    CHECK(tight.objective() == near(optimum, 1e-5));
    CHECK(required(tight.lower_bound()) >= optimum - (1e-6 * slack));

    const Result loose = solver.solve(matrix("input"));
    CHECK(loose.status() == Status::optimal);
    CHECK(relative_error(loose.graph(), matrix("optimum")) <= 1e-3);
  }

  std::string name_;
  nlohmann::json data_;
};

TEST_CASE("NLK agrees with CVXPY") {
  Fixture("nlk-half").check<NLK>();
  for (const char* name : {"nlk-k", "nlk-gaussian", "nlk-signed"}) {
    const Fixture problem(name);
    problem.check<NLK>(problem.ball());
  }
}

TEST_CASE("NLK-Semi agrees with CVXPY") {
  const Fixture problem("nlk-semi");
  problem.check<NLKSemi>(problem.ball(), LabelZero{problem.get<std::vector<int>>("labels")});
}

TEST_CASE("BBS agrees with CVXPY") {
  for (const char* name : {"bbs-gaussian", "bbs-neighbours", "bbs-signed"}) {
    Fixture(name).check<BBS>();
  }
}

TEST_CASE("other combinations of the built-in sets agree with CVXPY") {
  const Fixture ablation("without-psd");
  ablation.check<NLK::Without<PSD>>(ablation.ball());
  const Fixture all_four("low-rank-bistochastic");
  all_four.check<NLK::With<Bistochastic>>(all_four.ball());
  const Fixture one_block("spectral-bistochastic");
  one_block.check<NLK::With<Bistochastic>::Without<Nonnegative>>(one_block.ball());
}

TEST_CASE("users' sets agree with CVXPY") {
  using Cones = NLK::Without<TraceNormBall>;
  const Fixture capped("at-most");
  capped.check<NLK::With<user::AtMost>>(capped.ball(), user::AtMost{capped.get("cap")});
  Fixture("correlation").check<SplittingALM<Frobenius, PSD, user::Diagonal>>(user::Diagonal{1.0});
  const Fixture sums("unequal-sums");
  sums.check<Cones::With<user::RowSums>>(user::RowSums{sums.get<std::vector<double>>("sums")});
  const Fixture general("short-columns");
  general.check<Cones::With<user::ShortColumns>>(user::ShortColumns{general.get("length")});
}

TEST_CASE("users' objectives agree with CVXPY") {
  const Fixture weighted("weighted");
  weighted.check<SplittingALM<user::Weighted, PSD, TraceNormBall, Nonnegative>>(
      weighted.ball(), user::Weighted{weighted.matrix("weights")});
  const Fixture smoothed("smoothed");
  smoothed.check<SplittingALM<user::Smoothed, Nonnegative, Bistochastic>>(
      user::Smoothed{smoothed.get("smoothing")});
}

TEST_CASE("SMKL's graph step agrees with CVXPY") {
  const Fixture step("graph-step");
  step.check<SplittingALM<SelfExpression, Nonnegative>>(
      SelfExpression{step.get("gamma"), step.get("alpha"), step.matrix("embedding")});
}

}  // namespace
}  // namespace gramsmith::test
