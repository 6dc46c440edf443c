#include <gramsmith/experiments/files/delimited/delimited.hpp>
#include <gramsmith/experiments/files/delimited/names_file.hpp>
#include <gramsmith/experiments/files/io/csv_output.hpp>
#include <gramsmith/experiments/files/io/output_file.hpp>
#include <gramsmith/experiments/pipeline/message.hpp>

namespace gramsmith::detail {

Path names_file_of(const Path& path) { return path.string() + ".names.csv"; }

void write_with_names(const Path& path, const Texts& names,
                      const std::function<void(std::ostream&)>& write) {
  OutputFile matrix(path);
  matrix.write(write);
  // The names change only once the matrix is safely on the disk.
  if (names.empty()) {
    std::filesystem::remove(names_file_of(path));
  } else {
    write_file(names_file_of(path), [&](std::ostream& list) {
      list << "row,name\n";
      for (std::size_t row = 0; row < names.size(); ++row) {
        write_text(list << row << ',', names[row]);
        list << '\n';
      }
    });
  }
  matrix.commit();
}

void read_names_beside(const Path& path, Dataset& data) {
  const Path file = names_file_of(path);
  if (std::error_code ignored; !std::filesystem::exists(file, ignored)) {
    return;
  }
  const std::vector<Row> rows =
      naming_file(file, [&] { return split_rows(read_lines(file), ','); });
  if (rows.size() != data.rows() + 1 || rows.front().cells != Texts{"row", "name"}) {
    data.notes.push_back(
        concat(file.string(), " is no list of ", data.rows(), " names and was left out"));
    return;
  }
  for (auto row = rows.begin() + 1; row != rows.end(); ++row) {
    data.row_names.push_back(row->cells.back());
  }
  data.notes.push_back(file.string() + " names the rows");
}

}  // namespace gramsmith::detail
