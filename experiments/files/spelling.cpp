#include <unordered_map>

#include <boost/locale/encoding_utf.hpp>

#include <gramsmith/experiments/files/numbers.hpp>
#include <gramsmith/experiments/files/spelling.hpp>

namespace gramsmith::detail {

std::optional<std::string> spelt_alike(const Texts& names) {
  std::unordered_map<std::string, std::string_view> seen;
  for (const std::string& name : names) {
    // Longer numbers can differ beyond the digits of a double.
    const std::optional<double> number = name.size() < 16 ? parse_number(name) : std::nullopt;
    const std::string key = number ? format_number(*number)
                                   : lower_case(name.substr(0, name.find_last_not_of('.') + 1));
    if (const auto [earlier, is_new] = seen.try_emplace(key, name); !is_new) {
      return concat(excerpt(earlier->second), " and ", excerpt(name));
    }
  }
  return std::nullopt;
}

void require_utf8(const Texts& names) {
  for (const std::string& name : names) {
    if (boost::locale::conv::utf_to_utf<char>(name) != name) {
      reject("the name ", excerpt(name),
             " is not UTF-8, which .npz and .mat files need; save the input as UTF-8");
    }
  }
}

}  // namespace gramsmith::detail
