#include <boost/algorithm/string/join.hpp>

#include <gramsmith/experiments/cli/commands.hpp>
#include <gramsmith/experiments/files/binary/variables.hpp>
#include <gramsmith/experiments/frontend/constraints.hpp>
#include <gramsmith/experiments/frontend/objective_text.hpp>
#include <gramsmith/experiments/methods/named_methods.hpp>
#include <gramsmith/experiments/study/ablation.hpp>
#include <gramsmith/experiments/study/method_table.hpp>
#include <gramsmith/experiments/study_files/study_data.hpp>

namespace gramsmith::detail {
namespace {

constexpr std::size_t most_sets_to_leave_out = 30;

/// The whole method as --constraints. The sets that its name implies come first in `outline`.
/// A formula keeps its name, which stands for its input and the defaults of its weights too.
Settings as_constraints(Settings settings, const Problem& outline) {
  if (settings.has_named_method() && formula_named(settings.method) == nullptr) {
    settings.objective = outline.objective.name();
    Texts sets(outline.sets.size() + (outline.directed ? 1 : 0) - settings.constraints.size());
    std::ranges::transform(std::span(outline.sets).first(sets.size()), sets.begin(), &AnySet::name);
    settings.constraints.insert(settings.constraints.begin(), sets.begin(), sets.end());
    settings.method.clear();
  }
  return settings;
}

MethodConfig config_of(const Settings& settings) {
  return catalogue_config(settings, listed_parts(settings));
}

/// A term or a set of the whole method.
struct MethodPiece {
  AblatedPart ablated;
  /// Otherwise it comes with the method's name.
  bool is_listed;
};

/// The terms, if there are several, and then the sets.
std::vector<MethodPiece> pieces_of(const MethodConfig& whole) {
  const Settings& settings = whole.settings;
  std::vector<MethodPiece> pieces;
  if (const Formula* formula = formula_named(settings.method)) {
    for (const ChosenPart& part : parts_of_formula(*formula, whole.listed)) {
      pieces.push_back({{name_of(part), part, is_term(part)}, false});
    }
  }
  std::size_t place = settings.constraints.size();
  if (settings.objective) {
    for (const Summand& summand : parse_sum(*settings.objective)) {
      pieces.push_back({{summand.text, whole.listed[place++], true}, true});
    }
  }
  for (std::size_t set = 0; set < settings.constraints.size(); ++set) {
    pieces.push_back({{settings.constraints[set], whole.listed[set]}, true});
  }
  const auto holds_term = [](const MethodPiece& piece) { return piece.ablated.is_term; };
  if (std::ranges::count_if(pieces, holds_term) == 1) {
    std::erase_if(pieces, holds_term);
  }
  return pieces;
}

Settings with_pieces(Settings settings, const std::vector<MethodPiece>& pieces, SetMask subset) {
  settings.constraints.clear();
  Texts terms;
  for (std::size_t place = 0; place < pieces.size(); ++place) {
    const auto& [ablated, is_listed] = pieces[place];
    if (!has_set(subset, place)) {
      settings.left_out.push_back(name_of(ablated.part));
    } else if (is_listed) {
      (ablated.is_term ? terms : settings.constraints).push_back(ablated.text);
    }
  }
  if (!terms.empty()) {
    settings.objective = boost::algorithm::join(terms, " + ");
  }
  return settings;
}

void add_parts_of(const Settings& whole, const Texts& radii, Ablation& ablation) {
  const MethodConfig config = config_of(whole);
  const std::vector<MethodPiece> pieces = pieces_of(config);
  if (pieces.empty()) {
    reject("--objective has one term and there is no set, so there is nothing to leave out");
  }
  if (pieces.size() > (ablation.leave_one_out ? most_sets_to_leave_out : most_sets_for_subsets)) {
    reject(pieces.size(), pieces.front().ablated.is_term ? " terms and" : "",
           " sets are too many: all subsets take ", most_sets_for_subsets, ", and --leave-one-out ",
           most_sets_to_leave_out);
  }
  std::ranges::transform(pieces, std::back_inserter(ablation.sets), &MethodPiece::ablated);
  ablation.with_sets = [whole, pieces](SetMask subset) {
    return config_of(with_pieces(whole, pieces, subset));
  };
  if (const Formula* formula = formula_named(whole.method)) {
    for (const ChosenBlock& block : formula->blocks) {
      Settings without = whole;
      without.left_out.emplace_back(block.name);
      if (block.is_optional) {
        ablation.variants.push_back({concat("without ", block.name), config_of(without)});
      }
    }
  }
  for (std::size_t index = 0; index < radii.size(); ++index) {
    MethodSpec step{.family = concat("radius ", radii[index]),
                    .config = config,
                    .place_in_sweep = index,
                    .warm_start = true};
    step.config.settings.trace_fraction.reset();
    set_radius(step, radii[index]);
    ablation.variants.push_back(std::move(step));
  }
}

/// SMKL's parts are its blocks: the exact steps, the self-weighting, the indicator, and the graph.
std::vector<MethodSpec> block_variants(const Settings& whole) {
  std::vector<MethodSpec> variants{{whole.method, config_of(whole)}};
  for (const std::string other : {"smkl", "smkl-clipped", "smkl-equal-weights"}) {
    if (other != whole.method && (other != "smkl-clipped" || whole.constraints.empty())) {
      Settings settings = whole;
      settings.method = other;
      variants.push_back({other, config_of(settings)});
    }
  }
  Settings no_indicator = whole;
  no_indicator.alpha = 0.0;
  no_indicator.adapt_alpha = false;
  variants.push_back({"alpha 0", config_of(no_indicator)});
  const Method baseline = mean_kernel_method();
  variants.push_back({baseline.name, {.method = baseline}});
  return variants;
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
  DataSpec data = read_data(name, given);
  Ablation ablation{.method = given.constraints.empty() ? given.objective.value_or(given.method)
                                                        : "the constraints",
                    .leave_one_out = settings.leave_one_out};
  if (outline) {
    add_parts_of(as_constraints(given, *outline), settings.radii, ablation);
  } else {
    ablation.variants = block_variants(given);
  }
  Design design = design_of(ablation, std::move(data), settings.protocol, needs.labels || splits);
  if (splits && design.clusters()) {
    reject("--labelled needs a learner that classifies, such as gfhf");
  }
  design.graphs.front().settings = given;
  if (given.keep_strays && !design.clusters()) {
    reject("--keep-strays is for the learner ncut");
  }
  design.learners.front().settings.keep_strays = given.keep_strays;
  design.learners.front().settings.refine = given.refine;
  return design;
}

}  // namespace gramsmith::detail
