#include <gramsmith/experiments/study/ablation.hpp>

namespace gramsmith::detail {

SetNames::SetNames(Texts names) : names_(names) {
  for (auto name = names.begin(); name != names.end(); ++name) {
    if (const auto before = std::count(names.begin(), name, *name); before > 0) {
      names_[name - names.begin()] = concat(*name, ' ', before + 1);
    }
  }
}

std::string SetNames::of(SetMask subset) const {
  std::string text;
  for (std::size_t set = 0; set < names_.size(); ++set) {
    if (((subset >> set) & 1U) != 0) {
      text += concat(text.empty() ? "" : " + ", names_[set]);
    }
  }
  return text.empty() ? "none" : text;
}

std::vector<Contrast> SetNames::contrasts(const std::vector<SetMask>& subsets) const {
  std::vector<Contrast> contrasts;
  if (names_.size() > 1) {
    contrasts.push_back({"all sets", {{of(all()), of(0)}}});
  }
  for (std::size_t set = 0; set < names_.size(); ++set) {
    const SetMask bit = 1U << set;
    contrasts.push_back({names_[set] + ", added last", {{of(all()), of(all() & ~bit)}}});
    if (names_.size() > 1 && subsets.size() == subset_count(names_.size(), false)) {
      Contrast& overall = contrasts.emplace_back(Contrast{names_[set] + ", over all subsets"});
      for (const SetMask subset : subsets) {
        if ((subset & bit) != 0) {
          overall.pairs.emplace_back(of(subset), of(subset & ~bit));
        }
      }
    }
  }
  return contrasts;
}

Design ablation_design(DataSpec data, const std::string& method, const Protocol& protocol,
                       bool uses_labels) {
  Design design{{.title = concat("Ablation of ", method, " on ", data.name),
                 .notes = {"A set's effect is the accuracy with it less that without it. \"Added "
                           "last\" compares the whole method with "
                           "all but that set. \"Over all subsets\" is the mean over every subset "
                           "of the other sets."},
                 .curves = true},
                protocol};
  design.data.push_back(std::move(data));
  design.graphs.push_back({"input"});
  design.learners = learners_named(
      protocol.learners.empty() ? Texts{uses_labels ? "adaptive" : "ncut"} : protocol.learners);
  return design;
}

void add_rival(Design& design, MethodSpec method, const std::string& whole) {
  design.presentation.contrasts.push_back(
      {method.name() + ", less the whole method", {{method.name(), whole}}});
  design.methods.push_back(std::move(method));
}

}  // namespace gramsmith::detail
