#pragma once

#include <algorithm>
#include <map>

#include <boost/tokenizer.hpp>

#include <gramsmith/experiments/data/synthetic.hpp>
#include <gramsmith/experiments/study/study.hpp>

#include "experiments/cli/program.hpp"
#include "support/checks.hpp"
#include "support/skips.hpp"

namespace gramsmith::test {

using CsvRow = std::map<std::string, std::string>;
using CsvRows = std::vector<CsvRow>;

/// The command line, with 45 points of three overlapping classes in points.csv.
struct Studies : Program {
  detail::Blobs data = detail::blobs(45, 3, 2.0, 1);

  Studies() {
    std::ostringstream text;
    text << std::setprecision(17) << "x,y,z,class\n";
    for (arma::uword point = 0; point < data.classes.n_elem; ++point) {
      for (const double value : data.features.row(point).eval()) {
        text << value << ',';
      }
      text << "c" << data.classes[point] << '\n';
    }
    put("points.csv", text.str());
  }

  /// Writes study.toml: `top`, the data set, and then `tables`. Returns its path.
  // NOLINTNEXTLINE(modernize-use-nodiscard): few tests need it.
  std::string put_study(const std::string& top, const std::string& tables = "") const {
    return write("study.toml",
                 top + "\n[[datasets]]\nfile = 'points.csv'\nlabel-column = 'class'\n" + tables);
  }

  [[nodiscard]] CsvRows table(const std::string& name) const {
    std::istringstream lines(read(name));
    Strings header;
    CsvRows rows;
    for (std::string line; std::getline(lines, line);) {
      const boost::tokenizer cells(line, boost::escaped_list_separator<char>("", ",", "\""));
      if (header.empty()) {
        header.assign(cells.begin(), cells.end());
        continue;
      }
      CsvRow& row = rows.emplace_back();
      for (const std::string& cell : cells) {
        row[header.at(row.size())] = cell;
      }
      REQUIRE(row.size() == header.size());
    }
    return rows;
  }

  /// The rows of a folder's trials.csv, without their times.
  [[nodiscard]] CsvRows trials(const std::string& folder) const {
    CsvRows rows = table(folder + "/trials.csv");
    REQUIRE(!rows.empty());
    for (CsvRow& row : rows) {
      std::erase_if(row, [](const auto& cell) { return cell.first.ends_with("seconds"); });
    }
    return rows;
  }

  void check_refused(const std::string& line, const std::string& cause) const {
    const Run outcome = run(line);
    CHECK_MESSAGE(outcome.code == 2, line, "\n", outcome.err);
    CHECK_MENTIONS(outcome.err, cause.c_str());
  }
};

inline CsvRows where(CsvRows rows, const std::string& column, const std::string& value) {
  std::erase_if(rows, [&](const CsvRow& row) { return row.at(column) != value; });
  return rows;
}

inline arma::vec numbers_in(const CsvRows& rows, const std::string& column) {
  arma::vec numbers(rows.size());
  std::ranges::transform(rows, numbers.begin(),
                         [&](const CsvRow& row) { return std::stod(row.at(column)); });
  return numbers;
}

/// The names in a column, once each and in order.
inline Strings names_in(const CsvRows& rows, const std::string& column) {
  Strings names;
  for (const CsvRow& row : rows) {
    if (std::ranges::count(names, row.at(column)) == 0) {
      names.push_back(row.at(column));
    }
  }
  return names;
}

}  // namespace gramsmith::test
