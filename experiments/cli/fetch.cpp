#include <boost/algorithm/string/replace.hpp>

#include <gramsmith/experiments/cli/fetch.hpp>
#include <gramsmith/experiments/data/checksum.hpp>
#include <gramsmith/experiments/files/io/output_file.hpp>

namespace gramsmith::detail {
namespace {

constexpr std::string_view github = "https://raw.githubusercontent.com";

/// A mirror is a copy of a data folder, or of the repositories.
Texts addresses_of(const SourceFile& file, const std::optional<std::string>& mirror) {
  if (!mirror) {
    return {concat(github, '/', file.remote_path())};
  }
  const std::string base = boost::algorithm::replace_all_copy(
      mirror->substr(0, mirror->find_last_not_of('/') + 1), " ", "%20");
  return {concat(base, '/', file.name), concat(base, '/', file.remote_path())};
}

/// Returns whether it had to download.
bool fetch_file(const SourceFile& file, const Path& folder,
                const std::optional<std::string>& mirror, Downloader& downloader) {
  const Path path = folder / file.name;
  if (std::filesystem::exists(path)) {
    if (checksum_of(path).sha256 != file.sha256) {
      throw std::runtime_error(concat(path.string(), " has another SHA-256 than ", file.sha256,
                                      "; move it away to fetch it again"));
    }
    return false;
  }
  std::string bytes;
  std::string failure;
  for (const std::string& address : addresses_of(file, mirror)) {
    if (const auto cause = downloader.download(address, bytes)) {
      failure = failure.empty() ? concat("cannot download ", address, ": ", *cause) : failure;
      continue;
    }
    if (sha256(bytes) != file.sha256) {
      throw std::runtime_error(concat(address, " has the SHA-256 ", sha256(bytes), ", not ",
                                      file.sha256, ", so it was not kept"));
    }
    std::filesystem::create_directories(path.parent_path());
    write_file(path, [&](std::ostream& stream) { stream << bytes; });
    return true;
  }
  throw std::runtime_error(failure);
}

}  // namespace

ExitCode fetch_sources(const std::vector<DataSource>& sources, const FetchSettings& settings,
                       const Console& console) {
  if (const auto& mirror = settings.mirror; mirror && !mirror->starts_with("https://") &&
                                            !mirror->starts_with("http://") &&
                                            !mirror->starts_with("file://")) {
    reject("--mirror must begin with https://, http:// or file://");
  }
  const Path folder = settings.folder ? *settings.folder : data_cache();
  Downloader downloader(settings.retry_pause, console.err);
  ExitCode code = ExitCode::done;
  for (const DataSource& source : sources) {
    try {
      bool fetched = false;
      for (const SourceFile& file : source.files) {
        fetched = fetch_file(file, folder, settings.mirror, downloader) || fetched;
      }
      console.out << source.title << (fetched ? ": downloaded" : ": already there")
                  << ". Credit: " << source.credit << ".\n"
                  << std::flush;
    } catch (const std::exception& error) {
      console.err << "error: " << source.title << ": " << error.what() << '\n';
      code = ExitCode::failure;
    }
  }
  if (code == ExitCode::done) {
    console.out << "The data is in " << folder.string()
                << ". Its classes are its creators'. Some of it has no stated licence, so do not "
                   "pass it on.\n";
  }
  return code;
}

ExitCode run_fetch(const FetchSettings& settings, const Console& console) {
  std::vector<DataSource> sources;
  std::ranges::transform(settings.names, std::back_inserter(sources), source_named);
  return fetch_sources(sources.empty() ? data_sources() : sources, settings, console);
}

}  // namespace gramsmith::detail
