#include <iomanip>

#include <nlohmann/json.hpp>

#include <gramsmith/experiments/cli/report.hpp>
#include <gramsmith/framework/errors.hpp>
#include <gramsmith/framework/kernels/lapack.hpp>

namespace gramsmith::detail {
namespace {

using Json = nlohmann::ordered_json;

/// Raise this when a key changes its meaning or goes away.
constexpr int report_format = 1;

template <class T>
Json or_null(const std::optional<T>& value) {
  return value ? Json(*value) : Json();
}

Json options_of(const Settings& settings) {
  return {{"input", settings.input},
          {"kind", or_null(settings.kind)},
          {"label_column", or_null(settings.label_column)},
          {"truth", or_null(settings.truth)},
          {"standardize", settings.standardize},
          {"affinity", or_null(settings.affinity)},
          {"neighbors", or_null(settings.neighbors)},
          {"bandwidth", or_null(settings.bandwidth)},
          {"normalize", or_null(settings.normalize)},
          {"method", settings.method},
          {"trace_norm", or_null(settings.trace_norm)},
          {"trace_fraction", or_null(settings.trace_fraction)},
          {"labels", or_null(settings.labels)},
          {"algorithm", settings.algorithm},
          {"tolerance", settings.solver.tolerance},
          {"max_iterations", settings.solver.max_iterations},
          {"time_limit", settings.solver.time_limit},
          {"clusters", or_null(settings.clusters)},
          {"seed", settings.seed},
          {"threads", or_null(settings.threads)}};
}

void add_result(Json& report, const Result& result) {
  report["status"] = to_string(result.status());
  report["iterations"] = result.iterations();
  report["objective"] = result.objective();
  report["lower_bound"] = or_null(result.lower_bound());
  report["error_estimate"] = result.error_estimate();
  report["rank"] = or_null(result.rank());
  report["seconds"] = result.seconds();
  for (const SetReport& set : result.constraints()) {
    report["constraints"].push_back({{"name", set.name},
                                     {"violation", set.violation},
                                     {"multiplier_norm", set.multiplier_norm},
                                     {"seconds", set.seconds}});
  }
}

void summarize(std::ostream& text, const Result& result) {
  text << "status      " << result.status() << " after " << result.iterations()
       << (result.iterations() == 1 ? " iteration, " : " iterations, ") << std::setprecision(2)
       << concat(std::fixed, std::setprecision(2), result.seconds()) << " s; estimated error "
       << result.error_estimate() << '\n'
       << "objective   " << std::setprecision(8) << result.objective();
  if (const auto bound = result.lower_bound()) {
    text << "; lower bound " << *bound;
  }
  if (const auto rank = result.rank()) {
    text << "\nrank        " << *rank;
  }
  std::string_view lead = "\nviolations  ";
  for (const SetReport& set : result.constraints()) {
    text << std::exchange(lead, ", ") << set.name << ' ' << std::setprecision(2) << set.violation
         << (set.multiplier_norm == 0.0 ? " (inactive)" : "");
  }
  text << '\n';
}

}  // namespace

void write_summary(std::ostream& stream, const Settings& settings, const Outcome& outcome) {
  std::ostringstream text;
  text << "input       " << outcome.input_description << "\nmethod      " << settings.method
       << (settings.algorithm == "paper" ? " by the paper's algorithm" : "")
       << (settings.normalize == "symmetric" ? ", on the normalised graph" : "")
       << (settings.trace_norm ? concat(", radius ", *settings.trace_norm) : "") << '\n';
  if (outcome.result) {
    summarize(text, *outcome.result);
  }
  if (const auto& scores = outcome.scores) {
    text << std::fixed << std::setprecision(4) << "accuracy    " << scores->accuracy
         << "\nnmi         " << scores->nmi << "\npurity      " << scores->purity
         << "\nari         " << scores->ari << '\n';
  }
  stream << text.str();
}

void write_report(std::ostream& stream, const Settings& settings, const Outcome& outcome) {
  Json report{{"format", report_format},
              {"version", GRAMSMITH_VERSION},
              {"command", settings.clusters ? "cluster" : "forge"},
              {"points", outcome.points},
              // With the method "none" the input is its own optimum.
              {"status", to_string(Status::optimal)},
              {"iterations", 0},
              {"objective", 0.0},
              {"lower_bound", 0.0},
              {"error_estimate", 0.0},
              {"rank", nullptr},
              {"seconds", 0.0},
              {"constraints", Json::array()},
              {"scores", nullptr},
              {"warnings", outcome.warnings},
              {"options", options_of(settings)},
              {"blas", blas_description()}};
  if (outcome.result) {
    add_result(report, *outcome.result);
  }
  if (const auto& scores = outcome.scores) {
    report["scores"] = {{"accuracy", scores->accuracy},
                        {"nmi", scores->nmi},
                        {"purity", scores->purity},
                        {"ari", scores->ari}};
  }
  stream << report.dump(2, ' ', false, Json::error_handler_t::replace) << '\n';
}

}  // namespace gramsmith::detail
