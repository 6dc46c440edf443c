#include <gramsmith/experiments/study_files/record_json.hpp>

namespace gramsmith::detail {
namespace {

template <class T>
Json field_to_json(const T& value) {
  return value;
}

template <class T>
Json field_to_json(const std::optional<T>& value) {
  return or_null(value);
}

template <class T>
void field_from_json(const Json& json, T& value) {
  json.get_to(value);
}

template <class T>
void field_from_json(const Json& json, std::optional<T>& value) {
  value = json.is_null() ? std::nullopt : std::optional(json.get<T>());
}

Json row_to_json(const Trial& row) {
  Json json;
  for_each_column(row,
                  [&](const char* name, const auto& value) { json[name] = field_to_json(value); });
  return json;
}

}  // namespace

Json record_to_json(const Record& record) {
  Json json{{"rows", Json::array()}, {"curve", record.curve}, {"picture", record.picture}};
  std::ranges::transform(record.rows, std::back_inserter(json["rows"]), row_to_json);
  return json;
}

Record record_from_json(const Json& json) {
  Record record;
  for (const Json& row : json.at("rows")) {
    for_each_column(record.rows.emplace_back(),
                    [&](const char* name, auto& value) { field_from_json(row.at(name), value); });
  }
  json.at("curve").get_to(record.curve);
  json.at("picture").get_to(record.picture);
  return record;
}

}  // namespace gramsmith::detail
