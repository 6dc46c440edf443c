#include <cmath>
#include <map>
#include <set>

#include <gramsmith/experiments/frontend/settings_json.hpp>
#include <gramsmith/experiments/study/method_table.hpp>
#include <gramsmith/experiments/study/plan.hpp>
#include <gramsmith/experiments/study/recipes.hpp>
#include <gramsmith/experiments/study/splits.hpp>
#include <gramsmith/experiments/study_files/manifest.hpp>
#include <gramsmith/framework/base/memory.hpp>

namespace gramsmith::detail {
namespace {

constexpr std::size_t most_rows = 1'000'000;
constexpr arma::uword most_points_in_picture = 300;

/// The learners' copies of a graph and their factors, and the input before it was normalised.
constexpr double learner_matrices = 4.0;

class Planner {
 public:
  Planner(const Design& design, const StudyOptions& options) : plan_{design}, options_(options) {
    if (design.clusters()) {
      plan_.amounts.emplace_back();
    } else {
      plan_.amounts.assign(design.protocol.labels.begin(), design.protocol.labels.end());
    }
  }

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

  StudyPlan finish() && { return std::move(plan_); }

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
    const bool whole = (method.recipe.own && method.recipe.own->name == single_kernel) ||
                       method.name() == plan_.design.presentation.baseline;
    const std::size_t most = is_cut(data) ? 3 : SIZE_MAX;
    return needs_of(method.recipe).kernels == kernels &&
           (whole || method.place_in_sweep < (options_.quick ? 1 : most)) &&
           (method.graphs.empty() || std::ranges::count(method.graphs, graph.name) > 0);
  }

  void add_input(const DataSpec& data, const NamedSettings& graph, bool kernels) {
    std::set<std::string> names;
    std::set<std::string> picked;
    for (const MethodSpec& method : plan_.design.methods) {
      if (!runs(method, data, graph, kernels)) {
        continue;
      }
      if (names.empty()) {
        plan_.inputs.push_back({&data, graph.name, input_settings(data, graph, kernels), kernels});
      }
      const bool again =
          method.pick_best && method.place_in_sweep == 0 && !picked.insert(method.family).second;
      if (again || !names.insert(method.name()).second) {
        reject(method.place, "two methods are both called ",
               excerpt(again ? method.family : method.name()), "; each needs a name of its own");
      }
      try {
        add_cell(method, data);
      } catch (const InputError& error) {
        reject(method.place, method.recipe.settings.spell(error));
      }
    }
  }

  [[nodiscard]] Settings input_settings(const DataSpec& data, const NamedSettings& graph,
                                        bool kernels) const {
    Settings settings = data.settings;
    try {
      if (!data.ready) {
        resolve_input(data.views, settings, kernels);
        // A study file may mix data that needs a graph with data that is one.
        if (settings.affinity || graph.place.empty()) {
          settings = with_reading_of(data.settings, graph.settings);
          resolve_input(data.views, settings, kernels);
        }
      }
    } catch (const InputError& error) {
      reject(graph.place, data.name, ": ", graph.settings.spell(error));
    }
    settings.command = plan_.design.clusters() ? Command::cluster : Command::classify;
    return settings;
  }

  void add_cell(const MethodSpec& method, const DataSpec& data) {
    const Design& design = plan_.design;
    const Recipe recipe = resolve_recipe(method, design, data);
    Cell cell{&method,      plan_.inputs.size() - 1, 0,
              std::nullopt, trials_for(data),        plan_.jobs.size()};
    if (uses_labels(recipe, design)) {
      cell.per_split = recipe;
    }
    const bool follows = method.warm_start && method.place_in_sweep > 0;
    cell.forging = share({cell.input, cell.per_split ? without_labels(recipe) : recipe,
                          follows ? std::optional(plan_.cells.back().forging) : std::nullopt});
    reserve_memory(cell, recipe);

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

  std::size_t share(Forging forging) {
    const InputPlan& input = plan_.inputs[forging.input];
    const std::string key =
        concat(as_text({input.data->name, input.kernels, options_of(input.settings)}),
               forging.start.value_or(SIZE_MAX), as_text(describe_recipe(forging.recipe)));
    const auto [place, is_new] = forging_keys_.try_emplace(key, plan_.forgings.size());
    if (is_new) {
      plan_.forgings.push_back(std::move(forging));
    }
    return place->second;
  }

  void reserve_memory(const Cell& cell, const Recipe& recipe) {
    const InputPlan& input = plan_.inputs[cell.input];
    const double kept = cell.per_split || cell.method->warm_start ? 3.0 : 0.0;
    const double matrices = recipe_matrices(recipe) + kept + learner_matrices +
                            input_matrices(input.data->views, input.settings, input.kernels);
    require_memory(input.data->points(), matrices);
    plan_.bytes_per_thread = std::max(
        plan_.bytes_per_thread, matrices * sizeof(double) * std::pow(input.data->points(), 2));
  }

  StudyPlan plan_;
  const StudyOptions& options_;
  std::map<std::string, std::size_t> forging_keys_;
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
  Planner planner(design, options);
  for (const DataSpec& data : design.data) {
    planner.add(data);
  }
  return std::move(planner).finish();
}

}  // namespace gramsmith::detail
