#include <gramsmith/experiments/methods/named_methods.hpp>
#include <gramsmith/experiments/study/method_config.hpp>

namespace gramsmith::detail {

MethodConfig catalogue_config(Settings settings, std::vector<ChosenPart> listed) {
  Method method = chosen_method(settings, listed);
  return {std::move(settings), std::move(method), std::move(listed)};
}

MethodConfig input_as_it_is(const MethodConfig& config) {
  Settings settings = config.settings;
  settings.method = "none";
  settings.constraints.clear();
  settings.objective.reset();
  settings.param.clear();
  settings.edges = nullptr;
  settings.alpha = settings.beta = settings.gamma = std::nullopt;
  MethodConfig plain = catalogue_config(std::move(settings));
  plain.version = config.version;
  return plain;
}

bool is_smkl(const Method& method) { return method.needs.kernels && method.in_catalogue(); }

MethodConfig without_labels(MethodConfig config) {
  Settings& settings = config.settings;
  if (config.without_labels) {
    config.method = *config.without_labels;
    settings.method = config.method.name;
    return config;
  }
  for (auto set = std::ssize(settings.constraints) - 1; set >= 0; --set) {
    if (config.listed[set].needs.labels) {
      config.listed.erase(config.listed.begin() + set);
      settings.constraints.erase(settings.constraints.begin() + set);
    }
  }
  const std::string stand_in(settings.traits().without_labels);
  if (!config.method.in_catalogue() || !method_traits(stand_in).forges ||
      (settings.objective && settings.constraints.empty())) {
    return input_as_it_is(config);
  }
  if (!stand_in.empty()) {
    settings.method = stand_in;
  } else if (settings.alpha) {
    settings.alpha = 0.0;
  }
  config.method = chosen_method(settings, config.listed);
  return config;
}

std::map<std::string, double> dropped_violations(const MethodConfig& config,
                                                 const MethodInput& input, const arma::mat& graph,
                                                 bool directed) {
  std::map<std::string, double> violations;
  std::ostringstream unseen;
  for (const AblatedPart& set : config.dropped) {
    if (set.is_term) {
      continue;
    }
    RuntimeALM projection;
    if (directed) {
      projection.add(Directed{});
    }
    set.part.add({input, config.settings, {unseen, unseen}}, projection);
    const double distance = arma::norm(projection.solve(graph).graph() - graph, "fro");
    const double size = graph.is_zero() ? std::max(distance, 1e-300) : arma::norm(graph, "fro");
    double& worst = violations[name_of(set.part)];
    worst = std::max(worst, distance / size);
  }
  return violations;
}

}  // namespace gramsmith::detail
