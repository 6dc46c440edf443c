#include <boost/algorithm/string/erase.hpp>
#include <boost/core/demangle.hpp>

#include <gramsmith/experiments/data/synthetic.hpp>
#include <gramsmith/experiments/study/ablate.hpp>
#include <gramsmith/experiments/study/ablation.hpp>
#include <gramsmith/experiments/study/engine.hpp>
#include <gramsmith/experiments/study/splits.hpp>
#include <gramsmith/framework/linalg/matrix_checks.hpp>

namespace gramsmith::detail {
namespace {

Checksum checksum_of_matrix(const std::string& name, const arma::mat& matrix) {
  return {name,
          sha256({reinterpret_cast<const char*>(matrix.memptr()), matrix.n_elem * sizeof(double)})};
}

DataSpec data_in_memory(const LabelledData& given, bool wants_kernels) {
  DataSpec data{.name = given.name, .truth = given.truth};
  Input input;
  if (const auto* kernels = std::get_if<KernelList>(&given.input)) {
    input.kernels = *kernels;
    input.points = kernels->points();
    for (std::size_t i = 0; i < kernels->size(); ++i) {
      data.checksums.push_back(checksum_of_matrix(kernels->names()[i], (*kernels)[i]));
    }
  } else {
    input.graph = GraphMatrix(std::get<arma::mat>(given.input));
    require_square(input.graph.dense(), "the graph");
    input.points = input.graph.size();
    data.checksums.push_back(checksum_of_matrix("graph", input.graph.dense()));
  }
  if (wants_kernels != std::holds_alternative<KernelList>(given.input)) {
    reject("the method learns from ",
           wants_kernels ? "kernels, but the data is a graph" : "a graph, but the data is kernels");
  }
  if (given.truth.size() != input.points) {
    reject("there are ", given.truth.size(), " labels for ", input.points, " points");
  }
  data.ready = std::make_shared<Input>(std::move(input));
  return data;
}

/// A part's parameters cannot be read, but they show in what it does: in the first steps of the
/// whole method and of each swap, and in each set's projection of a matrix with entries beyond the
/// input's.
Checksum checksum_of_parts(const Ablation& ablation, const DataSpec& data) {
  const Input& input = *data.ready;
  const std::optional<Labels> known = stratified_split(data.truth, 1.0, 0);
  const std::map<std::string, double> none;
  const Observer go_on = [](const Progress& /*progress*/) { return Control::proceed; };
  const SolveRequest request{{input.graph.dense(), input.kernels, data.classes(), NAN, none},
                             known,
                             {.max_iterations = 3, .observer = go_on},
                             0,
                             nullptr};
  std::string traces = ablation.method;
  const auto trace = [&](const auto& solve) {
    try {
      const Learned learned = solve();
      traces += concat(' ', arma::norm(graph_of(learned, input.graph).dense(), "fro"));
    } catch (const std::exception& error) {
      traces += error.what();
    }
  };
  trace([&] { return ablation.subsets.front().second.solve(request); });
  for (const OwnMethod& swap : ablation.swaps) {
    trace([&] { return swap.solve(request); });
  }
  for (const DroppedSet& set : ablation.subsets.back().second.dropped) {
    const arma::mat noise = normal_matrix(input.points, input.points, 0);
    trace([&] {
      return set.project(
          arma::symmatl(noise % arma::abs(noise) * arma::abs(input.graph.dense()).max()), request);
    });
  }
  return {"the method's parts", sha256(traces)};
}

}  // namespace

std::string type_names(const std::vector<const std::type_info*>& types) {
  std::string names;
  for (const std::type_info* type : types) {
    names += concat(names.empty() ? "" : ", ", boost::core::demangle(type->name()));
  }
  boost::algorithm::erase_all(names, "gramsmith::");
  boost::algorithm::erase_all(names, "(anonymous namespace)::");
  return names;
}

StudyResult run_ablation(const LabelledData& data, const AblationOptions& options,
                         Ablation ablation) {
  if (options.run.data || !options.run.datasets.empty()) {
    reject("`data` and `datasets` are for study files; `ablate` has its data already");
  }
  const OwnMethod& whole = ablation.subsets.front().second;
  const bool labels = whole.labels || std::ranges::any_of(ablation.swaps, &OwnMethod::labels);
  Design design = ablation_design(data_in_memory(data, whole.kernels), ablation.method,
                                  options.protocol, labels);
  const SetNames names(ablation.set_names);
  const auto spec_of = [&](const OwnMethod& method) {
    MethodSpec spec{method.name, {.own = std::make_shared<OwnMethod>(method)}};
    spec.recipe.settings.normalize = Normalization::none;
    spec.recipe.settings.tolerance = options.tolerance;
    spec.recipe.settings.max_iterations = options.max_iterations;
    return spec;
  };
  std::vector<SetMask> subsets;
  for (auto& [subset, method] : ablation.subsets) {
    method.name = names.of(subsets.emplace_back(subset));
    // An objective alone may have no minimum, or one that is not the input.
    if (subset == 0 && !method.kernels) {
      method.solve = [](const SolveRequest& /*request*/) { return Learned{}; };
    }
  }
  for (auto& [subset, method] : ablation.subsets) {
    const auto base = std::ranges::find(subsets, subset & ~ablation.label_bit);
    if (base != subsets.end() && *base != subset &&
        !ablation.subsets[base - subsets.begin()].second.labels) {
      method.without_labels =
          std::make_shared<OwnMethod>(ablation.subsets[base - subsets.begin()].second);
    }
    design.methods.push_back(spec_of(method));
  }
  design.presentation.contrasts = names.contrasts(subsets);
  for (const OwnMethod& swap : ablation.swaps) {
    add_rival(design, spec_of(swap), whole.name);
  }
  if (options.run.out) {
    design.data.front().checksums.push_back(checksum_of_parts(ablation, design.data.front()));
  }
  return run_design(design, options.run);
}

}  // namespace gramsmith::detail
