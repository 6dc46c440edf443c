#include <gramsmith/experiments/cli/input.hpp>
#include <gramsmith/experiments/cli/kind.hpp>
#include <gramsmith/experiments/files/label_file.hpp>
#include <gramsmith/framework/components.hpp>
#include <gramsmith/framework/matrix_checks.hpp>
#include <gramsmith/learners/kmeans.hpp>
#include <gramsmith/learners/preprocessing.hpp>

namespace gramsmith::detail {
namespace {

/// Said at once, since the solve may be long, and kept for the report.
void warn(const std::string& warning, const Console& console, Input& input) {
  console.err << "warning: " << warning << '\n';
  input.warnings.push_back(warning);
}

/// A flag that would change nothing is more likely a mistake than a wish.
void resolve_affinity(Settings& settings) {
  if (settings.standardize && settings.kind != "features") {
    reject("--standardize applies to features only");
  }
  if (settings.kind == "similarity") {
    if (settings.affinity || settings.neighbors || settings.bandwidth) {
      reject("--affinity, --neighbors and --bandwidth apply to features and distances, but the ",
             "input was taken as a similarity; see --kind");
    }
    return;
  }
  settings.affinity = settings.affinity.value_or("knn");
  if (settings.affinity == "knn") {
    if (settings.bandwidth) {
      reject("--bandwidth needs --affinity gaussian");
    }
    settings.neighbors = settings.neighbors.value_or(KnnAffinity{}.neighbors);
  } else if (settings.neighbors) {
    reject("--neighbors needs --affinity knn");
  }
}

template <class Affinity>
arma::mat apply(const Affinity& affinity, const arma::mat& values, const Settings& settings) {
  if (settings.kind == "distance") {
    return affinity.from_distances(values);
  }
  return affinity.from_features(settings.standardize ? standardize(values) : values);
}

void check_distances(arma::mat& values) {
  if (values.diag().max() > 1e-3 * values.max()) {
    reject("a distance matrix has a zero diagonal, but row ", values.diag().index_max() + 1,
           " has ", values.diag().max(), " there; see --kind");
  }
  const double least = -distance_rounding * values.max();
  values.transform([least](double value) { return value < least ? value : std::max(value, 0.0); });
}

void check_square_input(arma::mat& values, const Settings& settings, const Console& console,
                        Input& input) {
  require_square(values, settings.kind == "distance" ? "a distance matrix" : "a similarity matrix");
  if (const auto asymmetry = symmetrize(values)) {
    warn(*asymmetry, console, input);
  }
  if (settings.kind == "distance") {
    check_distances(values);
  } else if (looks_like_distances(values)) {
    warn("the matrix looks like distances; if it is, use --kind distance", console, input);
  }
}

void build_graph(arma::mat values, Settings& settings, const Console& console, Input& input) {
  input.description = concat(settings.kind.value_or(""), ", ", values.n_rows, " by ", values.n_cols,
                             settings.standardize ? ", standardised" : "");
  if (settings.kind != "features") {
    check_square_input(values, settings, console, input);
  } else if (values.is_symmetric() && values.n_rows > 1) {
    warn("the features are a symmetric matrix; for a graph, see --kind", console, input);
  }
  if (settings.kind == "similarity") {
    input.graph = std::move(values);
  } else if (settings.neighbors) {
    input.graph = apply(KnnAffinity{*settings.neighbors}, values, settings);
    input.description += concat("; graph of ", *settings.neighbors, " nearest neighbours");
  } else {
    input.graph = apply(GaussianAffinity{settings.bandwidth}, values, settings);
    input.description += "; Gaussian graph";
  }
}

/// The first few, separated by commas.
template <class Name>
std::string some_of(const arma::uvec& items, const Name& name) {
  constexpr arma::uword shown = 8;
  std::string text;
  for (arma::uword i = 0; i < std::min(items.n_elem, shown); ++i) {
    text += concat(i > 0 ? ", " : "", name(items[i]));
  }
  return items.n_elem > shown ? concat(text, " and ", items.n_elem - shown, " more") : text;
}

void describe_components(Input& input, const Console& console) {
  const Components components = connected_components(input.graph);
  if (components.sizes.n_elem == 1) {
    return;
  }
  console.err << "note: the graph has " << components.sizes.n_elem << " components, of sizes "
              << some_of(arma::sort(components.sizes, "descend"), std::identity()) << '\n';
  const arma::uvec isolated = arma::find(components.sizes(components.of_node) == 1);
  if (!isolated.is_empty()) {
    const auto id = [&](arma::uword node) {
      return input.names.empty() ? std::to_string(node) : input.names[node];
    };
    warn("isolated nodes, by id: " + some_of(isolated, id), console, input);
  }
}

}  // namespace

Input load_input(Settings& settings, const Console& console) {
  Dataset data = read_dataset(settings.input, settings.label_column);
  const arma::uword n = data.values.n_rows;
  Input input;
  input.names = std::move(data.row_names);
  if (settings.labels) {
    input.known = read_labels(*settings.labels, n, data.notes);
  }
  if (settings.truth) {
    input.truth = read_labels(*settings.truth, n, data.notes);
  } else if (!data.true_labels.empty()) {
    input.truth = Labels(data.true_labels);
  }
  if (input.truth && input.truth->class_names().empty()) {
    data.notes.emplace_back("no true class is known, so there are no scores");
    input.truth.reset();
  }
  for (const std::string& note : data.notes) {
    console.err << "note: " << note << '\n';
  }
  naming_file(settings.input, [&] {
    require_cluster_count(settings.clusters.value_or(1), n);
    if (!settings.kind) {
      settings.kind = infer_kind(data);
    }
    resolve_affinity(settings);
    build_graph(std::move(data.values), settings, console, input);
  });
  describe_components(input, console);
  return input;
}

}  // namespace gramsmith::detail
