#include <array>
#include <cstdint>
#include <new>
#include <optional>

#include <matio.h>
#define ZLIB_CONST
#include <zlib.h>

#include <gramsmith/experiments/files/binary/mat_integrity.hpp>

namespace gramsmith::detail {
namespace {

/// Returns its first bytes. A stream that only lacks its end passes, since some writers leave that
/// out.
std::string require_sound_stream(std::string_view packed) {
  z_stream stream{};
  if (inflateInit(&stream) != Z_OK) {
    throw std::bad_alloc();
  }
  stream.next_in = reinterpret_cast<const Bytef*>(packed.data());
  stream.avail_in = static_cast<uInt>(packed.size());
  std::vector<Bytef> discarded(std::size_t{64} << 10);
  std::string head;
  int status = Z_OK;
  while (status == Z_OK) {
    stream.next_out = discarded.data();
    stream.avail_out = static_cast<uInt>(discarded.size());
    status = inflate(&stream, Z_NO_FLUSH);
    if (head.empty()) {
      head.assign(discarded.data(), stream.next_out);
    }
  }
  inflateEnd(&stream);
  if (status != Z_STREAM_END && status != Z_BUF_ERROR) {
    reject("is damaged: a compressed variable does not unpack");
  }
  return head;
}

std::uintmax_t word_in(std::string_view bytes, std::uintmax_t place, bool big_endian) {
  std::uintmax_t word = 0;
  for (int byte = 0; byte < 4; ++byte) {
    word |= std::uintmax_t{static_cast<unsigned char>(bytes[place + byte])}
            << (8 * (big_endian ? 3 - byte : byte));
  }
  return word;
}

// After its flags, an object has three texts: its name, "MCOS" and its class.
std::optional<MatObject> object_in(std::string_view variable, bool big_endian) {
  constexpr std::uintmax_t flags = 16;
  std::uintmax_t place = flags + 8;
  if (variable.size() < place || (word_in(variable, flags, big_endian) & 0xFF) != MAT_C_OPAQUE) {
    return std::nullopt;
  }
  std::array<std::string, 3> texts;
  for (std::string& text : texts) {
    if (place + 8 > variable.size()) {
      return std::nullopt;
    }
    const std::uintmax_t short_length = word_in(variable, place, big_endian) >> 16;
    text = short_length > 0 ? variable.substr(place + 4, short_length)
                            : variable.substr(place + 8, word_in(variable, place + 4, big_endian));
    place += 8 + (short_length > 0 ? 0 : (text.size() + 7) / 8 * 8);
  }
  return MatObject{texts[0], texts[2].empty() ? "object" : texts[2]};
}

}  // namespace

// After the header, each variable and each of its parts begins with its type and its length.
std::vector<MatObject> scan_variables(const Path& path) {
  const MappedFile file(path);
  const std::string_view bytes = file.bytes();
  const std::uintmax_t size = bytes.size();
  const bool big_endian = size > 126 && bytes[126] == 'M';
  const auto word_at = [&](std::uintmax_t place) { return word_in(bytes, place, big_endian); };
  const auto end_of = [&](std::uintmax_t start) {
    // A part of up to four bytes has its length in the upper half of its type.
    const std::uintmax_t end = start + 8 + (word_at(start) >> 16 == 0 ? word_at(start + 4) : 0);
    if (end > size) {
      reject("is cut short: it should have at least ", end, " bytes, but has ", size);
    }
    return end;
  };
  std::vector<MatObject> objects;
  for (std::uintmax_t start = 128; start + 8 <= size; start = end_of(start)) {
    const std::string_view variable = bytes.substr(start, end_of(start) - start);
    if (auto object = word_at(start) == MAT_T_COMPRESSED
                          ? object_in(require_sound_stream(variable.substr(8)), big_endian)
                          : object_in(variable, big_endian)) {
      objects.push_back(std::move(*object));
    }
    const std::uintmax_t end = word_at(start) == MAT_T_MATRIX ? end_of(start) : 0;
    for (std::uintmax_t part = start + 8; part + 8 <= end;) {
      part += (end_of(part) - part + 7) / 8 * 8;
    }
  }
  return objects;
}

}  // namespace gramsmith::detail
