#pragma once

#include <gramsmith/experiments/files/json.hpp>
#include <gramsmith/experiments/study/record.hpp>

namespace gramsmith::detail {

Json record_to_json(const Record& record);
Record record_from_json(const Json& json);

}  // namespace gramsmith::detail
