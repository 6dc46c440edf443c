#include <algorithm>
#include <cerrno>
#include <fstream>
#include <sstream>
#include <system_error>
#include <unistd.h>

#include <boost/algorithm/string/case_conv.hpp>
#include <boost/algorithm/string/join.hpp>

#include <gramsmith/experiments/files/bytes.hpp>
#include <gramsmith/framework/errors.hpp>

namespace gramsmith::detail {
namespace {

namespace fs = std::filesystem;

std::string last_error() { return std::generic_category().message(errno); }

}  // namespace

std::string lower_case(std::string text) {
  boost::algorithm::to_lower(text);
  return text;
}

std::string extension_of(const Path& path) { return lower_case(path.extension().string()); }

void require_readable(const Path& path) {
  if (access(path.c_str(), R_OK) != 0) {
    reject("cannot be read: ", last_error());
  }
  if (fs::is_directory(path)) {
    reject("is a folder, not a file");
  }
}

std::string read_bytes(const Path& path) {
  require_readable(path);
  std::ostringstream bytes;
  bytes << std::ifstream(path, std::ios::binary).rdbuf();
  return std::move(bytes).str();
}

std::vector<std::string_view> lines_of(std::string_view text) {
  if (text.find('\0') != std::string_view::npos) {
    reject("is not UTF-8 text; if it is UTF-16, a workbook or an archive, save it as CSV in UTF-8 ",
           "or as .npy");
  }
  constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
  text.remove_prefix(text.starts_with(byte_order_mark) ? byte_order_mark.size() : 0);
  std::vector<std::string_view> lines;
  while (!text.empty()) {
    lines.push_back(text.substr(0, text.find_first_of("\r\n")));
    text.remove_prefix(lines.back().size());
    text.remove_prefix(text.starts_with("\r\n") ? 2 : std::min<std::size_t>(1, text.size()));
  }
  return lines;
}

void require_destination(const Path& path, std::string_view flag,
                         const std::vector<std::string>& extensions) {
  if (std::ranges::count(extensions, extension_of(path)) == 0) {
    reject(flag, ' ', path.string(), " must end in ", boost::algorithm::join(extensions, " or "));
  }
  const Path folder = path.has_parent_path() ? path.parent_path() : ".";
  std::error_code ignored;
  const fs::file_status status = fs::status(path, ignored);
  if (access((folder / ".").c_str(), W_OK) != 0 ||
      (fs::exists(status) && access(path.c_str(), W_OK) != 0)) {
    reject("cannot write ", path.string(), ": ", last_error());
  }
  if (fs::exists(status) && !fs::is_regular_file(status)) {
    reject("cannot write ", path.string(), ": it is not a regular file");
  }
}

void write_file(const Path& path, const std::function<void(std::ostream&)>& write) {
  const Path target = fs::weakly_canonical(fs::absolute(path));
  const Path partial = target.parent_path() / concat(".gramsmith-", getpid(), ".partial");
  try {
    std::ofstream stream(partial, std::ios::binary);
    write(stream);
    stream.close();
    if (!stream) {
      throw std::runtime_error(concat("cannot write ", path.string(), ": ", last_error()));
    }
    if (fs::exists(target)) {
      fs::permissions(partial, fs::status(target).permissions());
    }
    fs::rename(partial, target);
  } catch (...) {
    std::error_code ignored;
    fs::remove(partial, ignored);
    throw;
  }
}

}  // namespace gramsmith::detail
