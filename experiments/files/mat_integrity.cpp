#include <cstdint>
#include <new>

#include <matio.h>
#define ZLIB_CONST
#include <zlib.h>

#include <gramsmith/experiments/files/mat_integrity.hpp>

namespace gramsmith::detail {
namespace {

/// A stream that only lacks its end passes, since some writers leave that out.
void require_sound_stream(std::string_view packed) {
  z_stream stream{};
  if (inflateInit(&stream) != Z_OK) {
    throw std::bad_alloc();
  }
  stream.next_in = reinterpret_cast<const Bytef*>(packed.data());
  stream.avail_in = static_cast<uInt>(packed.size());
  std::vector<Bytef> discarded(std::size_t{64} << 10);
  int status = Z_OK;
  while (status == Z_OK) {
    stream.next_out = discarded.data();
    stream.avail_out = static_cast<uInt>(discarded.size());
    status = inflate(&stream, Z_NO_FLUSH);
  }
  inflateEnd(&stream);
  if (status != Z_STREAM_END && status != Z_BUF_ERROR) {
    reject("is damaged: a compressed variable does not unpack");
  }
}

}  // namespace

// After the header, each variable and each of its parts begins with its type and its length.
void require_whole_variables(const Path& path) {
  const MappedFile file(path);
  const std::string_view bytes = file.bytes();
  const std::uintmax_t size = bytes.size();
  const auto word_at = [&](std::uintmax_t place) {
    const bool big_endian = bytes[126] == 'M';
    std::uintmax_t word = 0;
    for (int byte = 0; byte < 4; ++byte) {
      word |= std::uintmax_t{static_cast<unsigned char>(bytes[place + byte])}
              << (8 * (big_endian ? 3 - byte : byte));
    }
    return word;
  };
  const auto end_of = [&](std::uintmax_t start) {
    // A part of up to four bytes has its length in the upper half of its type.
    const std::uintmax_t end = start + 8 + (word_at(start) >> 16 == 0 ? word_at(start + 4) : 0);
    if (end > size) {
      reject("is cut short: it should have at least ", end, " bytes, but has ", size);
    }
    return end;
  };
  for (std::uintmax_t start = 128; start + 8 <= size; start = end_of(start)) {
    if (word_at(start) == MAT_T_COMPRESSED) {
      require_sound_stream(bytes.substr(start + 8, end_of(start) - start - 8));
    }
    const std::uintmax_t end = word_at(start) == MAT_T_MATRIX ? end_of(start) : 0;
    for (std::uintmax_t part = start + 8; part + 8 <= end;) {
      part += (end_of(part) - part + 7) / 8 * 8;
    }
  }
}

}  // namespace gramsmith::detail
