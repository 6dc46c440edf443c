#include <iomanip>

#include <boost/algorithm/string/join.hpp>

#include <gramsmith/experiments/cli/report.hpp>
#include <gramsmith/experiments/pipeline/input_summary.hpp>
#include <gramsmith/experiments/results/build_facts.hpp>
#include <gramsmith/experiments/results/settings_json.hpp>
#include <gramsmith/framework/base/errors.hpp>
#include <gramsmith/framework/linalg/lapack.hpp>

namespace gramsmith::detail {
namespace {

/// Raise this when a key changes its meaning or goes away.
constexpr int report_format = 1;

template <class AnyResult>
void add_common(Json& report, const AnyResult& result) {
  report["status"] = to_string(result.status());
  report["iterations"] = result.iterations();
  report["objective"] = result.objective();
  report["error_estimate"] = result.error_estimate();
  report["seconds"] = result.seconds();
  report["directed"] = result.directed();
  for (const SetReport& set : result.constraints()) {
    report["constraints"].push_back({{"name", set.name},
                                     {"violation", set.violation},
                                     {"multiplier_norm", set.multiplier_norm},
                                     {"active", set.active},
                                     {"seconds", set.seconds}});
  }
}

void add_result(Json& report, const Result& result) {
  add_common(report, result);
  report["algorithm"] = to_string(result.algorithm());
  report["lower_bound"] = or_null(result.lower_bound());
  report["relative_gap"] = or_null(result.relative_gap());
  report["rank"] = or_null(result.rank());
  report["conflict"] = result.conflict();
}

void add_result(Json& report, const AlternatingResult& result,
                const std::vector<std::string>& names) {
  add_common(report, result);
  report["algorithm"] = "alternation";
  report["lower_bound"] = nullptr;
  report["relative_gap"] = nullptr;
  report["alpha"] = result.alpha();
  report["components"] = result.components();
  for (std::size_t i = 0; i < names.size(); ++i) {
    report["kernels"].push_back({{"name", names[i]}, {"weight", result.weights()[i]}});
  }
}

template <class AnyResult>
void summarize_status(std::ostream& text, const AnyResult& result, std::string_view unit) {
  text << "status      " << result.status() << " after " << result.iterations() << ' ' << unit
       << (result.iterations() == 1 ? ", " : "s, ") << std::setprecision(2)
       << concat(std::fixed, std::setprecision(2), result.seconds()) << " s; estimated error "
       << result.error_estimate() << '\n'
       << "objective   " << std::setprecision(9) << result.objective();
}

void summarize(std::ostream& text, const AlternatingResult& result,
               const std::vector<std::string>& names) {
  summarize_status(text, result, "round");
  text << concat("; alpha ", result.alpha()) << "\ncomponents  " << result.components() << '\n'
       << (names.empty() ? "" : "   weight    share  kernel\n");
  const arma::vec shares = arma::normalise(result.weights(), 1);
  for (std::size_t i = 0; i < names.size(); ++i) {
    text << concat(std::setprecision(4), std::setw(9), result.weights()[i], std::fixed,
                   std::setw(9), shares[i], "  ", names[i], '\n');
  }
}

void summarize(std::ostream& text, const Result& result) {
  if (result.status() == Status::infeasible) {
    text << "status      infeasible\nconflict    "
         << boost::algorithm::join(result.conflict(), ", ") << '\n';
    return;
  }
  summarize_status(text, result, "iteration");
  if (const auto bound = result.lower_bound()) {
    text << "; lower bound " << *bound;
  }
  if (const auto gap = result.relative_gap()) {
    text << "; relative gap " << std::setprecision(2) << *gap;
  }
  if (const auto rank = result.rank()) {
    text << "\nrank        " << *rank;
  }
  std::string_view lead = "\nviolations  ";
  for (const SetReport& set : result.constraints()) {
    text << std::exchange(lead, ", ") << set.name << ' ' << std::setprecision(2) << set.violation
         << (set.active ? "" : " (inactive)");
  }
  text << '\n';
}

void summarize(std::ostream& text, const ClusterCount& count) {
  constexpr std::size_t most_shown = 4;
  constexpr arma::uword in_a_line = 10;
  const std::size_t shown = std::min(count.candidates.size(), most_shown);
  text << "clusters    ";
  for (std::size_t place = 0; place < shown; ++place) {
    const auto [clusters, score] = count.candidates[place];
    text << (place == 1 ? "; runners-up " : "") << (place > 1 ? ", " : "") << clusters
         << concat(place == 0 ? " (modularity " : " (", std::fixed, std::setprecision(3), score,
                   ')');
  }
  text << concat("\nresolution  ", std::setprecision(2), count.resolution,
                 count.has_clear_gap ? ", at which no clear group is split"
                                     : "; --resolution multiplies it, for more or fewer clusters");
  const arma::uword gap = count.best();
  for (arma::uword k = 0; k < std::min(count.eigenvalues.n_elem, gap + in_a_line); ++k) {
    if (k % in_a_line == 0) {
      text << (k == 0 ? "\nspectrum   " : "\n           ");
    }
    text << concat(' ', std::fixed, std::setprecision(4), count.eigenvalues[k],
                   k + 1 == gap ? " |" : "");
  }
  text << '\n';
}

arma::uword points_of(const ViewRecord& view, const Input& input) {
  return view.points.is_empty() ? input.points : view.points.n_elem;
}

void summarize_views(std::ostream& text, const Input& input) {
  text << "   weight   points  view\n";
  for (const ViewRecord& view : input.views) {
    text << concat(std::fixed, std::setprecision(4), std::setw(9), view.weight, std::setw(9),
                   points_of(view, input), "  ", view.name, '\n');
  }
}

/// Each is two ids and what was said of them.
std::vector<Texts> rows_of(const KnownPairs& pairs, const Input& input) {
  std::vector<Texts> rows;
  for (const bool same : {true, false}) {
    for (const auto& [one, other] : same ? pairs.same : pairs.different) {
      rows.push_back(
          {id_of(one, input.names), id_of(other, input.names), same ? "same" : "different"});
    }
  }
  return rows;
}

void summarize_pairs(std::ostream& text, const KnownPairs& given, const KnownPairs& broken,
                     const Input& input) {
  constexpr std::size_t most_shown = 20;
  text << "pairs       " << given.same.size() << " same and " << given.different.size()
       << " different; the answer breaks " << broken.size() << '\n';
  const std::vector<Texts> rows = rows_of(broken, input);
  for (std::size_t row = 0; row < std::min(rows.size(), most_shown); ++row) {
    text << "broken      " << boost::algorithm::join(rows[row], ", ") << '\n';
  }
  if (rows.size() > most_shown) {
    text << "broken      " << rows.size() - most_shown << " more, which --report lists\n";
  }
}

Json views_as_json(const Input& input, const Settings& settings) {
  Json views = Json::array();
  for (std::size_t index = 0; settings.fusion && index < input.views.size(); ++index) {
    const ViewRecord& view = input.views[index];
    views.push_back(
        {{"name", view.name}, {"weight", view.weight}, {"points", points_of(view, input)}});
  }
  return views;
}

std::string storage_used(const Learned& learned, const Input& input) {
  const GraphMatrix graph = graph_of(learned, input.graph);
  if (graph.factored() != nullptr) {
    return "factored";
  }
  return graph.is_sparse() ? "sparse" : "dense";
}

Texts adaptive_scalings(const Input& input, const Settings& settings) {
  Texts scalings;
  if (settings.affinity == AffinityKind::adaptive) {
    for (const MappedPoints& view : input.mapped) {
      scalings.emplace_back(to_string(view.metric.scaling));
    }
  }
  return scalings;
}

std::string_view describe_normalization(const Input& input, const Settings& settings) {
  if (input.kernels.size() > 0 || is_list(settings.takes)) {
    return "";
  }
  if (settings.takes == InputForm::gram) {
    return settings.normalize == Normalization::symmetric ? ", on points of unit length" : "";
  }
  if (is_point_matrix(settings.takes)) {
    return settings.normalize == Normalization::symmetric ? ", on the correlations" : "";
  }
  return settings.normalize == Normalization::symmetric ? ", on the normalised graph"
                                                        : ", on the graph as it is, not normalised";
}

Json count_as_json(const ClusterCount& count) {
  Json json{{"eigenvalues", arma::conv_to<std::vector<double>>::from(count.eigenvalues)},
            {"isolated", count.isolated},
            {"resolution", count.resolution},
            {"clear_gap", count.has_clear_gap}};
  for (const auto& [clusters, score] : count.candidates) {
    json["candidates"].push_back({{"clusters", clusters}, {"score", score}});
  }
  return json;
}

}  // namespace

void write_summary(std::ostream& stream, const Input& input, const Settings& settings,
                   const Outcome& outcome) {
  std::ostringstream text;
  text << "input       " << input.description << '\n';
  if (settings.fuses_jointly() || (settings.fusion && is_of_each_view(settings.takes))) {
    summarize_views(text, input);
  }
  if (input.recall) {
    text << concat("neighbours  approximate, with a recall of about ", std::fixed,
                   std::setprecision(2), *input.recall, " at ten neighbours\n");
  }
  if (outcome.count) {
    summarize(text, *outcome.count);
  }
  text << "method      " << settings.objective.value_or(settings.method)
       << (settings.constraints.empty() ? "" : " with ")
       << boost::algorithm::join(settings.constraints, ", ")
       << (settings.automatic ? " (the default: nothing is forged)" : "")
       << (settings.algorithm == SolverPath::paper ? " by the paper's algorithm" : "")
       << describe_normalization(input, settings)
       << (settings.trace_norm ? concat(", radius ", *settings.trace_norm) : "")
       << (settings.radius_estimated ? " (estimated)" : "")
       << (storage_used(outcome.learned, input) == "factored" ? ", in factored storage" : "")
       << '\n';
  std::string_view lead = "parameters  ";
  for (const auto& [name, value] : settings.weights) {
    text << std::exchange(lead, ",") << name << '=' << value;
  }
  text << (settings.weights.empty() ? "" : "\n");
  if (const auto* result = std::get_if<Result>(&outcome.learned)) {
    summarize(text, *result);
  } else if (const auto* rounds = std::get_if<AlternatingResult>(&outcome.learned)) {
    summarize(text, *rounds, input.kernels.names());
  }
  if (input.pairs && outcome.groups) {
    summarize_pairs(text, *input.pairs, outcome.broken, input);
  }
  if (outcome.unassigned > 0) {
    text << "unassigned  " << outcome.unassigned << ", with the cluster -1\n";
  }
  if (outcome.labelled > 0 && settings.learner) {
    text << "learner     " << enum_name(*settings.learner) << "\nlabelled    " << outcome.labelled
         << "\nunreached   " << outcome.unreached << '\n';
  }
  write_scores(text, outcome);
  stream << text.str();
}

void write_scores(std::ostream& stream, const Outcome& outcome) {
  if (const auto& score = outcome.score) {
    stream << concat(std::fixed, std::setprecision(4), "accuracy    ", score->accuracy, " on ",
                     score->scored, " unlabelled points\n");
  }
  if (const auto& scores = outcome.scores) {
    stream << concat(std::fixed, std::setprecision(4), "accuracy    ", scores->accuracy,
                     "\nnmi         ", scores->nmi, "\npurity      ", scores->purity,
                     "\nari         ", scores->ari, '\n');
  }
}

void write_report(std::ostream& stream, const Input& input, const Settings& settings,
                  const Outcome& outcome) {
  Json report{
      {"format", report_format},
      {"version", build_version()},
      {"command", enum_name(settings.command)},
      {"points", input.points},
      {"scalings", adaptive_scalings(input, settings)},
      {"views", views_as_json(input, settings)},
      {"broken_pairs", input.pairs ? Json(rows_of(outcome.broken, input)) : Json()},
      {"approximate_neighbors", input.recall.has_value()},
      {"recall", or_null(input.recall)},
      {"cluster_count", outcome.count ? count_as_json(*outcome.count) : Json()},
      {"algorithm", nullptr},
      {"storage", storage_used(outcome.learned, input)},
      {"radius_estimated", settings.trace_norm ? Json(settings.radius_estimated) : Json()},
      // With the method "none" the input is its own optimum.
      {"status", to_string(Status::optimal)},
      {"iterations", 0},
      {"objective", 0.0},
      {"lower_bound", 0.0},
      {"relative_gap", 0.0},
      {"error_estimate", 0.0},
      {"rank", nullptr},
      {"seconds", 0.0},
      {"constraints", Json::array()},
      {"conflict", Json::array()},
      {"kernels", Json::array()},
      {"alpha", nullptr},
      {"components", nullptr},
      {"directed", false},
      {"parameters", settings.weights},
      {"labelled", settings.learner ? Json(outcome.labelled) : Json()},
      {"unreached", settings.learner ? Json(outcome.unreached) : Json()},
      {"unassigned", settings.command == Command::cluster ? Json(outcome.unassigned) : Json()},
      {"scores", nullptr},
      {"warnings", outcome.warnings},
      {"options", options_of(settings)},
      {"blas", blas_description()}};
  if (const auto* result = std::get_if<Result>(&outcome.learned)) {
    add_result(report, *result);
  } else if (const auto* rounds = std::get_if<AlternatingResult>(&outcome.learned)) {
    add_result(report, *rounds, input.kernels.names());
  }
  if (const auto& score = outcome.score) {
    report["scores"] = {{"accuracy", score->accuracy}, {"scored", score->scored}};
  }
  if (const auto& scores = outcome.scores) {
    report["scores"] = {{"accuracy", scores->accuracy},
                        {"nmi", scores->nmi},
                        {"purity", scores->purity},
                        {"ari", scores->ari}};
  }
  stream << as_text(report, 2) << '\n';
}

}  // namespace gramsmith::detail
