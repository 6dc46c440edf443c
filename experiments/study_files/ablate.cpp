#include <boost/algorithm/string/erase.hpp>
#include <boost/core/demangle.hpp>

#include <gramsmith/experiments/ablation/ablation.hpp>
#include <gramsmith/experiments/data/checksum.hpp>
#include <gramsmith/experiments/data/synthetic.hpp>
#include <gramsmith/experiments/study/ablate.hpp>
#include <gramsmith/experiments/study_files/run_study.hpp>
#include <gramsmith/experiments/trials/splits.hpp>
#include <gramsmith/framework/graphs/direction.hpp>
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
  } else if (const auto* views = std::get_if<Views>(&given.input)) {
    input.view_matrices = *views;
    input.graph = symmetric_part_of(GraphMatrix(views->mean()));
    input.points = views->points();
    for (std::size_t i = 0; i < views->size(); ++i) {
      data.checksums.push_back(checksum_of_matrix(concat("view ", i + 1), views->dense(i)));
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
  const MethodInput seen = input.seen_with(known);
  Settings settings;
  settings.clusters = data.classes();
  settings.solver.max_iterations = 3;
  std::ostringstream unseen;
  const Console console{unseen, unseen};
  std::string traces = ablation.method;
  const auto trace = [&](const auto& solve) {
    try {
      const Learned learned = solve();
      traces += concat(' ', arma::norm(graph_of(learned, input.graph).to_dense().dense(), "fro"));
    } catch (const std::exception& error) {
      traces += error.what();
    }
  };
  const auto trace_method = [&](const MethodConfig& config) {
    const Observer go_on = [](const Progress& /*progress*/) { return Control::proceed; };
    trace([&] { return config.method.run(seen, settings, go_on, console); });
  };
  trace_method(ablation.with_sets(nth_subset(0, ablation.sets.size(), false)));
  for (const MethodSpec& swap : ablation.variants) {
    trace_method(swap.config);
  }
  for (const AblatedPart& set : ablation.dropped_from(0)) {
    const arma::mat noise = normal_matrix(input.points, input.points, 0);
    const arma::mat probe =
        arma::symmatl(noise % arma::abs(noise) * arma::abs(input.graph.dense()).max());
    trace([&] { return solver_of({set.part}, {seen, settings, console}).solve(probe); });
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
                         CompiledVariants variants) {
  if (options.run.data || !options.run.datasets.empty()) {
    reject("`data` and `datasets` are for study files; `ablate` has its data already");
  }
  Ablation ablation{variants.method, variants.sets, variants.leave_one_out};
  ablation.has_input_graph = variants.has_input_graph;
  for (auto& [subset, method] : variants.subsets) {
    method.name = ablation.name_of(subset);
    method.edges = options.edges;
  }
  SetMask label_sets = 0;
  for (std::size_t set = 0; set < ablation.sets.size(); ++set) {
    label_sets |= ablation.sets[set].part.needs.labels ? 1U << set : 0U;
  }
  Settings settings;
  settings.normalize = Normalization::none;
  settings.tolerance = options.tolerance;
  settings.max_iterations = options.max_iterations;
  ablation.with_sets = [&](SetMask subset) {
    MethodConfig config{settings, variants.subsets.at(subset)};
    // With no set left, the splits of a graph's method start from the input.
    if (const auto base = variants.subsets.find(subset & ~label_sets);
        base != variants.subsets.end() && (base->first != 0 || base->second.needs.kernels) &&
        !base->second.needs.labels) {
      config.without_labels = base->second;
    }
    return config;
  };
  const Needs& whole = variants.subsets.rbegin()->second.needs;
  bool labels = whole.labels;
  for (Method& swap : variants.swaps) {
    swap.edges = options.edges;
    ablation.variants.push_back({swap.name, {settings, swap}});
    labels |= swap.needs.labels;
  }
  Design design =
      design_of(ablation, {data_in_memory(data, whole.kernels)}, options.protocol, labels);
  if (options.run.out) {
    design.data.front().checksums.push_back(checksum_of_parts(ablation, design.data.front()));
  }
  return run_design(std::move(design), options.run);
}

}  // namespace gramsmith::detail
