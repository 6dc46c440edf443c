#include <gramsmith/experiments/cli/ablate.hpp>
#include <gramsmith/experiments/files/binary/variables.hpp>
#include <gramsmith/experiments/frontend/constraints.hpp>
#include <gramsmith/experiments/frontend/term.hpp>
#include <gramsmith/experiments/study/ablation.hpp>
#include <gramsmith/experiments/study/method_table.hpp>
#include <gramsmith/projections/label_zero.hpp>

namespace gramsmith::detail {
namespace {

constexpr std::size_t most_sets_to_leave_out = 30;

/// The whole method as --constraints. The sets that its name implies come first in `outline`.
Settings as_constraints(Settings settings, const Problem& outline) {
  if (settings.has_named_method()) {
    settings.objective = outline.objective.name;
    Texts sets(outline.sets.size() - settings.constraints.size());
    std::ranges::transform(std::span(outline.sets).first(sets.size()), sets.begin(), &AnySet::name);
    settings.constraints.insert(settings.constraints.begin(), sets.begin(), sets.end());
    settings.method.clear();
  }
  return settings;
}

Recipe subset_recipe(const Settings& whole, SetMask subset) {
  Recipe recipe{whole};
  recipe.settings.constraints.clear();
  for (std::size_t set = 0; set < whole.constraints.size(); ++set) {
    const std::string& text = whole.constraints[set];
    const Term term = Term::parse(text);
    if (((subset >> set) & 1U) != 0) {
      recipe.settings.constraints.push_back(text);
    } else if (term.name != LabelZero::name) {
      recipe.dropped.push_back(term.value ? text : term.name);
    }
  }
  if (subset == 0) {
    recipe.settings.method = "none";
    recipe.settings.objective.reset();
  }
  return recipe;
}

void add_subsets_of(const Settings& whole, const AblateSettings& settings, Design& design) {
  const std::size_t sets = whole.constraints.size();
  if (const std::size_t most =
          settings.leave_one_out ? most_sets_to_leave_out : most_sets_for_subsets;
      sets > most) {
    reject(sets, " sets are too many: all subsets take ", most_sets_for_subsets,
           ", and --leave-one-out ", most_sets_to_leave_out);
  }
  const SetNames names(whole.constraints);
  std::vector<SetMask> subsets;
  for (std::size_t index = 0; index < subset_count(sets, settings.leave_one_out); ++index) {
    const SetMask subset = subsets.emplace_back(nth_subset(index, sets, settings.leave_one_out));
    design.methods.push_back({names.of(subset), subset_recipe(whole, subset)});
  }
  design.presentation.contrasts = names.contrasts(subsets);

  for (std::size_t index = 0; index < settings.radii.size(); ++index) {
    MethodSpec step{.family = concat("radius ", settings.radii[index]),
                    .recipe = {whole},
                    .place_in_sweep = index,
                    .warm_start = true};
    step.recipe.settings.trace_fraction.reset();
    set_radius(step, settings.radii[index]);
    add_rival(design, step, names.of(names.all()));
  }
}

/// SMKL's parts are its blocks: the exact steps, the self-weighting, the indicator, and the graph.
void add_blocks_of(const Settings& whole, Design& design) {
  design.presentation.notes.clear();
  design.methods.push_back({whole.method, {whole}});
  for (const std::string other : {"smkl", "smkl-clipped", "smkl-equal-weights"}) {
    if (other != whole.method && (other != "smkl-clipped" || whole.constraints.empty())) {
      MethodSpec rival{other, {whole}};
      rival.recipe.settings.method = other;
      add_rival(design, rival, whole.method);
    }
  }
  MethodSpec no_indicator{"alpha 0", {whole}};
  no_indicator.recipe.settings.alpha = 0.0;
  no_indicator.recipe.settings.adapt_alpha = false;
  add_rival(design, no_indicator, whole.method);
  add_rival(design,
            {std::string(mean_kernel), {.own = MethodTable().find(std::string(mean_kernel))}},
            whole.method);
}

}  // namespace

Design design_ablation(AblateSettings settings) {
  choose_default_method(settings.pipeline);
  const Settings& given = settings.pipeline;
  const Method whole = method_of(given);
  const Needs& needs = whole.needs;
  const std::optional<Problem>& outline = whole.outline;
  if (!outline && !needs.kernels) {
    reject("--method ", given.method, " has nothing to leave out");
  }
  if (!settings.radii.empty() && !needs.radius) {
    reject(given.method_option(), " has no radius for --sweep-radius to set",
           given.constraints.empty() ? "" : "; it needs a trace-norm without a number");
  }
  if (needs.kernels && settings.leave_one_out) {
    reject("--leave-one-out does not apply to --method ", given.method,
           ", whose blocks are compared");
  }
  if (needs.kernels && given.shapes_graph()) {
    reject(shaping_options(), " do not apply to --method ", given.method);
  }
  const bool splits = !settings.protocol.labels.empty();
  if (!splits) {
    settings.protocol.labels = Protocol{}.labels;
  }
  check_protocol(settings.protocol);

  const std::string name = Source::parse(given.inputs.front()).file.stem().string();
  Design design = ablation_design(read_data(name, given),
                                  given.constraints.empty() ? given.method : "the constraints",
                                  settings.protocol, needs.labels || splits);
  if (splits && design.clusters()) {
    reject("--labelled needs a learner that classifies, such as gfhf");
  }
  design.graphs.front().settings = given;
  if (given.keep_strays && !design.clusters()) {
    reject("--keep-strays is for the learner ncut");
  }
  design.learners.front().settings.keep_strays = given.keep_strays;
  if (outline) {
    add_subsets_of(as_constraints(given, *outline), settings, design);
  } else {
    add_blocks_of(given, design);
  }
  return design;
}

}  // namespace gramsmith::detail
