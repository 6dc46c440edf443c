#pragma once

#include <sstream>
#include <string>

#include <armadillo>
#include <boost/algorithm/string/replace.hpp>
#include <doctest/doctest.h>
#include <nlohmann/json.hpp>

#include <gramsmith/experiments/cli/arguments.hpp>
#include <gramsmith/experiments/files/dataset.hpp>

#include "experiments/scratch.hpp"

namespace gramsmith::test {

struct Run {
  int code;
  std::string out;
  std::string err;
};

/// The command line, in process, with a folder of its own.
struct Program : Scratch {
  /// Arguments are separated by spaces, `''` is an empty one, and `@name` is a file in the folder.
  [[nodiscard]] Run run(const std::string& line) const {
    Strings arguments;
    std::istringstream words(line);
    for (std::string word; words >> word;) {
      arguments.push_back(word == "''" ? ""
                                       : boost::algorithm::replace_all_copy(word, "@", path("")));
    }
    std::ostringstream out;
    std::ostringstream err;
    const detail::ExitCode code = detail::run_command_line(arguments, {out, err});
    return {static_cast<int>(code), out.str(), err.str()};
  }

  Run succeed(const std::string& line) const {  // NOLINT(modernize-use-nodiscard): it also checks.
    Run outcome = run(line);
    REQUIRE_MESSAGE(outcome.code == 0, line, "\n", outcome.err);
    return outcome;
  }

  void put(const std::string& name, std::string_view text) const {
    static_cast<void>(write(name, text));
  }

  void put_matrix(const std::string& name, const arma::mat& matrix) const {
    REQUIRE(matrix.save(path(name), arma::csv_ascii));
  }

  [[nodiscard]] arma::mat matrix(const std::string& name) const {
    return read_dataset(path(name)).dense();
  }

  [[nodiscard]] nlohmann::json json(const std::string& name) const {
    return nlohmann::json::parse(read(name));
  }
};

/// The second column of `id,cluster` text, run together as in "0011".
inline std::string clusters_in(const std::string& csv) {
  std::istringstream lines(csv.substr(csv.find('\n') + 1));
  std::string clusters;
  for (std::string line; std::getline(lines, line);) {
    clusters += line.substr(line.rfind(',') + 1);
  }
  return clusters;
}

inline arma::mat cliques(arma::uword count, arma::uword size) {
  return arma::kron(arma::eye(count, count), arma::ones(size, size));
}

}  // namespace gramsmith::test
