#include <cmath>
#include <iterator>
#include <map>
#include <set>

#include <gramsmith/experiments/study/defaults.hpp>
#include <gramsmith/experiments/study/method_table.hpp>
#include <gramsmith/experiments/study/plan.hpp>
#include <gramsmith/experiments/trials/splits.hpp>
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
    const SharedData source = naming_file(data.name, [&] { return source_of(data); });
    for (std::size_t variation = 0; variation < plan_.variations.size(); ++variation) {
      const Sample& sample =
          plan_.samples.emplace_back(Sample{&data, source, variation, trials_for(data)});
      // Every draw has the size and the kinds of the first.
      const SharedData drawn = naming_file(data.name, [&] { return plan_.draw(sample, 0); });
      for (const auto& amount : plan_.amounts) {
        if (amount && *amount >= 1.0) {
          check_amount(*amount, *drawn);
        }
      }
      for (const NamedSettings& graph : design.graphs) {
        add_input(*drawn, graph, Takes::graph);
      }
      add_input(*drawn, {.name = std::string(kernels_graph)}, Takes::kernels);
      add_input(*drawn, {}, Takes::data);
    }
  }

 private:
  enum class Takes : unsigned char { graph, kernels, data };

  static Takes takes_of(const MethodSpec& method) {
    if (method.outside) {
      return Takes::data;
    }
    return method.config.method.needs.kernels ? Takes::kernels : Takes::graph;
  }

  [[nodiscard]] SharedData source_of(const DataSpec& data) {
    const Design& design = plan_.design;
    if (!design.varies_edges() || has_edges(data)) {
      return {SharedData(), &data};
    }
    std::map<std::string, const Settings*> graphs;
    for (const MethodSpec& method : design.methods) {
      for (const NamedSettings& graph : design.graphs) {
        const std::optional<Settings>& own = method.graph;
        const Settings& settings = own ? *own : graph.settings;
        if (!method.outside) {
          graphs.emplace(settings_key(settings), &settings);
        }
      }
    }
    if (graphs.size() > 1) {
      reject("to vary its edges, all methods must start from one graph, but the study has ",
             graphs.size());
    }
    const Settings& graph =
        graphs.empty() ? design.graphs.front().settings : *graphs.begin()->second;
    plan_.graph_to_vary = graph;
    return std::make_shared<const DataSpec>(
        graph_of_data(data, with_reading_of(data.settings, graph)));
  }

  void check_amount(double amount, const DataSpec& data) {
    const auto sizes = arma::conv_to<arma::vec>::from(data.class_sizes());
    if (amount >= sizes.max()) {
      reject(amount,
             " labels for each class would leave no point to test, since the largest class of ",
             data.name, " has ", sizes.max(), "; for 30% write 0.3");
    }
    if (const arma::uword small = arma::accu(sizes <= amount); small > 0) {
      const std::string warning =
          concat(small, " of the classes of ", data.name, " are too small for ", amount,
                 " labels and a point to test");
      if (std::ranges::count(plan_.warnings, warning) == 0) {
        plan_.warnings.push_back(warning);
      }
    }
  }

  [[nodiscard]] bool is_cut(const DataSpec& data) const {
    return options_.brief && data.points() > 1000;
  }

  [[nodiscard]] std::size_t trials_for(const DataSpec& data) const {
    const std::size_t most = is_cut(data) && !plan_.design.clusters() ? 10 : SIZE_MAX;
    return std::min(plan_.design.protocol.trials, options_.quick ? 3 : most);
  }

  [[nodiscard]] bool runs(const MethodSpec& method, const NamedSettings& graph) const {
    // With fewer kernels to choose from, the baseline would be weaker.
    const bool whole = method.config.method.name == single_kernel ||
                       method.name() == plan_.design.presentation.baseline;
    const std::size_t most = is_cut(*plan_.samples.back().data) ? 3 : SIZE_MAX;
    return (whole || method.place_in_sweep < (options_.quick ? 1 : most)) &&
           (method.graphs.empty() || std::ranges::count(method.graphs, graph.name) > 0);
  }

  [[nodiscard]] NamedSettings graph_for(const MethodSpec& method,
                                        const NamedSettings& graph) const {
    if (plan_.samples.back().source->became_graph) {
      return {graph.name};
    }
    if (!method.graph) {
      return graph;
    }
    return {graph.name, *method.graph, method.config.method.needs.kernels ? "" : method.place};
  }

  void add_input(const DataSpec& data, const NamedSettings& graph, Takes takes) {
    std::set<std::string> names;
    std::set<std::string> picked;
    InputPlan input{plan_.samples.size() - 1, graph.name, {}};
    for (const MethodSpec& method : plan_.design.methods) {
      if (takes_of(method) != takes || !runs(method, graph)) {
        continue;
      }
      if (!method.outside) {
        input.settings = input_settings(data, graph_for(method, graph), method.config.method);
      }
      const bool again = !method.picks.empty() && method.place_in_sweep == 0 &&
                         !picked.insert(method.family).second;
      if (again || !names.insert(method.name()).second) {
        reject(method.place, "two methods are both called ",
               excerpt(again ? method.family : method.name()), "; each needs a name of its own");
      }
      const MethodConfig config = resolve_config(method, plan_.design, data);
      try {
        add_cell(method, config, data, input);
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

  void add_cell(const MethodSpec& method, const MethodConfig& config, const DataSpec& data,
                InputPlan input) {
    const Design& design = plan_.design;
    const Sample& sample = plan_.samples[input.sample];
    const bool per_split =
        config.method.needs.labels || (is_smkl(config.method) && !design.clusters());
    if (!method.outside) {
      input.form = reserve_memory(data, input, method, config, per_split || method.warm_start);
    }
    Cell cell{&method,       share(input),     0, per_split ? std::optional(config) : std::nullopt,
              sample.trials, plan_.jobs.size()};
    const bool follows = method.warm_start && method.place_in_sweep > 0;
    cell.solve = share({cell.input, per_split ? without_labels(config) : config,
                        follows ? std::optional(plan_.cells.back().solve) : std::nullopt});

    if (const std::size_t rows = plan_.amounts.size() * design.learners.size();
        cell.trials > most_rows ||
        (plan_.jobs.size() * design.learners.size()) + (cell.trials * rows) > most_rows) {
      reject("the study would have over ", most_rows, " rows; split it");
    }
    const bool draws = varies_data(plan_.variations[sample.variation]);
    for (const auto& amount : plan_.amounts) {
      for (std::size_t trial = 0; trial < cell.trials; ++trial) {
        plan_.jobs.push_back({plan_.cells.size(), amount, trial, draws ? trial : 0});
      }
    }
    plan_.cells.push_back(std::move(cell));
  }

  std::size_t share(const InputPlan& input) {
    const auto [place, is_new] = input_keys_.try_emplace(
        {input.sample, concat(input.graph, '\n', settings_key(input.settings)), input.form},
        plan_.inputs.size());
    if (is_new) {
      plan_.inputs.push_back(input);
    }
    return place->second;
  }

  std::size_t share(SharedSolve solve) {
    const InputPlan& input = plan_.inputs[solve.input];
    const MethodConfig& config = solve.config;
    SolveKey key{input.sample,
                 input.form,
                 solve.start,
                 config.method.parameters,
                 {settings_key(input.settings), settings_key(config.settings), config.method.name,
                  config.version}};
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
  InputForm reserve_memory(const DataSpec& data, const InputPlan& input, const MethodSpec& spec,
                           const MethodConfig& config, bool keeps_start) {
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

  using SolveKey = std::tuple<std::size_t, InputForm, std::optional<std::size_t>,
                              std::map<std::string, double>, Texts>;

  StudyPlan& plan_;
  const StudyOptions& options_;
  std::map<std::tuple<std::size_t, std::string, InputForm>, std::size_t> input_keys_;
  std::map<SolveKey, std::size_t> solve_keys_;
};

}  // namespace

std::uint32_t StudyPlan::seed_of(std::size_t trial) const {
  return trial_seed(design.protocol.seed, trial);
}

SharedData StudyPlan::draw(const Sample& sample, std::size_t trial) const {
  return draw_data(sample.source, variations[sample.variation], seed_of(trial));
}

std::vector<Trial> StudyPlan::blank_rows(const Job& job) const {
  const Cell& cell = cells[job.cell];
  std::vector<Trial> rows;
  for (const NamedSettings& learner : design.learners_of(*cell.method)) {
    rows.push_back(
        {.dataset = data_of(cell).name,
         .graph = cell.method->graph ? "own" : inputs[cell.input].graph,
         .variant = cell.method->name(),
         .learner = cell.method->outside && design.learners.size() == 1 ? "" : learner.name,
         .labels = job.labels,
         .trial = job.trial,
         .seed = seed_of(job.trial),
         .variation = variations[sample_of(cell).variation]});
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
  plan.variations = grid_of(resolve_variations(design, plan.warnings));
  StudyPlanner planner(plan, options);
  for (const DataSpec& data : design.data) {
    planner.add(data);
  }
  return plan;
}

}  // namespace gramsmith::detail
