#include <algorithm>
#include <set>

#include <gramsmith/experiments/cli/model_file.hpp>
#include <gramsmith/experiments/cli/outputs.hpp>
#include <gramsmith/experiments/files/binary/variables.hpp>
#include <gramsmith/experiments/files/delimited/names_file.hpp>
#include <gramsmith/experiments/files/graph_file.hpp>
#include <gramsmith/experiments/files/io/output_file.hpp>
#include <gramsmith/experiments/frontend/loading.hpp>
#include <gramsmith/framework/base/memory.hpp>
#include <gramsmith/framework/linalg/matrix_checks.hpp>

namespace gramsmith::detail {
namespace {

/// For a sparse input, whose solve may need much less memory than its graph's file.
void require_room_to_write(const Path& path, const Settings& settings, arma::uword points) {
  const bool sparse = settings.keep_edges || settings.on_list || !settings.traits().forges;
  if (sparse && !is_dense_format(path)) {
    return;
  }
  try {
    require_within_limit(points);
    // The check of symmetry copies the graph, and a sparse format adds an index to each entry.
    require_memory(points, sparse ? 1.0 : 5.0);
  } catch (const InputError& error) {
    reject("-o ", path.string(), " takes a dense matrix: ", error.what(),
           ". Write the strongest edges to a sparse format such as .npz with --keep-edges, and the "
           "whole graph as a factor with --factor");
  }
}

}  // namespace

void check_destinations(const Settings& settings) {
  const auto resolved = [](const Path& path) { return destination_of(Source::parse(path).file); };
  std::set<Path> taken;
  std::ranges::transform(files_to_read(settings), std::inserter(taken, taken.end()), resolved);
  const auto check = [&](const std::optional<std::string>& path, std::string_view flag,
                         const std::vector<std::string>& extensions) {
    if (!path) {
      return;
    }
    require_destination(*path, flag, extensions);
    if (!taken.insert(resolved(*path)).second) {
      reject(flag, ' ', *path, " would overwrite another file of this command");
    }
    if (const std::string extension = extension_of(*path);
        extension == ".npy" || extension == ".mtx") {
      require_destination(names_file_of(*path), flag, {".csv"});
      if (!taken.insert(resolved(names_file_of(*path))).second) {
        reject(flag, ' ', *path, " keeps its row names in ", names_file_of(*path).string(),
               ", another file of this command");
      }
    }
  };
  check(settings.output, "-o",
        settings.command == Command::forge ? graph_extensions() : Texts{".csv"});
  check(settings.factor, "--factor", factor_extensions());
  check(settings.history, "--history", {".csv"});
  check(settings.report, "--report", {".json"});
  check(settings.model, "--save-model", {".json"});
  check(settings.plot, "--plot", {".png", ".svg", ".pdf"});
}

void check_writable(const Settings& settings, const Input& input) {
  if (settings.command == Command::forge && settings.output && input.graph.is_sparse()) {
    require_room_to_write(*settings.output, settings, input.points);
  }
  if (settings.model && input.known && settings.command == Command::classify) {
    require_storable_classes(*input.known);
  }
  for (const auto& path : {settings.output, settings.factor}) {
    if (path) {
      require_writable_names(*path, input.names);
    }
  }
}

}  // namespace gramsmith::detail
