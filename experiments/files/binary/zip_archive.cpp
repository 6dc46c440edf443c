#include <algorithm>
#include <zip.h>

#include <gramsmith/experiments/files/binary/zip_archive.hpp>
#include <gramsmith/experiments/files/io/output_file.hpp>
#include <gramsmith/framework/base/memory.hpp>

namespace gramsmith::detail {
namespace {

/// A libzip source that is a new archive in a stream. Given a path, libzip would make a temporary
/// file of its own, which it does not sync and which a signal leaves behind.
zip_int64_t archive_in_stream(void* state, void* data, zip_uint64_t size,
                              zip_source_cmd_t command) {
  std::ostream& stream = *static_cast<std::ostream*>(state);
  switch (command) {
    case ZIP_SOURCE_SUPPORTS:
      return ZIP_SOURCE_SUPPORTS_WRITABLE;
    case ZIP_SOURCE_STAT:
      zip_stat_init(static_cast<zip_stat_t*>(data));
      return sizeof(zip_stat_t);
    case ZIP_SOURCE_WRITE:
      stream.write(static_cast<const char*>(data), static_cast<std::streamsize>(size));
      return stream ? static_cast<zip_int64_t>(size) : -1;
    case ZIP_SOURCE_TELL_WRITE:
      return stream.tellp();
    case ZIP_SOURCE_SEEK_WRITE: {
      const auto& seek = *static_cast<const zip_source_args_seek_t*>(data);
      const auto from = seek.whence == SEEK_CUR ? std::ios::cur : std::ios::end;
      return stream.seekp(seek.offset, seek.whence == SEEK_SET ? std::ios::beg : from) ? 0 : -1;
    }
    case ZIP_SOURCE_ERROR: {
      zip_error_t error{};
      zip_error_init_with_code(&error, ZIP_ER_WRITE);
      return zip_error_to_data(&error, data, size);
    }
    default:
      // There is nothing to read, and the stream's owner commits it.
      return 0;
  }
}

bool add_member(zip_t* archive, const std::string& name, const std::string& bytes) {
  zip_source_t* source = zip_source_buffer(archive, bytes.data(), bytes.size(), 0);
  const zip_int64_t index = zip_file_add(archive, name.c_str(), source, 0);
  if (index < 0) {
    zip_source_free(source);
    return false;
  }
  return zip_set_file_compression(archive, static_cast<zip_uint64_t>(index), ZIP_CM_STORE, 0) == 0;
}

}  // namespace

ZipArchive::ZipArchive(const Path& path) {
  require_readable(path);
  zip_t* archive = zip_open(path.c_str(), ZIP_RDONLY, nullptr);
  if (archive == nullptr) {
    reject("is not a zip archive, or is cut short");
  }
  archive_.reset(archive, zip_discard);
  for (zip_int64_t index = 0; index < zip_get_num_entries(archive, 0); ++index) {
    if (const char* name = zip_get_name(archive, static_cast<zip_uint64_t>(index), 0)) {
      members_.emplace_back(name);
    }
  }
}

std::string ZipArchive::read(const std::string& member, std::uint64_t most) const {
  zip_stat_t claimed{};
  const std::unique_ptr<zip_file_t, int (*)(zip_file_t*)> file(
      zip_fopen(archive_.get(), member.c_str(), 0), zip_fclose);
  if (!file || zip_stat(archive_.get(), member.c_str(), 0, &claimed) != 0) {
    reject(excerpt(member), " cannot be read: ", zip_strerror(archive_.get()));
  }
  const std::uint64_t wanted = std::min(claimed.size, most);
  require_bytes(2.0 * static_cast<double>(wanted), excerpt(member));
  // It grows with what is really there. Reading to the end makes libzip compare the checksum.
  constexpr std::size_t chunk = std::size_t{64} << 10;
  std::string bytes;
  for (zip_int64_t count = 1; count > 0 && bytes.size() <= wanted;) {
    const std::size_t filled = bytes.size();
    bytes.resize(filled + chunk);
    count = zip_fread(file.get(), &bytes[filled], chunk);
    if (count < 0) {
      reject("is damaged: ", excerpt(member), " cannot be read: ", zip_file_strerror(file.get()));
    }
    bytes.resize(filled + static_cast<std::size_t>(count));
  }
  if (wanted == claimed.size && bytes.size() != wanted) {
    reject("is damaged: ", excerpt(member), " is not of its stated size");
  }
  bytes.resize(std::min<std::uint64_t>(bytes.size(), wanted));
  return bytes;
}

void write_zip(const Path& path, const std::vector<std::pair<std::string, std::string>>& members) {
  write_file(path, [&](std::ostream& stream) {
    zip_source_t* target = zip_source_function_create(archive_in_stream, &stream, nullptr);
    zip_t* archive = zip_open_from_source(target, ZIP_CREATE | ZIP_TRUNCATE, nullptr);
    if (archive == nullptr) {
      zip_source_free(target);
      throw std::bad_alloc();
    }
    const bool added = std::ranges::all_of(members, [&](const auto& member) {
      return add_member(archive, member.first, member.second);
    });
    if (!added || zip_close(archive) != 0) {
      zip_discard(archive);
      stream.setstate(std::ios::failbit);
    }
  });
}

}  // namespace gramsmith::detail
