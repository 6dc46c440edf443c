#include <gramsmith/experiments/ablation/ablation.hpp>

namespace gramsmith::detail {
namespace {

bool has_terms(const Ablation& ablation) {
  return std::ranges::any_of(ablation.sets, &AblatedPart::is_term);
}

/// Each part's effect, from the subsets that are run.
std::vector<Contrast> contrasts_of(const Ablation& ablation, const std::vector<SetMask>& subsets) {
  const std::size_t sets = ablation.sets.size();
  const SetMask all = subsets.front();
  const auto difference = [&](SetMask subset, SetMask left_out) {
    return std::pair(ablation.name_of(subset), ablation.name_of(subset & ~left_out));
  };
  std::vector<Contrast> contrasts;
  if (sets > 1 && ablation.runs(0)) {
    contrasts.push_back(
        {has_terms(ablation) ? "all terms and sets" : "all sets", {difference(all, all)}});
  }
  for (SetMask bit = 1; bit <= all; bit <<= 1U) {
    if (ablation.runs(all & ~bit)) {
      contrasts.push_back({ablation.name_of(bit) + ", added last", {difference(all, bit)}});
    }
    if (sets > 1 && subset_count(sets, ablation.leave_one_out) == subset_count(sets, false)) {
      contrasts.push_back({ablation.name_of(bit) + ", over all subsets"});
      for (const SetMask subset : subsets) {
        // One term alone is not the input with something added.
        const bool comparable = subset != bit || !has_terms(ablation);
        if ((subset & bit) != 0 && comparable && ablation.runs(subset & ~bit)) {
          contrasts.back().pairs.push_back(difference(subset, bit));
        }
      }
    }
  }
  return contrasts;
}

void add_subsets(const Ablation& ablation, Design& design) {
  const std::size_t sets = ablation.sets.size();
  const MethodConfig whole = ablation.with_sets(nth_subset(0, sets, false));
  std::vector<SetMask> subsets;
  for (std::size_t index = 0; index < subset_count(sets, ablation.leave_one_out); ++index) {
    const SetMask subset = nth_subset(index, sets, ablation.leave_one_out);
    if (!ablation.runs(subset)) {
      continue;
    }
    subsets.push_back(subset);
    // An objective alone may have no minimum, or one that is not the input.
    MethodConfig config = subset == 0 && !whole.method.needs.kernels ? input_as_it_is(whole)
                                                                     : ablation.with_sets(subset);
    // The sets of a method that takes no graph are not meant for the input's.
    if (config.method.takes == whole.method.takes) {
      config.dropped = ablation.dropped_from(subset);
    }
    design.methods.push_back({ablation.name_of(subset), std::move(config)});
  }
  design.presentation.contrasts = contrasts_of(ablation, subsets);
  design.presentation.notes = {
      "A set's effect is the accuracy with it less that without it. \"Added last\" compares the "
      "whole method with all but that set. \"Over all subsets\" is the mean over every subset of "
      "the other sets."};
  if (has_terms(ablation)) {
    design.presentation.notes.emplace_back(
        "The terms of the objective are left out like sets. A subset without any term is not run.");
  }
}

}  // namespace

bool Ablation::runs(SetMask subset) const {
  if (subset == 0) {
    return has_input_graph;
  }
  const auto terms = static_cast<SetMask>(std::ranges::count_if(sets, &AblatedPart::is_term));
  return terms == 0 || (subset & ((1U << terms) - 1)) != 0;
}

std::string Ablation::name_of(SetMask subset) const {
  std::string name;
  std::map<std::string, int> seen;
  for (std::size_t set = 0; set < sets.size(); ++set) {
    // A name that comes again gets a number.
    if (const int count = ++seen[sets[set].text]; has_set(subset, set)) {
      name +=
          concat(name.empty() ? "" : " + ", sets[set].text, count > 1 ? concat(' ', count) : "");
    }
  }
  return name.empty() ? "none" : name;
}

std::vector<AblatedPart> Ablation::dropped_from(SetMask subset) const {
  std::vector<AblatedPart> dropped;
  for (std::size_t set = 0; set < sets.size(); ++set) {
    if (!has_set(subset, set) && sets[set].part.add && !sets[set].part.needs.labels) {
      dropped.push_back(sets[set]);
    }
  }
  return dropped;
}

Design design_of(const Ablation& ablation, std::deque<DataSpec> data, const Protocol& protocol,
                 bool uses_labels) {
  Design design{
      .presentation = {.title = concat("Ablation of ", ablation.method,
                                       data.size() == 1 ? " on " + data.front().name : ""),
                       .curves = true},
      .protocol = protocol,
      .dense = true,
      .data = std::move(data),
      .subsamples = true};
  design.graphs.push_back({"input"});
  design.learners = learners_named(
      protocol.learners.empty() ? Texts{uses_labels ? "adaptive" : "ncut"} : protocol.learners);
  if (ablation.with_sets) {
    add_subsets(ablation, design);
  }
  for (const MethodSpec& variant : ablation.variants) {
    if (!design.methods.empty()) {
      design.presentation.contrasts.push_back({variant.name() + ", less the whole method",
                                               {{variant.name(), design.methods.front().name()}}});
    }
    design.methods.push_back(variant);
  }
  return design;
}

}  // namespace gramsmith::detail
