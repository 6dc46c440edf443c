#include <algorithm>
#include <array>
#include <cstdint>
#include <new>

#include <boost/endian/conversion.hpp>

#define ZLIB_CONST
#include <zlib.h>

#include <gramsmith/experiments/files/binary/mat_file.hpp>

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
  const auto* word = reinterpret_cast<const unsigned char*>(&bytes[place]);
  return big_endian ? boost::endian::load_big_u32(word) : boost::endian::load_little_u32(word);
}

// After its flags, an object has three texts: its name, "MCOS" and its class.
std::optional<Listing> object_in(std::string_view variable, bool big_endian) {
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
  return list_object(texts[0], texts[2]);
}

/// Checks the lengths and checksums of a version 5 MAT file, and finds its objects. matio does none
/// of this: it returns whatever was in memory past the end of a file, wrong numbers from a damaged
/// one, and objects without their names.
std::vector<Listing> scan_variables(const Path& path) {
  const MappedFile file(path);
  const std::string_view bytes = file.bytes();
  const std::uintmax_t size = bytes.size();
  const bool big_endian = size > 126 && bytes[126] == 'M';
  const auto word_at = [&](std::uintmax_t place) { return word_in(bytes, place, big_endian); };
  // After the header, each variable and each of its parts begins with its type and its length.
  const auto end_of = [&](std::uintmax_t start) {
    // A part of up to four bytes has its length in the upper half of its type.
    const std::uintmax_t end = start + 8 + (word_at(start) >> 16 == 0 ? word_at(start + 4) : 0);
    if (end > size) {
      reject("is cut short: it should have at least ", end, " bytes, but has ", size);
    }
    return end;
  };
  std::vector<Listing> objects;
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

/// The first problem that matio logged. It may still hand back a variable that is partly filled.
std::string& matio_complaint() {
  thread_local std::string first;
  return first;
}

class Mat5File final : public MatFile {
 public:
  explicit Mat5File(const Path& path) {
    // Newer versions of matio pass a const message.
    Mat_LogInitFunc("gramsmith", [](int level, auto* message) {
      if (level <= MATIO_LOG_LEVEL_WARNING && matio_complaint().empty()) {
        matio_complaint() = message;
      }
    });
    file_.reset(Mat_Open(path.c_str(), MAT_ACC_RDONLY));
    if (!file_) {
      reject("is not a MAT file; from MATLAB or Octave, save it with -v7");
    }
    const std::vector<Listing> objects =
        Mat_GetVersion(file_.get()) == MAT_FT_MAT5 ? scan_variables(path) : std::vector<Listing>();
    Mat_Rewind(file_.get());
    while (const MatVariable variable{Mat_VarReadNextInfo(file_.get())}) {
      // The objects' contents come last, in a variable without a name.
      if (variable->name != nullptr && *variable->name != '\0' &&
          std::ranges::count(objects, variable->name, &Listing::name) == 0) {
        add(variable->class_type == MAT_C_OBJECT ? list_object(variable->name, "")
                                                 : list_variable(variable->name, variable.get()));
      }
    }
    for (const Listing& object : objects) {
      add(object);
    }
  }

 private:
  [[nodiscard]] MatVariable load(const std::string& name) const override {
    const auto read = [&](auto reader) {
      matio_complaint().clear();
      MatVariable variable{reader(file_.get(), name.c_str())};
      if (!variable || !matio_complaint().empty() ||
          shape_of(variable.get()) == Listing::Shape::unreadable) {
        reject("is damaged: '", name, "' cannot be read. ", matio_complaint());
      }
      return variable;
    };
    const MatVariable outline = read(Mat_VarReadInfo);
    require_storable(*outline);
    for (std::size_t index = 0;
         outline->class_type == MAT_C_CELL && index < outline->dims[0] * outline->dims[1];
         ++index) {
      const matvar_t* cell = cell_at(*outline, index);
      if (cell == nullptr) {
        break;
      }
      if (shape_of(cell) != Listing::Shape::unreadable && cell->dims[0] > 0 && cell->dims[1] > 0) {
        require_storable(*cell);
      }
    }
    return read(Mat_VarRead);
  }

  std::unique_ptr<mat_t, int (*)(mat_t*)> file_{nullptr, Mat_Close};
};

}  // namespace

std::unique_ptr<VariableFile> open_mat5(const Path& path) {
  return std::make_unique<Mat5File>(path);
}

}  // namespace gramsmith::detail
