#include <algorithm>
#include <map>
#include <set>

#include <gramsmith/experiments/cli/commands.hpp>
#include <gramsmith/experiments/cli/model_file.hpp>
#include <gramsmith/experiments/cli/monitoring.hpp>
#include <gramsmith/experiments/cli/outputs.hpp>
#include <gramsmith/experiments/files/io/csv_output.hpp>
#include <gramsmith/experiments/files/json.hpp>
#include <gramsmith/experiments/frontend/loading.hpp>
#include <gramsmith/framework/linalg/indices.hpp>

namespace gramsmith::detail {
namespace {

bool has_distinct_names(const StoredModel& model) {
  std::set<std::string> names;
  std::ranges::transform(model.columns.front().names, std::inserter(names, names.end()),
                         lower_case);
  return names.size() == model.feature_count(0);
}

/// The model gives the columns the roles that the user has left open.
Settings with_roles_of(const StoredModel& model, Settings settings) {
  settings.id_column = settings.id_column ? settings.id_column : model.id_column;
  if (settings.drop.empty() && settings.feature_columns.empty()) {
    const bool by_name = model.columns.size() == 1 && has_distinct_names(model);
    settings.feature_columns = by_name ? model.columns.front().names : model.feature_columns;
    settings.drop = by_name ? Texts() : model.drop;
  }
  return settings;
}

/// The new file may be laid out as the old one was, or lack its ids, or hold the features alone.
std::deque<View> read_new_points(const StoredModel& model, const Settings& settings) {
  const Settings as_old = with_roles_of(model, settings);
  if (std::ranges::any_of(settings.inputs, is_stream)) {
    const bool has_roles = model.id_column || !model.drop.empty() || !model.feature_columns.empty();
    return read_views(has_roles ? as_old : settings);
  }
  std::vector<Settings> layouts(model.id_column ? 2 : 1, as_old);
  layouts.back().id_column = settings.id_column;
  std::string complaint;
  for (const Settings& layout : layouts) {
    try {
      if (std::deque<View> views = read_views(layout);
          views.front().data.columns() == model.feature_count(0)) {
        return views;
      }
    } catch (const InputError& error) {
      complaint = error.what();
    }
  }
  try {
    return read_views(settings);
  } catch (const InputError& error) {
    if (complaint.empty() || complaint == error.what()) {
      throw;
    }
    reject(complaint, "; and read without the model's columns, ", error.what());
  }
}

/// A model that was made without --missing fill still knows the old points' means.
Estimates estimates_of(const StoredModel& model, std::size_t view) {
  if (const auto& estimates = model.columns[view].estimates) {
    return *estimates;
  }
  const Metric& metric = model.metric(view);
  Estimates means;
  for (arma::uword column = 0; metric.scaling != Scaling::cosine && column < metric.center.n_elem;
       ++column) {
    means.push_back({.column = column, .intercept = metric.center[column]});
  }
  return means;
}

/// Where each of the model's columns is among `names`. Of equal names, the first goes to the first.
arma::uvec find_columns(const Texts& wanted, const Texts& names, const Console& console) {
  std::multimap<std::string, arma::uword> unused;
  for (arma::uword column = 0; column < names.size(); ++column) {
    unused.emplace(lower_case(as_utf8(names[column])), column);
  }
  arma::uvec places(wanted.size());
  for (std::size_t column = 0; column < wanted.size(); ++column) {
    const auto [first, last] = unused.equal_range(lower_case(wanted[column]));
    if (first == last) {
      reject("the model needs the column ", excerpt(wanted[column]),
             ", which is not among the features that were read");
    }
    places[column] = first->second;
    unused.erase(first);
  }
  if (!unused.empty()) {
    console.err << "note: the model does not use " << unused.size() << " of the columns, such as "
                << excerpt(names[unused.begin()->second]) << '\n';
  }
  return places;
}

/// A LIBSVM file's columns run from the first to the last index that it happens to use.
void align_indices(Dataset& data, arma::uword first_index, arma::uword wanted,
                   const Console& console) {
  arma::sp_mat& values = data.sparse_values;
  const arma::uword entries = values.n_nonzero;
  if (data.first_index > first_index) {
    console.err << "note: the model's indices count from 0, so these are taken to do so too\n";
    values = arma::join_rows(arma::sp_mat(values.n_rows, 1), values);
  } else if (data.first_index < first_index) {
    console.err << "note: the model's points had no index 0, so it is left out\n";
    values.resize(values.n_rows, wanted + 1);
    // Armadillo's shed_col drops the sentinel that its iterators read.
    values = arma::sp_mat(values.tail_cols(wanted));
    return;
  }
  values.resize(values.n_rows, wanted);
  if (values.n_nonzero < entries) {
    console.err << "note: the model does not use the features past the first " << wanted << '\n';
  }
}

/// Gives `data` the model's columns, in its order.
void align_columns(Dataset& data, const StoredColumns& old, arma::uword wanted,
                   const Console& console) {
  if (!old.names.empty() && !data.column_names.empty()) {
    const arma::uvec places = find_columns(old.names, data.column_names, console);
    if (data.is_sparse()) {
      data.sparse_values = data.sparse_values * identity_columns(places, data.columns());
    } else {
      data.values = arma::mat(data.values.cols(places));
    }
    data.column_names = old.names;
  } else if (data.first_index) {
    align_indices(data, old.first_index.value_or(*data.first_index), wanted, console);
  } else if (data.columns() != wanted) {
    reject("the points have ", data.columns(), " features, but the model is for ", wanted,
           data.columns() == wanted + 1 ? "; if one is the class, name it by --label-column" : "");
  }
}

NewRows new_rows(View view, const StoredModel& model, std::size_t index, const Settings& settings,
                 const Console& console) {
  Dataset& data = view.data;
  align_columns(data, model.columns[index], model.feature_count(index), console);
  if (const auto filled = settings.fills_missing()
                              ? fill_empty_cells(estimates_of(model, index), data)
                              : std::nullopt) {
    console.err << "warning: " << *filled << '\n';
  }
  return {std::move(data.values), std::move(data.sparse_values), view.points};
}

arma::uvec cluster_numbers(const Labels& found) {
  arma::uvec clusters(found.size());
  for (arma::uword point = 0; point < clusters.n_elem; ++point) {
    clusters[point] = found[point].value_or(0);
  }
  return clusters;
}

}  // namespace

ExitCode run_predict(Settings settings, const std::string& model_path, const Console& console) {
  settings.kind = DataKind::features;
  check_destinations(settings);
  const StepLine steps(console);
  const StoredModel model = read_model(model_path);
  settings.missing = settings.missing.value_or(
      model.columns.front().estimates ? MissingCells::fill : MissingCells::refuse);
  std::deque<View> views = read_new_points(model, settings);
  if (views.size() != model.columns.size()) {
    reject("the new points come in ", views.size(), views.size() == 1 ? " matrix" : " matrices",
           ", and the model is for ", model.columns.size());
  }
  const Input input = read_points(views, settings, console);
  std::vector<NewRows> rows;
  rows.reserve(views.size());
  for (View& view : views) {
    rows.push_back(naming_file(std::string(view.source), [&] {
      return new_rows(std::move(view), model, rows.size(), settings, console);
    }));
  }
  const Classification found = model.predictor.predict(rows);

  const bool clusters = model.command == "cluster";
  write_rows(settings, console, [&](std::ostream& stream) {
    clusters
        ? write_clusters_csv(stream, arma::conv_to<arma::ivec>::from(cluster_numbers(found.labels)),
                             input.names)
        : write_labels_csv(stream, found.labels, found.confidence, input.names);
  });
  Outcome outcome;
  if (input.truth && clusters) {
    outcome.scores = score_clustering(*input.truth, cluster_numbers(found.labels));
  } else if (input.truth) {
    outcome.score =
        score_classification(*input.truth, Labels(Texts(input.points, "?")), found.labels);
  }
  std::ostream& summary = settings.output ? console.out : console.err;
  summary << "predicted   " << input.points << " from the " << model.predictor.labels().size()
          << " points of the model\n";
  write_scores(summary, outcome);
  for (const std::string& warning : found.warnings) {
    console.err << "warning: " << warning << '\n';
  }
  return ExitCode::done;
}

}  // namespace gramsmith::detail
