#include <algorithm>
#include <array>
#include <cerrno>
#include <cmath>
#include <cstdio>
#include <fcntl.h>
#include <memory>
#include <spawn.h>
#include <sys/wait.h>
#include <system_error>
#include <unistd.h>

#include <boost/algorithm/string/trim.hpp>

#include <gramsmith/experiments/reports/document.hpp>
#include <gramsmith/experiments/reports/gnuplot.hpp>
#include <gramsmith/framework/base/errors.hpp>

namespace gramsmith::detail {
namespace {

struct Closer {
  void operator()(std::FILE* file) const { static_cast<void>(std::fclose(file)); }
};

using OpenFile = std::unique_ptr<std::FILE, Closer>;

std::string read_to_end(std::FILE* file) {
  std::string bytes;
  std::array<char, 1U << 16U> chunk{};
  while (const std::size_t count = std::fread(chunk.data(), 1, chunk.size(), file)) {
    bytes.append(chunk.data(), count);
  }
  return bytes;
}

/// The script goes through a nameless file, so no path reaches gnuplot or a shell. The picture
/// comes through a pipe, since gnuplot reports success when a full disk has cut its output short.
std::optional<std::string> run_gnuplot(const std::string& script) {
  const OpenFile input(std::tmpfile());
  const OpenFile complaints(std::tmpfile());
  std::array<int, 2> ends{};
  if (!input || !complaints ||
      std::fwrite(script.data(), 1, script.size(), input.get()) != script.size() ||
      std::fseek(input.get(), 0, SEEK_SET) != 0 || pipe2(ends.data(), O_CLOEXEC) != 0) {
    throw std::system_error(errno, std::generic_category(),
                            "cannot write a temporary file for the figure");
  }
  const OpenFile output(fdopen(ends[0], "r"));
  posix_spawn_file_actions_t redirections{};
  posix_spawn_file_actions_init(&redirections);
  posix_spawn_file_actions_adddup2(&redirections, fileno(input.get()), STDIN_FILENO);
  posix_spawn_file_actions_adddup2(&redirections, ends[1], STDOUT_FILENO);
  posix_spawn_file_actions_adddup2(&redirections, fileno(complaints.get()), STDERR_FILENO);
  std::string program = "gnuplot";
  std::string no_startup_files = "--default-settings";
  std::array arguments{program.data(), no_startup_files.data(), static_cast<char*>(nullptr)};
  pid_t child = 0;
  const int error =
      posix_spawnp(&child, program.c_str(), &redirections, nullptr, arguments.data(), environ);
  posix_spawn_file_actions_destroy(&redirections);
  close(ends[1]);
  if (error == ENOENT) {
    return std::nullopt;
  }
  if (error != 0) {
    throw std::system_error(error, std::generic_category(), "cannot start gnuplot");
  }
  std::string picture = output ? read_to_end(output.get()) : "";
  int status = 0;
  if (waitpid(child, &status, 0) != child || status != 0 || picture.empty()) {
    const std::string cause = std::fseek(complaints.get(), 0, SEEK_SET) == 0
                                  ? boost::algorithm::trim_copy(read_to_end(complaints.get()))
                                  : "";
    throw std::runtime_error(
        concat("gnuplot failed to draw the figure", cause.empty() ? "" : ": ", cause));
  }
  return picture;
}

}  // namespace

std::string Plot::margins(std::size_t x, std::size_t y, std::size_t across, std::size_t up) const {
  const auto share = [](std::size_t part, std::size_t whole) {
    return static_cast<double>(part) / static_cast<double>(whole);
  };
  return concat("set lmargin at screen ", share(x, width), "; set rmargin at screen ",
                share(x + across, width), "; set bmargin at screen ", share(y, height),
                "; set tmargin at screen ", share(y + up, height), '\n');
}

std::size_t label_width(const Texts& labels) {
  return 30 +
         (7 * std::min<std::size_t>(std::ranges::max(labels, {}, &std::string::size).size(), 63));
}

double tic_step(double range) {
  const double rough = range / 5;
  const double decade = std::pow(10.0, std::floor(std::log10(rough)));
  constexpr std::array round_steps{1.0, 2.0, 5.0, 10.0};
  return decade * *std::lower_bound(round_steps.begin(), round_steps.end() - 1, rough / decade);
}

// Between single quotes only the quote itself is special. gnuplot 5.4 misreads a doubled one at the
// start of a string, so it becomes a typographic one.
std::string gnuplot_string(const std::string& text, std::size_t most_letters) {
  std::string quoted = "'";
  std::size_t letters = 0;
  for (const char byte : printable(text)) {
    const bool continues = (static_cast<unsigned char>(byte) & 0xC0U) == 0x80U;
    if (!continues && ++letters > most_letters) {
      quoted += "...";
      break;
    }
    quoted += byte == '\'' ? std::string_view("’") : std::string_view(&byte, 1);
  }
  return quoted + '\'';
}

std::string script_of(const Plot& plot) {
  const std::string pixels = concat(plot.width, ',', plot.height);
  const auto inches = [](std::size_t size) { return static_cast<double>(size) / 100; };
  return concat("# gnuplot FILE.gp > FILE.svg, or gnuplot -e \"format='pdf'\" FILE.gp > FILE.pdf\n",
                "if (!exists('format')) { format = 'svg' }\nset encoding utf8\n",
                "if (format eq 'svg') { set terminal svg size ", pixels,
                " font 'sans-serif,13' background 'white' noenhanced }\n",
                "if (format eq 'pdf') { set terminal pdfcairo size ", inches(plot.width), "in,",
                inches(plot.height), "in font 'sans,13' noenhanced }\n",
                "if (format eq 'png') { set terminal pngcairo size ", pixels,
                " font 'sans,10' noenhanced }\n", plot.commands);
}

std::optional<std::string> draw(const Plot& plot, std::string_view format) {
  return run_gnuplot(concat("format = '", format, "'\n", script_of(plot)));
}

}  // namespace gramsmith::detail
