#include <algorithm>
#include <zip.h>

#include <gramsmith/experiments/files/zip_archive.hpp>
#include <gramsmith/framework/memory.hpp>

namespace gramsmith::detail {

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
  replace_file(path, [&](const Path& partial) {
    zip_t* archive = zip_open(partial.c_str(), ZIP_CREATE | ZIP_TRUNCATE, nullptr);
    if (archive == nullptr) {
      return false;
    }
    const bool added = std::ranges::all_of(members, [&](const auto& member) {
      zip_source_t* source =
          zip_source_buffer(archive, member.second.data(), member.second.size(), 0);
      const zip_int64_t index = zip_file_add(archive, member.first.c_str(), source, 0);
      if (index < 0) {
        zip_source_free(source);
        return false;
      }
      return zip_set_file_compression(archive, static_cast<zip_uint64_t>(index), ZIP_CM_STORE, 0) ==
             0;
    });
    if (added && zip_close(archive) == 0) {
      return true;
    }
    zip_discard(archive);
    return false;
  });
}

}  // namespace gramsmith::detail
