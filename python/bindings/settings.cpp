#include <boost/algorithm/string/join.hpp>

#include <gramsmith/experiments/pipeline/learners.hpp>
#include <gramsmith/experiments/pipeline/named_methods.hpp>

#include "bindings.hpp"

namespace gramsmith::detail {
namespace {

class ParameterReader {
 public:
  explicit ParameterReader(nb::dict parameters) : parameters_(std::move(parameters)) {}

  template <class Target>
  void number(const char* name, Target& target) const {
    read<double>(name, target, "a number", [](double /*value*/) { return true; });
  }

  template <class Target>
  void whole(const char* name, Target& target, arma::uword least) const {
    read<arma::uword>(name, target, concat("a whole number of ", least, " or more"),
                      [&](arma::uword value) { return value >= least; });
  }

  template <class Target>
  void flag(const char* name, Target& target) const {
    read<bool>(name, target, "True or False", [](bool /*value*/) { return true; });
  }

  template <class Target>
  void choice(const char* name, Target& target, const std::vector<std::string>& names) const {
    read<std::string>(
        name, target, "one of " + boost::algorithm::join(names, ", "),
        [&](const std::string& value) { return std::ranges::count(names, value) > 0; });
  }

 private:
  template <class Value, class Target, class Test>
  void read(const char* name, Target& target, const std::string& wanted,
            const Test& allowed) const {
    const nb::object given = parameters_.get(name, nb::none());
    if (given.is_none()) {
      return;
    }
    Value value{};
    if (!nb::try_cast(given, value) || !allowed(value)) {
      reject(name, " must be ", wanted, ", but is ", nb::repr(given).c_str());
    }
    target = value;
  }

  nb::dict parameters_;
};

}  // namespace

Settings read_parameters(const nb::dict& parameters) {
  Settings settings;
  const ParameterReader read(parameters);
  read.choice("command", settings.command, {"forge", "transform", "cluster", "classify"});
  read.choice("kind", settings.kind, {"features", "similarity", "distance", "edges"});
  read.choice("missing", settings.missing, missing_names());
  read.choice("affinity", settings.affinity, affinity_names());
  read.whole("n_neighbors", settings.neighbors, 1);
  read.whole("dimensions", settings.dimensions, 1);
  read.number("bandwidth", settings.bandwidth);
  read.flag("standardize", settings.standardize);

  read.choice("method", settings.method, method_names());
  settings.constraints = nb::cast<std::vector<std::string>>(parameters["constraint_names"]);
  read.choice("normalize", settings.normalize, normalization_names());
  read.number("trace_norm", settings.trace_norm);
  read.number("trace_fraction", settings.trace_fraction);
  if (settings.trace_norm && settings.trace_fraction) {
    reject("give trace_norm or trace_fraction, not both");
  }
  read.number("alpha", settings.alpha);
  read.number("beta", settings.beta);
  read.number("gamma", settings.gamma);
  read.flag("adapt_alpha", settings.adapt_alpha);

  read.choice("algorithm", settings.algorithm, algorithm_names());
  read.choice("storage", settings.storage, storage_names());
  read.choice("precision", settings.precision, precision_names());
  read.number("tolerance", settings.tolerance);
  read.whole("max_iterations", settings.max_iterations, 1);
  read.number("time_limit", settings.solver.time_limit);

  read.whole("n_clusters", settings.clusters, 1);
  read.whole("max_clusters", settings.max_clusters, 2);
  read.flag("keep_strays", settings.keep_strays);
  read.whole("random_state", settings.seed, 0);
  read.choice("learner", settings.learner, learner_names());
  read.number("spread", settings.spread);
  read.flag("class_mass", settings.class_mass);
  read.whole("keep_edges", settings.keep_edges, 1);
  choose_default_method(settings, !parameters.get("algorithm", nb::none()).is_none());
  return settings;
}

Labels labels_of_codes(nb::handle codes, std::vector<std::string> names) {
  std::vector<std::optional<arma::uword>> classes;
  for (const arma::sword code : copy_vector<arma::ivec>(codes)) {
    classes.push_back(code < 0 ? std::nullopt : std::optional<arma::uword>(code));
    while (std::ssize(names) <= code) {
      names.push_back(std::to_string(names.size()));
    }
  }
  return {std::move(classes), std::move(names)};
}

}  // namespace gramsmith::detail
