#include <cerrno>
#include <system_error>
#include <unistd.h>

#define ZLIB_CONST
#include <zlib.h>

#include <gramsmith/experiments/files/io/text_stream.hpp>

namespace gramsmith::detail {
namespace {

// Tables of measurements pack to a half or a tenth, and text that only repeats to a thousandth.
constexpr std::size_t max_packing_ratio = 200;
constexpr std::size_t bytes_at_any_ratio = 100'000'000;

gzFile open_text(const Path& path) {
  if (path == "-") {
    return gzdopen(dup(STDIN_FILENO), "rb");
  }
  require_readable(path);
  return gzopen(path.c_str(), "rbe");
}

}  // namespace

TextStream::TextStream(const Path& path) : file_(open_text(path), gzclose) {
  if (!file_) {
    reject("cannot be read: ", std::generic_category().message(errno));
  }
}

std::size_t TextStream::read(std::span<char> room) {
  const int count = gzread(file_.get(), room.data(), static_cast<unsigned>(room.size()));
  int status = Z_OK;
  gzerror(file_.get(), &status);
  if (status == Z_ERRNO) {
    reject("cannot be read to its end: ", std::generic_category().message(errno));
  }
  if (status != Z_OK) {
    reject("is a gzip file that is ", status == Z_BUF_ERROR ? "cut short" : "damaged");
  }
  unpacked_ += static_cast<std::size_t>(count);
  if (unpacked_ > bytes_at_any_ratio && gzdirect(file_.get()) == 0) {
    // A pipe has no offset, and may be endless whether it is packed or not.
    const auto packed = gzoffset(file_.get());
    if (packed > 0 && unpacked_ / max_packing_ratio > static_cast<std::size_t>(packed)) {
      reject("is past the limit for gzip: it unpacks to over ", bytes_at_any_ratio / 1'000'000,
             " MB and ", max_packing_ratio, " times its size; if that is right, unpack it first");
    }
  }
  return static_cast<std::size_t>(count);
}

std::string text_extension_of(const Path& path) {
  return extension_of(extension_of(path) == ".gz" ? path.stem() : path);
}

}  // namespace gramsmith::detail
