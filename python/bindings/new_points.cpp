#include <array>
#include <nanobind/stl/tuple.h>

#include <gramsmith/learners/classification/predictor.hpp>
#include <gramsmith/learners/classification/voters.hpp>

#include "watcher.hpp"

namespace gramsmith::detail {
namespace {

constexpr std::array metric_rows{
    std::pair{"lowest", &Metric::lowest}, std::pair{"highest", &Metric::highest},
    std::pair{"center", &Metric::center}, std::pair{"scale", &Metric::scale},
    std::pair{"weights", &Metric::weights}};

using CodeFields = std::tuple<arma::uword, std::vector<double>, double, std::vector<arma::uword>,
                              std::vector<double>, double, std::vector<double>>;

template <class Element>
std::vector<Element> as_list(const arma::Col<Element>& vector) {
  return {vector.begin(), vector.end()};
}

std::vector<MissingCode> import_codes(nb::handle list) {
  std::vector<MissingCode> codes;
  for (const auto& [column, values, typical, predictors, weights, intercept, levels] :
       nb::cast<std::vector<CodeFields>>(list)) {
    codes.push_back({column, values, typical, predictors, weights, intercept, levels});
  }
  return codes;
}

MappedPoints import_mapped_points(const nb::dict& fields) {
  MappedPoints points{{}, copy_grid(nb::cast<Grid>(fields["coordinates"]))};
  Metric& metric = points.metric;
  for (const Scaling scaling : {Scaling::range, Scaling::deviation, Scaling::cosine}) {
    if (nb::cast<std::string>(fields["scaling"]) == to_string(scaling)) {
      metric.scaling = scaling;
    }
  }
  for (const auto& [name, row] : metric_rows) {
    metric.*row = copy_vector<arma::rowvec>(fields[name]);
  }
  metric.axes = copy_grid(nb::cast<Grid>(fields["axes"]));
  metric.power = nb::cast<double>(fields["power"]);
  metric.codes = import_codes(fields["codes"]);
  check_metric(metric);
  return points;
}

nb::tuple fill_features(nb::handle estimates, nb::handle features) {
  Dataset data = copy_matrix(features);
  const auto warning = fill_empty_cells(import_codes(estimates), data);
  return nb::make_tuple(
      data.is_sparse() ? export_matrix(data.sparse_values) : export_matrix(std::move(data.values)),
      warning);
}

nb::dict map_plainly(nb::handle features, bool standardize) {
  const arma::mat rows = copy_matrix(features).dense();
  const Metric metric = plain_metric(rows, standardize ? Scaling::deviation : Scaling::given);
  return export_mapped_points({metric, metric.map(rows)});
}

nb::tuple voters_under_metric(const nb::dict& mapped, nb::handle features) {
  const MappedPoints old = import_mapped_points(mapped);
  const Dataset data = copy_matrix(features);
  const auto vote = [&](const auto& rows) {
    arma::sp_mat voters = nearest_voters(old.coordinates, old.metric.map(rows));
    return std::pair(std::move(voters), outlier_warning(old.metric, rows));
  };
  const Watcher watcher{nb::none()};
  const StepWatcher steps = watcher.watch_steps();
  const auto [voters, warning] = without_gil([&] { return data.visit(vote); });
  return nb::make_tuple(export_matrix(voters), warning);
}

nb::object voters_of_precomputed(nb::handle matrix, bool distances) {
  const Dataset data = copy_matrix(matrix, distances);
  return export_matrix(without_gil([&] {
    return data.visit([&](const auto& rows) {
      return distances ? voters_by_distances(rows) : voters_by_similarities(rows);
    });
  }));
}

/// The shares are among the old points that have a label.
nb::tuple vote_on_new_points(const nb::list& given, const std::vector<double>& weights,
                             nb::handle codes, std::size_t classes) {
  std::vector<arma::sp_mat> ballots;
  for (const nb::handle ballot : given) {
    ballots.push_back(copy_sparse(ballot));
  }
  const Labels labels = labels_of_codes(codes, Texts(classes));
  if (ballots.empty() || labels.size() != ballots.front().n_rows) {
    reject("there are ", labels.size(), " labels, which is not one for each point of the fit");
  }
  const Classification found = count_votes(ballots, labels, arma::vec(weights));
  return nb::make_tuple(export_vector(codes_of_labels(found.labels)),
                        export_matrix(arma::mat(arma::normalise(found.scores, 1, 1))),
                        found.warnings);
}

}  // namespace

nb::object export_codes(const std::vector<MissingCode>& codes) {
  std::vector<CodeFields> list;
  list.reserve(codes.size());
  for (const MissingCode& code : codes) {
    list.emplace_back(code.column, as_list(code.values), code.typical, as_list(code.predictors),
                      as_list(code.weights), code.intercept, as_list(code.levels));
  }
  return nb::cast(list);
}

nb::dict export_mapped_points(MappedPoints points) {
  nb::dict fields;
  fields["scaling"] = to_string(points.metric.scaling);
  for (const auto& [name, row] : metric_rows) {
    fields[name] = export_vector(arma::vec((points.metric.*row).t()));
  }
  fields["axes"] = export_matrix(std::move(points.metric.axes));
  fields["power"] = points.metric.power;
  fields["codes"] = export_codes(points.metric.codes);
  fields["coordinates"] = export_matrix(std::move(points.coordinates));
  return fields;
}

void bind_new_points(nb::module_& module) {
  module.def("fill_features", fill_features);
  module.def("map_plainly", map_plainly);
  module.def("voters_under_metric", voters_under_metric);
  module.def("count_votes", vote_on_new_points);
  module.def("voters_of_precomputed", voters_of_precomputed);
}

}  // namespace gramsmith::detail
