#include <boost/algorithm/string/join.hpp>

#include <gramsmith/experiments/ablation/listed_method.hpp>
#include <gramsmith/experiments/methods/named_methods.hpp>
#include <gramsmith/experiments/study/method_table.hpp>

namespace gramsmith::detail {
namespace {

constexpr std::size_t most_sets_to_leave_out = 30;

/// The whole method as listed parts. The sets that its name implies come first in its outline.
/// A formula keeps its name, which stands for its input and the defaults of its weights too.
MethodConfig as_listed(MethodConfig config, const Problem& outline, Texts& terms) {
  Settings& settings = config.settings;
  if (settings.has_named_method() && formula_named(settings.method) == nullptr) {
    Texts sets(outline.sets.size() + (outline.directed ? 1 : 0) - settings.constraints.size());
    std::ranges::transform(std::span(outline.sets).first(sets.size()), sets.begin(), &AnySet::name);
    std::ranges::transform(sets, std::inserter(config.listed, config.listed.begin()), default_part);
    settings.constraints.insert(settings.constraints.begin(), sets.begin(), sets.end());
    settings.objective = terms.emplace_back(outline.objective.name());
    config.listed.push_back(default_part(terms.back()));
    settings.method.clear();
  }
  return config;
}

/// A term or a set of the whole method.
struct MethodPiece {
  AblatedPart ablated;
  /// Otherwise it comes with the method's name.
  bool is_listed;
};

/// The terms, if there are several, and then the sets.
std::vector<MethodPiece> pieces_of(const MethodConfig& whole, const Texts& terms) {
  const Settings& settings = whole.settings;
  std::vector<MethodPiece> pieces;
  if (const Formula* formula = formula_named(settings.method)) {
    for (const ChosenPart& part : parts_of_formula(*formula, whole.listed)) {
      pieces.push_back({{name_of(part), part, is_term(part)}, false});
    }
  }
  std::size_t place = settings.constraints.size();
  for (const std::string& term : terms) {
    pieces.push_back({{term, whole.listed.at(place++), true}, true});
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

/// The same parts under other settings. `change` tells it from the whole method.
MethodConfig changed_config(const MethodConfig& whole, Settings settings,
                            std::vector<ChosenPart> listed, SetMask change = 0) {
  MethodConfig config = catalogue_config(std::move(settings), std::move(listed));
  config.version = whole.version.empty() ? "" : concat(whole.version, ' ', change);
  return config;
}

MethodConfig with_pieces(const MethodConfig& whole, const std::vector<MethodPiece>& pieces,
                         SetMask subset) {
  Settings settings = whole.settings;
  settings.constraints.clear();
  Texts terms;
  std::vector<ChosenPart> sets;
  std::vector<ChosenPart> objective;
  for (std::size_t place = 0; place < pieces.size(); ++place) {
    const auto& [ablated, is_listed] = pieces[place];
    if (!has_set(subset, place)) {
      settings.left_out.push_back(name_of(ablated.part));
    } else if (is_listed) {
      (ablated.is_term ? terms : settings.constraints).push_back(ablated.text);
      (ablated.is_term ? objective : sets).push_back(ablated.part);
    }
  }
  if (terms.empty()) {
    objective.assign(whole.listed.begin() + std::ssize(whole.settings.constraints),
                     whole.listed.end());
  } else {
    settings.objective = boost::algorithm::join(terms, " + ");
  }
  std::ranges::move(objective, std::back_inserter(sets));
  return changed_config(whole, std::move(settings), std::move(sets), subset);
}

void add_parts_of(const MethodConfig& whole, const Texts& terms, const Texts& radii,
                  Ablation& ablation) {
  const std::vector<MethodPiece> pieces = pieces_of(whole, terms);
  if (pieces.empty()) {
    reject(OptionName{"objective"},
           " has one term and there is no set, so there is nothing to leave out");
  }
  if (pieces.size() > (ablation.leave_one_out ? most_sets_to_leave_out : most_sets_for_subsets)) {
    reject(pieces.size(), pieces.front().ablated.is_term ? " terms and" : "",
           " sets are too many: all subsets take ", most_sets_for_subsets, ", and ",
           OptionName{"leave-one-out"}, ' ', most_sets_to_leave_out);
  }
  std::ranges::transform(pieces, std::back_inserter(ablation.sets), &MethodPiece::ablated);
  ablation.with_sets = std::bind_front(with_pieces, whole, pieces);
  if (const Formula* formula = formula_named(whole.settings.method)) {
    for (const ChosenBlock& block : formula->blocks) {
      Settings without = whole.settings;
      without.left_out.emplace_back(block.name);
      if (block.is_optional) {
        ablation.variants.push_back(
            {concat("without ", block.name), changed_config(whole, without, whole.listed)});
      }
    }
  }
  for (std::size_t index = 0; index < radii.size(); ++index) {
    MethodSpec step{.family = concat("radius ", radii[index]),
                    .config = changed_config(whole, whole.settings, whole.listed),
                    .place_in_sweep = index,
                    .warm_start = true,
                    .swept = {{"radius", radii[index]}}};
    step.config.settings.trace_fraction.reset();
    set_radius(step, radii[index]);
    ablation.variants.push_back(std::move(step));
  }
}

/// SMKL's parts are its blocks: the exact steps, the self-weighting, the indicator, and the graph.
std::vector<MethodSpec> block_variants(const MethodConfig& whole) {
  const std::string& own = whole.settings.method;
  std::vector<MethodSpec> variants{{own, whole}};
  for (const std::string other : {"smkl", "smkl-clipped", "smkl-equal-weights"}) {
    if (other != own && (other != "smkl-clipped" || whole.listed.empty())) {
      Settings settings = whole.settings;
      settings.method = other;
      variants.push_back({other, changed_config(whole, settings, whole.listed)});
    }
  }
  Settings no_indicator = whole.settings;
  no_indicator.alpha = 0.0;
  no_indicator.adapt_alpha = false;
  variants.push_back({"alpha 0", changed_config(whole, no_indicator, whole.listed)});
  const Method baseline = mean_kernel_method();
  variants.push_back({baseline.name, {.method = baseline}});
  return variants;
}

}  // namespace

Ablation ablation_of(const MethodConfig& whole, const Texts& terms, bool leave_one_out,
                     const Texts& radii) {
  const Settings& given = whole.settings;
  const Needs& needs = whole.method.needs;
  const std::optional<Problem>& outline = whole.method.outline;
  const OptionName method{"method", given.method};
  if (!outline && !needs.kernels) {
    reject(method, " has nothing to leave out");
  }
  if (!radii.empty() && !needs.radius) {
    reject(given.method_option(), " has no radius for ", OptionName{"sweep-radius"}, " to set",
           given.constraints.empty() ? "" : "; it needs a trace-norm without a number");
  }
  if (needs.kernels && leave_one_out) {
    reject(OptionName{"leave-one-out"}, " does not apply to ", method,
           ", whose blocks are compared");
  }
  if (needs.kernels && given.shapes_graph()) {
    reject(shaping_options(), " do not apply to ", method);
  }
  Ablation ablation{.method = given.constraints.empty() ? given.objective.value_or(given.method)
                                                        : "the constraints",
                    .leave_one_out = leave_one_out};
  if (outline) {
    Texts all_terms = terms;
    const MethodConfig listed = as_listed(whole, *outline, all_terms);
    add_parts_of(listed, all_terms, radii, ablation);
  } else {
    ablation.variants = block_variants(whole);
  }
  return ablation;
}

}  // namespace gramsmith::detail
