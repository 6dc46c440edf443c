#include <array>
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

using namespace std::string_view_literals;

struct ForeignFormat {
  std::string_view magic;
  std::string_view message;
  /// Where several formats begin alike.
  std::string_view extension{};
};

constexpr auto foreign_formats = std::to_array<ForeignFormat>({
    {"PK\3\4", "is a zip archive; unpack it first", ".zip"},
    {"PK\3\4",
     "is a workbook or another zip archive; save the sheet as CSV, or unpack the archive"},
    {"\xD0\xCF\x11\xE0", "is an Excel workbook; save the sheet as CSV"},
    {"PAR1\x15", "is a Parquet file; convert it with pandas.read_parquet(FILE).to_csv(…)"},
    {"PAR1", "is a Parquet file; convert it with pandas.read_parquet(FILE).to_csv(…)", ".parquet"},
    {"ARROW1\0"sv, "is a Feather file; convert it with pandas.read_feather(FILE).to_csv(…)"},
    {"\x89HDF",
     "is an AnnData h5ad file; convert it with anndata.read_h5ad(FILE).to_df().to_csv(…), or "
     "give its matrix to the Python estimators",
     ".h5ad"},
    {"\x89HDF", "is an HDF5 file; read the matrix with h5py, and save it with numpy.save"},
    {"\xFF\xFE", "is UTF-16 text; save it as UTF-8, or convert it with iconv -f UTF-16 -t UTF-8"},
    {"\xFE\xFF", "is UTF-16 text; save it as UTF-8, or convert it with iconv -f UTF-16 -t UTF-8"},
    {"\x93NUMPY", "is a NumPy array, which is read from an unpacked file whose name ends in .npy"},
    {"MATLAB 5.0 MAT",
     "is a MAT file, which is read from an unpacked file whose name ends in .mat"},
    {"MATLAB 7.3 MAT",
     "is a MAT file, which is read from an unpacked file whose name ends in .mat"},
    {"BZh91AY", "is packed with bzip2; unpack it first, or pipe it in through bzcat"},
    {"\3757zXZ", "is packed with xz; unpack it first, or pipe it in through xzcat"},
    {"\x28\xB5\x2F\xFD", "is packed with zstd; unpack it first, or pipe it in through zstdcat"},
});

/// Refuses a file that is no text of ours by its first bytes, with its format and the way in.
void refuse_foreign_format(std::string_view start, std::string_view extension) {
  for (const ForeignFormat& format : foreign_formats) {
    if (start.starts_with(format.magic) &&
        (format.extension.empty() || format.extension == extension)) {
      reject(format.message);
    }
  }
  if (start.substr(0, 2000).find("<graphml") != std::string_view::npos) {
    reject("is a GraphML file; convert it with networkx.write_gml(networkx.read_graphml(FILE), …)");
  }
}

gzFile open_text(const Path& path) {
  if (path == "-") {
    return gzdopen(dup(STDIN_FILENO), "rb");
  }
  require_readable(path);
  return gzopen(path.c_str(), "rbe");
}

}  // namespace

TextStream::TextStream(const Path& path)
    : extension_(text_extension_of(path)), file_(open_text(path), gzclose) {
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
  if (unpacked_ == 0) {
    refuse_foreign_format({room.data(), static_cast<std::size_t>(count)}, extension_);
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
