#include <array>
#include <cerrno>
#include <cstdio>
#include <memory>
#include <spawn.h>
#include <sys/wait.h>
#include <system_error>
#include <unistd.h>

#include <gramsmith/experiments/cli/figure.hpp>
#include <gramsmith/experiments/files/bytes.hpp>
#include <gramsmith/framework/errors.hpp>
#include <gramsmith/framework/kernels/views.hpp>

namespace gramsmith::detail {
namespace {

std::string terminal_for(const std::string& extension) {
  if (extension == ".svg") {
    return "svg size 1500,330 font ',14' background 'white'";
  }
  return extension == ".pdf" ? "pdfcairo size 15in,3.3in font ',18'"
                             : "pngcairo size 1500,330 font ',12'";
}

std::string script_for(const std::vector<Panel>& panels, const std::string& extension) {
  std::ostringstream script;
  script << "set terminal " << terminal_for(extension) << " noenhanced\n"
         << "set multiplot layout 1," << panels.size() + 1 << '\n'
         << "set size square; unset key; unset tics; unset colorbox; set palette gray\n";
  for (const Panel& panel : panels) {
    const double edge = static_cast<double>(panel.graph.n_rows) - 0.5;
    panel.graph.raw_print(script, "$graph << END");
    script << "END\nset title '" << panel.title << "'; set cbrange [0:" << panel.graph.max()
           << "]\n"
           << "plot [-0.5:" << edge << "] [" << edge << ":-0.5] $graph matrix with image\n";
  }
  script << "set title 'Eigenvalues'; set tics nomirror; set key top right; set xzeroaxis\nplot ";
  std::ostringstream spectra;
  for (const Panel& panel : panels) {
    if (panel.show_spectrum) {
      script << "'-' using ($0+1):1 with linespoints title '" << panel.title << "',";
      arma::reverse(eigenvalues(panel.graph)).eval().raw_print(spectra);
      spectra << "e\n";
    }
  }
  script << '\n' << spectra.str() << "unset multiplot\n";
  return script.str();
}

struct Closer {
  void operator()(std::FILE* file) const { static_cast<void>(std::fclose(file)); }
};

/// Script and picture go through nameless files, so no path reaches gnuplot or a shell.
std::optional<std::string> run_gnuplot(const std::string& script) {
  const std::unique_ptr<std::FILE, Closer> input(std::tmpfile());
  const std::unique_ptr<std::FILE, Closer> output(std::tmpfile());
  if (!input || !output || pwrite(fileno(input.get()), script.data(), script.size(), 0) < 0) {
    throw std::system_error(errno, std::generic_category(), "cannot write a temporary file");
  }
  posix_spawn_file_actions_t redirections{};
  posix_spawn_file_actions_init(&redirections);
  posix_spawn_file_actions_adddup2(&redirections, fileno(input.get()), STDIN_FILENO);
  posix_spawn_file_actions_adddup2(&redirections, fileno(output.get()), STDOUT_FILENO);
  std::string program = "gnuplot";
  std::string no_startup_files = "--default-settings";
  std::array arguments{program.data(), no_startup_files.data(), static_cast<char*>(nullptr)};
  pid_t child = 0;
  const int error =
      posix_spawnp(&child, program.c_str(), &redirections, nullptr, arguments.data(), environ);
  posix_spawn_file_actions_destroy(&redirections);
  if (error == ENOENT) {
    return std::nullopt;
  }
  int status = 0;
  if (error != 0 || waitpid(child, &status, 0) != child || status != 0) {
    throw std::runtime_error("gnuplot failed to draw the figure");
  }
  return std::string(MappedFile(concat("/dev/fd/", fileno(output.get()))).bytes());
}

}  // namespace

std::optional<std::string> draw_panels(const std::vector<Panel>& panels,
                                       const std::string& extension) {
  return run_gnuplot(script_for(panels, extension));
}

}  // namespace gramsmith::detail
