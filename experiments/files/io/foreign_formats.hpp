#pragma once

#include <string_view>

namespace gramsmith::detail {

/// Refuses a file that is no text of ours by its first bytes, with its format and the way in.
void refuse_foreign_format(std::string_view start, std::string_view extension);

}  // namespace gramsmith::detail
