#include <algorithm>

#include <gramsmith/framework/base/errors.hpp>
#include <gramsmith/learners/classification/classifier.hpp>

namespace gramsmith {

void detail::require_labels(const Labels& labels, arma::uword points) {
  if (labels.size() != points) {
    reject("there are ", labels.size(), " labels for ", points, " points");
  }
  if (labels.class_names().empty()) {
    reject("none of the ", points, " points has a known label");
  }
}

arma::mat Classifier::propagate(std::size_t component, const arma::mat& known) {
  if (known.n_cols == 1) {
    return arma::ones(arma::size(known));
  }
  Propagation& propagation = prepared_[component];
  if (!propagation) {
    propagation = prepare_(graph_.subgraph(components_[component]));
  }
  arma::mat scores = propagation(known);
  if (arma::size(scores) != arma::size(known) || !scores.is_finite()) {
    detail::reject("the learner must give a finite score for each node and class");
  }
  return scores;
}

Classification Classifier::classify(const Labels& known) {
  const arma::uword n = graph_.size();
  detail::require_labels(known, n);
  arma::mat scores(n, known.class_names().size());
  std::vector<std::optional<arma::uword>> classes(n);
  arma::vec confidence(n);
  for (arma::uword node = 0; node < n; ++node) {
    classes[node] = known[node];
    if (const auto label = known[node]) {
      scores(node, *label) = confidence[node] = 1.0;
    }
  }
  for (std::size_t component = 0; component < components_.size(); ++component) {
    const arma::uvec& nodes = components_[component];
    const arma::uvec present = arma::find(arma::any(scores.rows(nodes)));
    if (present.is_empty()) {
      continue;
    }
    const arma::mat own = propagate(component, scores(nodes, present));
    scores(nodes, present) = own;
    const double shift = std::min(own.min(), 0.0);
    for (arma::uword k = 0; k < nodes.n_elem; ++k) {
      const arma::rowvec shares = own.row(k) - shift;
      // Far from every label, scores that decay can underflow.
      if (!classes[nodes[k]] && shares.max() > 0.0) {
        classes[nodes[k]] = present[own.row(k).index_max()];
        confidence[nodes[k]] = shares.max() / arma::accu(shares);
      }
    }
  }

  Classification result{Labels(std::move(classes), known.class_names()),
                        std::move(scores),
                        confidence,
                        arma::find(confidence == 0.0),
                        {}};
  if (const auto& repair = graph_.warning()) {
    result.warnings.push_back(*repair);
  }
  if (known.class_names().size() == 1) {
    result.warnings.push_back("'" + known.class_names().front() + "' is the only labelled class");
  }
  if (!result.unreached.is_empty()) {
    result.warnings.push_back(detail::concat("no label reaches ", result.unreached.n_elem,
                                             " of the ", n, " points, so they have no class"));
  }
  return result;
}

}  // namespace gramsmith
