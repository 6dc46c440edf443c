#include <csignal>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include <gramsmith/experiments/files/graph_file.hpp>
#include <gramsmith/experiments/files/io/csv_output.hpp>
#include <gramsmith/experiments/files/io/output_file.hpp>

#include "experiments/files/reading.hpp"

namespace gramsmith::test {
namespace {

namespace fs = std::filesystem;

TEST_CASE("names stay text in a spreadsheet") {
  std::ostringstream stream;
  detail::write_clusters_csv(stream, {0, 1, 2, 3, 4, 5, 6},
                             {"007", "-5", "=1+1", "@home", "-inf", "a,b", "say \"x\""});
  CHECK(stream.str() ==
        "id,cluster\n007,0\n-5,1\n'=1+1,2\n'@home,3\n'-inf,4\n\"a,b\",5\n\"say \"\"x\"\"\",6\n");
}

TEST_CASE("a graph reads back bit for bit from every format, with its names") {
  const arma::mat graph{
      {1.0 / 3, 0, 0, 1e-310}, {0, 0, 0, 0}, {0, 0, 0, -0.1}, {1e-310, 0, -0.1, 1e300}};
  for (const std::string& extension : detail::graph_extensions()) {
    const Scratch scratch;
    const std::string path = scratch.path("graph" + extension);
    for (const Strings& names :
         {Strings{"a,b", "# 2", "é 3", "-1"}, Strings{"5", "10", "020", "21.5"},
          Strings{"@p", "id", "=1+1", "q"}, Strings{}}) {
      CAPTURE(path);
      CAPTURE(as_lines(names));
      const bool numbered = names.empty() && extension.starts_with(".edge");
      for (const bool sparse : {false, true}) {
        sparse ? write_graph(path, arma::sp_mat(graph), names) : write_graph(path, graph, names);
        const Dataset data = read_dataset(path);
        CHECK(identical(data.dense(), graph));
        CHECK(data.row_names == (numbered ? Strings{"0", "1", "2", "3"} : names));
      }
    }
    CHECK(scratch.file_count() == 1);
    write_graph(path, arma::sp_mat(2, 2));
    CHECK(identical(read_dataset(path).dense(), arma::zeros(2, 2)));
  }
}

TEST_CASE("a factor reads back from every format") {
  const Scratch scratch;
  const arma::mat factor{{0.1, -2}, {3, 4}, {5, 6}};
  for (const std::string& extension : detail::factor_extensions()) {
    write_factor(scratch.path("b" + extension), factor, {"p", "q", "r"});
    const Dataset data = read_dataset(scratch.path("b" + extension));
    CHECK(identical(data.values, factor));
    CHECK(data.row_names == Strings{"p", "q", "r"});
  }
}

TEST_CASE("what a format cannot hold is refused, and nothing is written") {
  const Scratch scratch;
  CHECK_REJECTS(write_graph(scratch.path("g.xlsx"), arma::eye(2, 2)), "must end in .npy,");
  CHECK_REJECTS(write_graph(scratch.path("g.npy"), arma::eye(2, 2), {"a"}), "1 names for 2 rows");
  CHECK_REJECTS(write_graph(scratch.path("g.edges"), arma::eye(2, 2), {"a", "a"}),
                "'a' is repeated");
  CHECK_REJECTS(write_graph(scratch.path("g.npz"), arma::eye(1, 1), {"M\xFCller"}), "not UTF-8");
  CHECK(scratch.file_count() == 0);
}

TEST_CASE("a full disk leaves the old graph in every format") {
  const Scratch scratch;
  rlimit usual{};
  REQUIRE(getrlimit(RLIMIT_FSIZE, &usual) == 0);
  const rlimit small{2'000, usual.rlim_max};
  const auto handler = std::signal(SIGXFSZ, SIG_IGN);
  for (const std::string& extension : detail::graph_extensions()) {
    const std::string path = scratch.write("graph" + extension, "old");
    std::string error;
    setrlimit(RLIMIT_FSIZE, &small);
    try {
      write_graph(path, arma::ones(50, 50));
    } catch (const std::runtime_error& failure) {
      error = failure.what();
    }
    setrlimit(RLIMIT_FSIZE, &usual);
    CHECK_MENTIONS(error, "cannot write");
    CHECK(scratch.read("graph" + extension) == "old");
  }
  static_cast<void>(std::signal(SIGXFSZ, handler));
  CHECK(scratch.file_count() == std::ssize(detail::graph_extensions()));
}

TEST_CASE("a write that fails leaves the old file and nothing else") {
  const Scratch scratch;
  const std::string path = scratch.write("out.csv", "old");
  CHECK_THROWS_WITH(detail::write_file(path,
                                       [](std::ostream& stream) {
                                         stream << "half" << std::flush;
                                         throw std::runtime_error("stopped");
                                       }),
                    "stopped");
  CHECK_THROWS_WITH(
      detail::write_file(path, [](std::ostream& stream) { stream.setstate(std::ios::badbit); }),
      doctest::Contains("cannot write"));
  CHECK(scratch.read("out.csv") == "old");
  CHECK(scratch.file_count() == 1);
}

TEST_CASE("a write follows a link and keeps the file's permissions") {
  const Scratch scratch;
  const std::string target = scratch.write("out.csv", "old");
  const fs::perms owner_only = fs::perms::owner_read | fs::perms::owner_write;
  fs::permissions(target, owner_only);
  fs::create_symlink(target, scratch.path("link.csv"));
  detail::write_file(scratch.path("link.csv"), [](std::ostream& stream) { stream << "new"; });
  CHECK(scratch.read("out.csv") == "new");
  CHECK(fs::status(target).permissions() == owner_only);
  CHECK(fs::is_symlink(scratch.path("link.csv")));
  CHECK(scratch.file_count() == 2);
}

TEST_CASE("a write follows a chain of links to a file that is not there yet, in every format") {
  const Scratch scratch;
  fs::create_directory(scratch.path("far"));
  for (const std::string& extension : detail::graph_extensions()) {
    fs::create_symlink("far/next" + extension, scratch.path("link" + extension));
    fs::create_symlink("graph" + extension, scratch.path("far/next" + extension));
    write_graph(scratch.path("link" + extension), arma::ones(3, 3));
    CHECK(fs::is_symlink(scratch.path("link" + extension)));
    CHECK(identical(read_dataset(scratch.path("far/graph" + extension)).dense(), arma::ones(3, 3)));
  }
}

TEST_CASE("a link to no folder, to itself or to a pipe is refused, and stays") {
  const Scratch scratch;
  REQUIRE(mkfifo(scratch.path("pipe").c_str(), 0600) == 0);
  for (const std::string target : {"absent/graph.csv", "link.csv", "pipe"}) {
    const std::string link = scratch.path("link.csv");
    fs::create_symlink(target, link);
    CHECK_REJECTS(detail::require_destination(link, "-o", {".csv"}), "cannot write");
    CHECK_THROWS_WITH(detail::write_file(link, [](std::ostream& stream) { stream << "new"; }),
                      doctest::Contains("cannot write"));
    CHECK(fs::read_symlink(link) == target);
    fs::remove(link);
  }
  CHECK(fs::is_fifo(scratch.path("pipe")));
  CHECK(scratch.file_count() == 1);
}

TEST_CASE("a new file has the permissions that the umask leaves, in every format") {
  const Scratch scratch;
  const mode_t usual = umask(027);
  for (const std::string& extension : detail::graph_extensions()) {
    write_graph(scratch.path("graph" + extension), arma::ones(2, 2));
    CHECK(fs::status(scratch.path("graph" + extension)).permissions() == fs::perms{0640});
  }
  umask(usual);
}

TEST_CASE("the temporary file is there before its writer opens it, and as private as the old") {
  const Scratch scratch;
  fs::permissions(scratch.write("out.csv", "old"), fs::perms{0600});
  const detail::OutputFile file(scratch.path("out.csv"));
  file.write_by_name([](const fs::path& temporary) {
    CHECK(fs::status(temporary).permissions() == fs::perms{0600});
    CHECK(temporary.filename().string().find(detail::concat('-', getpid(), '-')) ==
          std::string::npos);
    return true;
  });
}

/// Runs `work` in a child process, and returns the status that waitpid gives.
int status_of_child(const std::function<void()>& work) {
  const pid_t child = fork();
  if (child == 0) {
    const rlimit no_core{0, 0};
    setrlimit(RLIMIT_CORE, &no_core);
    work();
    _exit(0);
  }
  int status = 0;
  REQUIRE(waitpid(child, &status, 0) == child);
  return status;
}

TEST_CASE("a signal in mid-write leaves the old file and nothing else") {
  const Scratch scratch;
  const std::string path = scratch.write("out.csv", "old");
  const auto write_through = [&](int signal, sighandler_t handler) {
    return status_of_child([&] {
      static_cast<void>(std::signal(signal, handler));
      detail::write_file(path, [&](std::ostream& stream) {
        stream << "new" << std::flush;
        static_cast<void>(std::raise(signal));
      });
    });
  };
  for (const int signal : {SIGHUP, SIGINT, SIGTERM, SIGXCPU}) {
    CHECK(WTERMSIG(write_through(signal, SIG_DFL)) == signal);
    CHECK(scratch.read("out.csv") == "old");
    CHECK(scratch.file_count() == 1);
  }
  // As under nohup.
  CHECK(write_through(SIGHUP, SIG_IGN) == 0);
  CHECK(scratch.read("out.csv") == "new");
}

TEST_CASE("a signal inside matio or libzip leaves nothing either") {
  const Scratch scratch;
  for (const std::string& extension : detail::graph_extensions()) {
    const int status = status_of_child([&] {
      const rlimit small{2'000, 2'000};
      setrlimit(RLIMIT_FSIZE, &small);
      static_cast<void>(std::signal(SIGXFSZ, SIG_DFL));
      write_graph(scratch.path("graph" + extension), arma::ones(50, 50));
    });
    CHECK(WTERMSIG(status) == SIGXFSZ);
    CHECK(scratch.file_count() == 0);
  }
}

}  // namespace
}  // namespace gramsmith::test
