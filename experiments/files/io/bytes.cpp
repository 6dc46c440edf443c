#include <cerrno>
#include <system_error>
#include <unistd.h>

#include <boost/interprocess/file_mapping.hpp>
#include <boost/interprocess/mapped_region.hpp>

#include <gramsmith/experiments/files/io/bytes.hpp>
#include <gramsmith/framework/base/errors.hpp>

namespace gramsmith::detail {

std::string extension_of(const Path& path) { return lower_case(path.extension().string()); }

void require_readable(const Path& path) {
  if (access(path.c_str(), R_OK) != 0) {
    reject("cannot be read: ", std::generic_category().message(errno));
  }
  if (std::filesystem::is_directory(path)) {
    reject("is a folder, not a file");
  }
}

MappedFile::MappedFile(const Path& path) {
  namespace mapping = boost::interprocess;
  require_readable(path);
  if (!std::filesystem::is_regular_file(path)) {
    reject("is not a regular file; only text can be read from a pipe");
  }
  if (std::filesystem::file_size(path) > 0) {
    const auto region = std::make_shared<mapping::mapped_region>(
        mapping::file_mapping(path.c_str(), mapping::read_only), mapping::read_only);
    bytes_ = {static_cast<const char*>(region->get_address()), region->get_size()};
    region_ = region;
  }
}

}  // namespace gramsmith::detail
