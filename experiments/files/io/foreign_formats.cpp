#include <array>

#include <gramsmith/experiments/files/io/foreign_formats.hpp>
#include <gramsmith/framework/base/errors.hpp>

namespace gramsmith::detail {
namespace {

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

}  // namespace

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

}  // namespace gramsmith::detail
