#include <cmath>
#include <iterator>
#include <map>
#include <set>

#include <gramsmith/experiments/study/method_table.hpp>
#include <gramsmith/experiments/study/plan.hpp>
#include <gramsmith/experiments/study/splits.hpp>
#include <gramsmith/framework/base/memory.hpp>
#include <gramsmith/framework/linalg/matrix_checks.hpp>

namespace gramsmith::detail {
namespace {

constexpr std::size_t most_rows = 1'000'000;
constexpr arma::uword most_points_in_picture = 300;

/// The learners' copies of a graph and their factors, and the input before it was normalised.
constexpr double learner_matrices = 4.0;
/// The solution that a warm start resumes from.
constexpr double start_matrices = 3.0;

/// Builds the sets once, without a graph or real labels, so that a bad value or file shows at the
/// start.
void check_parameters(const MethodConfig& config, const DataSpec& data) {
  const GraphMatrix graph(arma::mat(1, 1, arma::fill::ones));
  const std::optional<Labels> known = Labels(Texts(data.points(), "?"));
  Settings settings = config.settings;
  settings.trace_norm = 1.0;
  std::ostringstream unseen;
  solver_of(
      config.listed,
      {{graph, KernelList(), data.points(), data.point_names, known}, settings, {unseen, unseen}});
}

/// With the defaults of `cluster` or `classify`, for this data.
MethodConfig resolve_config(const MethodSpec& spec, const Design& design, const DataSpec& data) {
  const arma::uword classes = data.classes();
  MethodConfig config = spec.config;
  Settings& settings = config.settings;
  Method& method = config.method;
  Needs& needs = method.needs;
  if (needs.labels && design.clusters()) {
    reject(spec.name(), " uses known labels, so it needs a learner that classifies, such as gfhf");
  }
  if (method.is_users && needs.labels && spec.warm_start) {
    reject("warm-start does not apply to a method of your own that takes labels");
  }
  if (!method.in_catalogue()) {
    settings.method = method.name;
  }
  if (spec.radius_per_class) {
    settings.trace_norm = *spec.radius_per_class * static_cast<double>(classes);
  }
  for (const AblatedPart& set : config.dropped) {
    needs.radius |= set.part.needs.radius;
    needs.width |= set.part.needs.width;
  }
  settings.command = design.clusters() ? Command::cluster : Command::classify;
  settings.clusters = design.clusters() || needs.k ? std::optional(classes) : std::nullopt;
  settings.labels = design.clusters() ? std::nullopt : std::optional<std::string>("the split");
  resolve_method(settings, method);
  resolve_counts(settings, method, classes, data.points());
  if (spec.from_factor && !method.has_factor()) {
    reject("from-factor needs a graph that is kept PSD, and that of ", spec.name(), " is not");
  }
  if (spec.from_factor && method.edges) {
    reject("from-factor does not apply to ", spec.name(), ", whose result is not itself the graph");
  }
  if (!is_smkl(method)) {
    settings.alpha = settings.beta = settings.gamma = std::nullopt;
  }
  settings.labels.reset();
  settings.clusters = classes;
  settings.seed = design.protocol.seed;
  settings.keep_strays = std::ranges::all_of(
      design.learners, [](const NamedSettings& learner) { return learner.settings.keep_strays; });
  check_parameters(config, data);
  return config;
}

/// Equal for settings that give the same graph of one data set.
std::string settings_key(const Settings& settings) {
  std::ostringstream key;
  for (const Option& option : option_table()) {
    std::visit(
        [&]<class Value>(const Value& value) {
          if constexpr (std::same_as<Value, Texts>) {
            std::ranges::copy(value, std::ostream_iterator<std::string>(key, "\t"));
          } else if constexpr (!std::same_as<Value, std::monostate>) {
            key << std::hexfloat << value;
          }
        },
        option.field.get(settings));
    key << '\n';
  }
  std::ranges::copy(settings.left_out, std::ostream_iterator<std::string>(key, "\t"));
  return key.str();
}

class StudyPlanner {
 public:
  StudyPlanner(StudyPlan& plan, const StudyOptions& options) : plan_(plan), options_(options) {}

  void add(const DataSpec& data) {
    const Design& design = plan_.design;
    if (design.pictures && data.points() > most_points_in_picture) {
      reject("pictures are for up to ", most_points_in_picture, " points, and ", data.name, " has ",
             data.points());
    }
    for (const auto& amount : plan_.amounts) {
      if (amount && *amount >= 1.0) {
        check_amount(*amount, data);
      }
    }
    for (const NamedSettings& graph : design.graphs) {
      add_input(data, graph, false);
    }
    add_input(data, {.name = std::string(kernels_graph)}, true);
  }

 private:
  void check_amount(double amount, const DataSpec& data) {
    const auto sizes = arma::conv_to<arma::vec>::from(data.class_sizes());
    if (amount >= sizes.max()) {
      reject(amount,
             " labels for each class would leave no point to test, since the largest class of ",
             data.name, " has ", sizes.max(), "; for 30% write 0.3");
    }
    if (const arma::uword small = arma::accu(sizes <= amount); small > 0) {
      plan_.warnings.push_back(concat(small, " of the classes of ", data.name,
                                      " are too small for ", amount,
                                      " labels and a point to test"));
    }
  }

  [[nodiscard]] bool is_cut(const DataSpec& data) const {
    return options_.brief && data.points() > 1000;
  }

  [[nodiscard]] std::size_t trials_for(const DataSpec& data) const {
    const std::size_t most = is_cut(data) && !plan_.design.clusters() ? 10 : SIZE_MAX;
    return std::min(plan_.design.protocol.trials, options_.quick ? 3 : most);
  }

  [[nodiscard]] bool runs(const MethodSpec& method, const DataSpec& data,
                          const NamedSettings& graph, bool kernels) const {
    // With fewer kernels to choose from, the baseline would be weaker.
    const bool whole = method.config.method.name == single_kernel ||
                       method.name() == plan_.design.presentation.baseline;
    const std::size_t most = is_cut(data) ? 3 : SIZE_MAX;
    return method.config.method.needs.kernels == kernels &&
           (whole || method.place_in_sweep < (options_.quick ? 1 : most)) &&
           (method.graphs.empty() || std::ranges::count(method.graphs, graph.name) > 0);
  }

  void add_input(const DataSpec& data, const NamedSettings& graph, bool kernels) {
    std::set<std::string> names;
    std::set<std::string> picked;
    InputPlan input{&data, graph.name, {}};
    for (const MethodSpec& method : plan_.design.methods) {
      if (!runs(method, data, graph, kernels)) {
        continue;
      }
      input.settings = input_settings(data, graph, method.config.method);
      const bool again =
          method.pick_best && method.place_in_sweep == 0 && !picked.insert(method.family).second;
      if (again || !names.insert(method.name()).second) {
        reject(method.place, "two methods are both called ",
               excerpt(again ? method.family : method.name()), "; each needs a name of its own");
      }
      try {
        add_cell(method, input);
      } catch (const InputError& error) {
        reject(method.place, method.config.settings.spell(error));
      }
    }
  }

  [[nodiscard]] Settings input_settings(const DataSpec& data, const NamedSettings& graph,
                                        const Method& method) const {
    const bool kernels = method.needs.kernels;
    Settings settings = data.settings;
    settings.takes = method.takes;
    settings.fusion = graph.settings.fusion;
    try {
      if (!data.ready) {
        resolve_input(data.views, settings, kernels);
        // A study file may mix data that needs a graph with data that is one.
        if (settings.affinity || graph.place.empty()) {
          settings = with_reading_of(data.settings, graph.settings);
          settings.takes = method.takes;
          resolve_input(data.views, settings, kernels);
        }
      }
    } catch (const InputError& error) {
      reject(graph.place, data.name, ": ", graph.settings.spell(error));
    }
    settings.command = plan_.design.clusters() ? Command::cluster : Command::classify;
    return settings;
  }

  void add_cell(const MethodSpec& method, InputPlan input) {
    const Design& design = plan_.design;
    const MethodConfig config = resolve_config(method, design, *input.data);
    const bool per_split =
        config.method.needs.labels || (is_smkl(config.method) && !design.clusters());
    input.form = reserve_memory(input, method, config, per_split || method.warm_start);
    Cell cell{&method,
              share(input),
              0,
              per_split ? std::optional(config) : std::nullopt,
              trials_for(*input.data),
              plan_.jobs.size()};
    const bool follows = method.warm_start && method.place_in_sweep > 0;
    cell.solve = share({cell.input, per_split ? without_labels(config) : config,
                        follows ? std::optional(plan_.cells.back().solve) : std::nullopt});

    if (const std::size_t rows = plan_.amounts.size() * design.learners.size();
        cell.trials > most_rows ||
        (plan_.jobs.size() * design.learners.size()) + (cell.trials * rows) > most_rows) {
      reject("the study would have over ", most_rows, " rows; split it");
    }
    for (const auto& amount : plan_.amounts) {
      for (std::size_t trial = 0; trial < cell.trials; ++trial) {
        plan_.jobs.push_back({plan_.cells.size(), amount, trial});
      }
    }
    plan_.cells.push_back(std::move(cell));
  }

  std::size_t share(const InputPlan& input) {
    const auto found = std::ranges::find_if(plan_.inputs, [&](const InputPlan& other) {
      return other.data == input.data && other.graph == input.graph && other.form == input.form;
    });
    const auto index = static_cast<std::size_t>(found - plan_.inputs.begin());
    if (index == plan_.inputs.size()) {
      plan_.inputs.push_back(input);
    }
    return index;
  }

  std::size_t share(SharedSolve solve) {
    const InputPlan& input = plan_.inputs[solve.input];
    const MethodConfig& config = solve.config;
    SolveKey key{input.data,
                 input.form,
                 solve.start,
                 config.method.parameters,
                 {settings_key(input.settings), settings_key(config.settings), config.method.name}};
    for (const AblatedPart& set : config.dropped) {
      std::get<Texts>(key).push_back(set.text);
    }
    const auto [place, is_new] = solve_keys_.try_emplace(std::move(key), plan_.solves.size());
    if (is_new) {
      plan_.solves.push_back(std::move(solve));
    }
    return place->second;
  }

  /// Returns the form that `cluster` would give the input, and refuses one that does not fit.
  InputForm reserve_memory(const InputPlan& input, const MethodSpec& spec,
                           const MethodConfig& config, bool keeps_start) {
    const DataSpec& data = *input.data;
    const Method& method = config.method;
    InputForm form = input_form(config.settings, method);
    if (form == InputForm::sparse_graph && (plan_.design.dense || spec.from_factor || data.ready)) {
      form = InputForm::dense_graph;
    }
    const double matrices =
        method.matrices() + learner_matrices + (keeps_start ? start_matrices : 0.0);
    if (data.ready) {
      require_memory(data.points(), matrices);
    } else {
      form = affordable_form(data.views, input.settings, form, matrices);
    }
    const bool sparse = form == InputForm::sparse_graph;
    if (sparse && method.needs.dense_copy &&
        (data.points() > max_points || !fits_in_memory(data.points(), 1.0, std::nullopt))) {
      reject(data.name, " is too large for the dense graph of a MethodContext; let ", method.name,
             " take a SparseMethodContext");
    }
    // A solver may come to need dense storage. A learner makes at most a part of the graph dense.
    const arma::uword points =
        sparse && !method.outline ? std::min(data.points(), max_direct_points) : data.points();
    const double all = matrices + input_matrices(data.views, input.settings, method.needs.kernels);
    plan_.bytes_per_thread =
        std::max(plan_.bytes_per_thread, all * sizeof(double) * std::pow(points, 2));
    return form;
  }

  using SolveKey = std::tuple<const DataSpec*, InputForm, std::optional<std::size_t>,
                              std::map<std::string, double>, Texts>;

  StudyPlan& plan_;
  const StudyOptions& options_;
  std::map<SolveKey, std::size_t> solve_keys_;
};

}  // namespace

std::vector<Trial> StudyPlan::blank_rows(const Job& job) const {
  const Cell& cell = cells[job.cell];
  std::vector<Trial> rows;
  rows.reserve(design.learners.size());
  for (const NamedSettings& learner : design.learners) {
    rows.push_back({data_of(cell).name, inputs[cell.input].graph, cell.method->name(), learner.name,
                    job.labels, job.trial, trial_seed(design.protocol.seed, job.trial)});
  }
  return rows;
}

StudyPlan make_plan(const Design& design, const StudyOptions& options) {
  check_design(design);
  if (options.threads == 0U) {
    reject("a study needs at least one thread");
  }
  StudyPlan plan{design};
  if (!design.clusters()) {
    plan.amounts.assign(design.protocol.labels.begin(), design.protocol.labels.end());
  }
  StudyPlanner planner(plan, options);
  for (const DataSpec& data : design.data) {
    planner.add(data);
  }
  return plan;
}

}  // namespace gramsmith::detail
