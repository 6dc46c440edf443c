#include <algorithm>

#include <gramsmith/experiments/cli/model_file.hpp>
#include <gramsmith/experiments/files/io/output_file.hpp>
#include <gramsmith/experiments/files/json.hpp>
#include <gramsmith/experiments/results/build_facts.hpp>

namespace gramsmith::detail {
namespace {

/// Raise this when a key changes its meaning or goes away.
constexpr int model_format = 2;
constexpr std::string_view model_mark = "gramsmith model";

using Numbers = std::vector<double>;

Json row_as_json(const arma::rowvec& row) { return Numbers(row.begin(), row.end()); }

Json rows_as_json(const arma::mat& matrix) {
  Json rows = Json::array();
  matrix.each_row([&](const arma::rowvec& row) { rows.push_back(row_as_json(row)); });
  return rows;
}

arma::rowvec row_from_json(const Json& row) { return {row.get<Numbers>()}; }

arma::mat rows_from_json(const Json& json) {
  const auto rows = json.get<std::vector<Numbers>>();
  if (std::ranges::adjacent_find(rows, std::not_equal_to{}, &Numbers::size) != rows.end()) {
    reject("the model is damaged: the rows of a matrix differ in length");
  }
  arma::mat matrix(rows.size(), rows.empty() ? 0 : rows.front().size());
  for (std::size_t row = 0; row < rows.size(); ++row) {
    matrix.row(row) = arma::rowvec(rows[row]);
  }
  return matrix;
}

std::optional<arma::uword> count_or_none(const Json& json) {
  return json.is_null() ? std::nullopt : std::optional(json.get<arma::uword>());
}

Scaling scaling_named(const std::string& name) {
  for (const Scaling scaling :
       {Scaling::given, Scaling::range, Scaling::deviation, Scaling::cosine}) {
    if (to_string(scaling) == name) {
      return scaling;
    }
  }
  reject("the model is damaged: the scaling ", excerpt(name), " is unknown");
}

Json codes_as_json(const std::vector<MissingCode>& codes) {
  Json list = Json::array();
  for (const MissingCode& code : codes) {
    list.push_back({{"column", code.column},
                    {"values", row_as_json(code.values.t())},
                    {"typical", code.typical},
                    {"predictors", std::vector(code.predictors.begin(), code.predictors.end())},
                    {"weights", row_as_json(code.weights.t())},
                    {"intercept", code.intercept},
                    {"levels", row_as_json(code.levels.t())}});
  }
  return list;
}

std::vector<MissingCode> codes_from_json(const Json& list) {
  std::vector<MissingCode> codes;
  for (const Json& code : list) {
    codes.push_back({code.at("column"), row_from_json(code.at("values")).t(), code.at("typical"),
                     arma::uvec(code.at("predictors").get<std::vector<arma::uword>>()),
                     row_from_json(code.at("weights")).t(), code.at("intercept"),
                     row_from_json(code.at("levels")).t()});
  }
  return codes;
}

MappedPoints view_from_json(const Json& view) {
  MappedPoints points{
      {scaling_named(view.at("scaling")), row_from_json(view.at("lowest")),
       row_from_json(view.at("highest")), row_from_json(view.at("center")),
       row_from_json(view.at("scale")), rows_from_json(view.at("axes")), view.at("power")},
      rows_from_json(view.at("coordinates"))};
  // Format 1 lacks these two steps.
  points.metric.weights = row_from_json(view.value("weights", Json::array()));
  points.metric.codes = codes_from_json(view.value("codes", Json::array()));
  return points;
}

void read_input(const Json& json, std::vector<VotingView>& views,
                std::vector<StoredColumns>& columns) {
  VotingView& view = views.emplace_back(VotingView{
      {}, arma::uvec(json.value("points", std::vector<arma::uword>())), json.value("weight", 1.0)});
  std::ranges::transform(json.at("views"), std::back_inserter(view.metrics), view_from_json);
  columns.push_back({json.at("columns").get<Texts>(), count_or_none(json.at("first_index"))});
  // Format 1 lacks them.
  if (const Json estimates = json.value("estimates", Json()); !estimates.is_null()) {
    columns.back().estimates = codes_from_json(estimates);
  }
}

void write_input(const VotingView& view, const StoredColumns& columns, Json& json) {
  json["columns"] = columns.names;
  json["first_index"] = or_null(columns.first_index);
  json["estimates"] = columns.estimates ? codes_as_json(*columns.estimates) : Json();
  for (const auto& [metric, coordinates] : view.metrics) {
    json["views"].push_back({{"scaling", to_string(metric.scaling)},
                             {"codes", codes_as_json(metric.codes)},
                             {"weights", row_as_json(metric.weights)},
                             {"lowest", row_as_json(metric.lowest)},
                             {"highest", row_as_json(metric.highest)},
                             {"center", row_as_json(metric.center)},
                             {"scale", row_as_json(metric.scale)},
                             {"axes", rows_as_json(metric.axes)},
                             {"power", metric.power},
                             {"coordinates", rows_as_json(coordinates)}});
  }
}

StoredModel model_from_json(const Json& json) {
  if (!json.is_object() || json.value("content", "") != model_mark) {
    reject("this is no model; cluster and classify write one with --save-model");
  }
  if (json.at("format") != 1 && json.at("format") != model_format) {
    reject("the model has format ", excerpt(as_text(json.at("format"))),
           ", which needs a later Gramsmith");
  }
  std::vector<VotingView> views;
  std::vector<StoredColumns> columns;
  // The keys of a single view stand at the top.
  if (json.contains("inputs")) {
    for (const Json& input : json.at("inputs")) {
      read_input(input, views, columns);
    }
  } else {
    read_input(json, views, columns);
  }
  std::vector<std::optional<arma::uword>> classes;
  std::ranges::transform(json.at("labels"), std::back_inserter(classes), count_or_none);
  StoredModel model{
      json.at("command"), std::move(columns),
      ViewPredictor(std::move(views), Labels(std::move(classes), json.at("classes").get<Texts>()))};
  for (std::size_t view = 0; view < model.columns.size(); ++view) {
    const StoredColumns& own = model.columns[view];
    if (!own.names.empty() && own.names.size() != model.feature_count(view)) {
      reject("the model is damaged: it does not name each of its columns");
    }
    check_codes(own.estimates.value_or(Estimates()), model.feature_count(view));
  }
  // Format 1 lacks these three.
  if (const Json id = json.value("id_column", Json()); !id.is_null()) {
    model.id_column = id.get<std::string>();
  }
  model.drop = json.value("drop", Texts());
  model.feature_columns = json.value("feature_columns", Texts());
  const Labels& labels = model.predictor.labels();
  for (std::size_t point = 0; model.command == "cluster" && point < labels.size(); ++point) {
    if (!labels[point]) {
      reject("the model is damaged: point ", point, " has no cluster");
    }
  }
  return model;
}

}  // namespace

void write_model(const Path& path, const StoredModel& model) {
  const Labels& labels = model.predictor.labels();
  Json json{{"content", model_mark},
            {"format", model_format},
            {"version", build_version()},
            {"command", model.command},
            {"id_column", or_null(model.id_column)},
            {"drop", model.drop},
            {"feature_columns", model.feature_columns},
            {"classes", labels.class_names()}};
  for (std::size_t point = 0; point < labels.size(); ++point) {
    json["labels"].push_back(or_null(labels[point]));
  }
  const std::vector<VotingView>& views = model.predictor.views();
  if (views.size() == 1) {
    write_input(views.front(), model.columns.front(), json);
  }
  for (std::size_t index = 0; views.size() > 1 && index < views.size(); ++index) {
    const VotingView& view = views[index];
    Json input{{"weight", view.weight},
               {"points", std::vector(view.points.begin(), view.points.end())}};
    write_input(view, model.columns[index], input);
    json["inputs"].push_back(std::move(input));
  }
  write_file(path, [&](std::ostream& stream) { stream << as_text(json) << '\n'; });
}

StoredModel read_model(const Path& path) {
  return naming_file(path, [&] {
    const MappedFile file(path);
    try {
      return model_from_json(Json::parse(file.bytes()));
    } catch (const Json::exception& error) {
      reject(
          "this is no model of --save-model, or a damaged one; the model comes before the new "
          "points (",
          excerpt(error.what()), ")");
    }
  });
}

void require_storable_classes(const Labels& labels) {
  for (const std::string& name : labels.class_names()) {
    if (as_utf8(name) != name) {
      reject("--save-model needs labels in UTF-8, and ", excerpt(as_utf8(name)),
             " is not; save the label file as UTF-8");
    }
  }
}

}  // namespace gramsmith::detail
