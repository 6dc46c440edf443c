#include <algorithm>
#include <cerrno>
#include <fcntl.h>
#include <fstream>
#include <optional>
#include <random>
#include <sys/stat.h>
#include <system_error>
#include <unistd.h>

#include <boost/algorithm/string/join.hpp>

#include <gramsmith/experiments/files/io/output_file.hpp>

namespace gramsmith::detail {
namespace {

std::runtime_error write_error(const Path& path, const std::string& cause) {
  return std::runtime_error(concat("cannot write ", path.string(), ": ", cause));
}

std::string errno_message() { return std::generic_category().message(errno != 0 ? errno : EIO); }

/// Why no file may take the place of `path`. The system follows the links here, so that it refuses
/// a loop, or another user's link in a public folder.
std::optional<std::string> obstacle_at(const Path& path) {
  struct stat status{};
  if (stat(path.c_str(), &status) != 0) {
    return errno == ENOENT ? std::nullopt : std::optional(errno_message());
  }
  return S_ISREG(status.st_mode) ? std::nullopt : std::optional("it is not a regular file");
}

/// Process ids repeat among containers and hosts that share a folder.
std::string temporary_name() {
  std::random_device entropy;
  return concat(".gramsmith-", std::hex, entropy(), entropy(), entropy(), ".partial");
}

}  // namespace

Path destination_of(const Path& path) {
  namespace fs = std::filesystem;
  // As many as Linux follows.
  constexpr int most_links = 40;
  std::error_code error;
  Path destination = fs::absolute(path, error);
  // weakly_canonical stops at a link whose file is not there yet.
  for (int link = 0; link < most_links && fs::is_symlink(destination, error); ++link) {
    destination = destination.parent_path() / fs::read_symlink(destination);
  }
  const Path folder = fs::canonical(destination.parent_path(), error);
  return error ? destination : folder / destination.filename();
}

void require_destination(const Path& path, std::string_view flag, const Texts& extensions) {
  if (std::ranges::count(extensions, extension_of(path)) == 0) {
    const Texts others(extensions.begin(), extensions.end() - 1);
    reject(flag, ' ', path.string(), " must end in ", boost::algorithm::join(others, ", "),
           others.empty() ? "" : " or ", extensions.back());
  }
  std::optional<std::string> cause = obstacle_at(path);
  if (!cause && (access(destination_of(path).parent_path().c_str(), W_OK) != 0 ||
                 (access(path.c_str(), W_OK) != 0 && errno != ENOENT))) {
    cause = errno_message();
  }
  if (cause) {
    reject(write_error(path, *cause).what());
  }
}

OutputFile::OutputFile(Path path)
    : path_(std::move(path)),
      destination_(destination_of(path_)),
      temporary_(destination_.parent_path() / temporary_name()),
      cleanup_(temporary_) {
  if (const auto cause = obstacle_at(path_)) {
    throw write_error(path_, *cause);
  }
  // The new contents of a private file are private from the start. The umask applies too.
  struct stat old{};
  const mode_t mode = stat(destination_.c_str(), &old) == 0 ? old.st_mode | 0600U : 0666U;
  descriptor_ = open(temporary_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode & 0666U);
  if (descriptor_ < 0) {
    throw write_error(path_, errno_message());
  }
}

OutputFile::~OutputFile() {
  close(descriptor_);
  if (!committed_) {
    unlink(temporary_.c_str());
  }
}

void OutputFile::write(const std::function<void(std::ostream&)>& fill) const {
  write_by_name([&](const Path& temporary) {
    // With `in`, the stream opens our file and never makes one.
    std::ofstream stream(temporary, std::ios::binary | std::ios::in);
    stream.imbue(std::locale::classic());
    fill(stream);
    stream.close();
    return !stream.fail();
  });
}

void OutputFile::write_by_name(const std::function<bool(const Path& temporary)>& fill) const {
  errno = 0;
  // A network file system may report a full disk only to fsync. EINVAL means that there is no sync.
  if (!fill(temporary_) || (fsync(descriptor_) != 0 && errno != EINVAL)) {
    throw write_error(path_, errno_message());
  }
}

void OutputFile::commit() {
  // Some file systems have no permissions to keep.
  if (struct stat old{}; stat(destination_.c_str(), &old) == 0) {
    fchmod(descriptor_, old.st_mode & 0777U);
  }
  if (std::rename(temporary_.c_str(), destination_.c_str()) != 0) {
    throw write_error(path_, errno_message());
  }
  committed_ = true;
}

void write_file(const Path& path, const std::function<void(std::ostream&)>& write) {
  OutputFile file(path);
  file.write(write);
  file.commit();
}

}  // namespace gramsmith::detail
