#include <atomic>
#include <latch>
#include <thread>

#include <gramsmith/experiments/data/synthetic.hpp>
#include <gramsmith/experiments/reports/compose.hpp>
#include <gramsmith/experiments/study/engine.hpp>
#include <gramsmith/experiments/study/method_table.hpp>
#include <gramsmith/framework/linalg/matrix_checks.hpp>
#include <gramsmith/learners/methods/nlk.hpp>

#include "support/checks.hpp"

namespace gramsmith::detail {
namespace {

/// Two rings, each of which is a class.
DataSpec two_rings(arma::uword points) {
  arma::umat ends(2, points);
  std::vector<int> classes(points);
  for (arma::uword point = 0; point < points; ++point) {
    ends.col(point) = arma::uvec{point, (point + 2) % points};
    classes[point] = static_cast<int>(point % 2);
  }
  const arma::sp_mat half(ends, arma::vec(points, arma::fill::ones), points, points);
  const Dataset graph{.sparse_values = half + half.t(), .kind = DataKind::similarity};
  return {.name = "rings", .views = {{"rings", "", graph}}, .truth = Labels(classes)};
}

struct ArrayStudy {
  Design design{
      .protocol = {.trials = 2}, .graphs = {{"input"}}, .learners = learners_named({"gfhf"})};
  std::vector<Record> records;

  void add(const std::string& name) {
    Settings settings;
    settings.method = name;
    design.methods.push_back({name, catalogue_config(settings)});
  }

  void add(const std::string& name, std::function<Learned(const MethodCall&)> solve) {
    design.methods.push_back({name, {.method = {.solve = std::move(solve), .name = name}}});
  }

  template <class Given>
  void add_own(const std::string& name, Given given) {
    const MethodTable table(OwnMethods().add(name, std::move(given)));
    design.methods.push_back({name, {.method = table.find(name).value_or(Method{})}});
  }

  /// Returns the first row of each job.
  std::vector<Trial> run() {
    REQUIRE(run_trials(make_plan(design, {}), records, 2));
    std::vector<Trial> rows;
    for (const Record& record : records) {
      CHECK_MESSAGE(rows.emplace_back(record.rows.at(0)).status == "ok", record.rows[0].message);
    }
    return rows;
  }
};

TEST_CASE_FIXTURE(ArrayStudy, "arrays and a callable give rows and a report") {
  const Blobs data = blobs(30, 3, 1.0, 1);
  design.data.push_back({.name = "blobs",
                         .views = {{"blobs", "", {.values = data.features}}},
                         .truth = Labels(data.classes)});
  add("none");
  add("oracle", [&](const MethodCall& /*call*/) -> Learned {
    const arma::mat one_hot = arma::eye(3, 3).eval().rows(data.classes);
    return arma::mat(one_hot * one_hot.t());
  });
  design.presentation.baseline = "none";
  const std::vector<Trial> rows = run();
  REQUIRE(rows.size() == 4);
  CHECK(rows[0].accuracy > 0.0);
  CHECK(rows[0].accuracy < 1.0);
  CHECK(rows[2].accuracy == 1.0);
  CHECK(rows[2].rank == 3U);
  const StudyPlan plan = make_plan(design, {});
  CHECK_MENTIONS(to_markdown(compose_report(Findings(plan, records), {}, {})),
                 "Difference in accuracy from none");
}

TEST_CASE_FIXTURE(ArrayStudy,
                  "a sparse graph of more points than a dense one may have is studied") {
  design.data.push_back(two_rings(max_points + 2));
  design.protocol.trials = 1;
  add("none");
  CHECK(run().at(0).accuracy == 1.0);

  add("nlk");
  add_own("object", NLK{});
  add_own("sparse", [](const SparseMethodContext& /*context*/) { return NLK{}; });
  CHECK(make_plan(design, {}).inputs.size() == 1);
  add_own("dense", [](const MethodContext& /*context*/) { return NLK{}; });
  CHECK_REJECTS(make_plan(design, {}), "take a SparseMethodContext");
  design.methods.pop_back();
  add("bbs");
  CHECK_REJECTS(make_plan(design, {}), "need no dense matrix");
}

/// Counts the inputs of each form that its solver gets.
struct FormCounter {
  static constexpr std::string_view name = "form-counter";
  std::atomic<int>* dense;
  std::atomic<int>* sparse;

  void check(const arma::mat& /*input*/) const { ++*dense; }
  void check(const arma::sp_mat& /*input*/) const { ++*sparse; }
  static Interval bounds(arma::uword /*i*/, arma::uword /*j*/) { return {}; }
};

TEST_CASE_FIXTURE(ArrayStudy, "a user's solver gets the sparse graph, whichever context made it") {
  design.data.push_back(two_rings(20));
  std::atomic<int> dense = 0;
  std::atomic<int> sparse = 0;
  const FormCounter counter{&dense, &sparse};
  // The weights of a normalised ring sum to its number of points.
  const auto make = [&](const auto& context) {
    return NLK::With<FormCounter>{TraceNormBall{arma::accu(context.graph) / 10}, counter};
  };
  add("nlk");
  design.methods.back().config.settings.trace_norm = 2.0;
  add_own("object", NLK::With<FormCounter>{TraceNormBall{2.0}, counter});
  add_own("dense", [&](const MethodContext& context) { return make(context); });
  add_own("sparse", [&](const SparseMethodContext& context) { return make(context); });
  const std::vector<Trial> rows = run();
  CHECK(dense == 0);
  CHECK(sparse == 3);
  for (const Trial& row : rows) {
    CHECK(test::required(row.objective) == test::near(test::required(rows[0].objective), 1e-9));
  }
}

TEST_CASE_FIXTURE(ArrayStudy, "workers run side by side, and the observer on the caller's thread") {
  design.data.push_back(two_rings(20));
  std::latch both(2);
  for (const char* name : {"first", "second"}) {
    add(name, [&](const MethodCall& /*call*/) {
      both.arrive_and_wait();
      return Learned{};
    });
  }
  const auto observer = [caller = std::this_thread::get_id()](const StudyProgress& /*progress*/) {
    CHECK(std::this_thread::get_id() == caller);
    return Control::proceed;
  };
  CHECK(run_trials(make_plan(design, {}), records, 2, {observer}));
}

TEST_CASE_FIXTURE(ArrayStudy, "an exception on a worker's thread or the caller's ends the study") {
  design.data.push_back(two_rings(20));
  add("none");
  const StudyPlan plan = make_plan(design, {});
  const auto others_at_work = [](const JobExchange& /*exchange*/) { return true; };
  CHECK_REJECTS(run_trials(plan, records, 2,
                           {.save = [](Record& /*record*/) { reject("the disk is full"); },
                            .serve_ranks = others_at_work}),
                "the disk is full");
  const auto broken = [](const JobExchange& /*exchange*/) -> bool { reject("another study"); };
  CHECK_REJECTS(run_trials(plan, records, 2, {.serve_ranks = broken}), "another study");
}

TEST_CASE("text for a report is valid UTF-8 on one line") {
  CHECK(printable("é\n\xE9z\x7F名\xC3") == "é \uFFFDz 名\uFFFD");
}

}  // namespace
}  // namespace gramsmith::detail
