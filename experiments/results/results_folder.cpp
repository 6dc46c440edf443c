#include <cerrno>
#include <fstream>
#include <map>
#include <sys/file.h>
#include <system_error>
#include <unistd.h>

#include <gramsmith/experiments/files/io/output_file.hpp>
#include <gramsmith/experiments/results/results_folder.hpp>
#include <gramsmith/experiments/results/row_formats.hpp>

namespace gramsmith::detail {
namespace {

/// Of the manifest, the journal and the tables. Raise it when a key changes its meaning or goes
/// away.
constexpr int results_format = 2;

constexpr std::string_view manifest_name = "manifest.json";
constexpr std::string_view journal_name = "journal.jsonl";

std::string key_of(const Trial& row) {
  return as_text(
      {row.dataset, row.graph, row.variant, or_null(row.labels), row.trial, row.variation});
}

/// The first difference between two descriptions of studies, in words. Empty if there is none.
std::string first_difference(const Json& stored, const Json& asked) {
  const Json changes = Json::diff(stored, asked);
  if (changes.empty()) {
    return "";
  }
  const Json::json_pointer place(changes[0]["path"].get<std::string>());
  const auto value_in = [&](const Json& study) {
    return study.contains(place) ? excerpt(as_text(study[place])) : "absent";
  };
  return concat(place.to_string(), " was ", value_in(stored), " and is now ", value_in(asked));
}

/// Without the variants that may differ between the runs of one folder: those that are not in
/// `stored`, and those whose every record has a version.
Json lasting_part(Json study, const Json& stored) {
  if (!study.contains("datasets") || !study["datasets"].is_object()) {
    return study;
  }
  for (const auto& [name, data] : study["datasets"].items()) {
    Json lasting = Json::object();
    for (const auto& [graph, entry] : data["graphs"].items()) {
      for (const auto& [variant, options] : entry["variants"].items()) {
        const auto place =
            Json::json_pointer("/datasets") / name / "graphs" / graph / "variants" / variant;
        if (stored.contains(place) && !stored[place].contains("version")) {
          lasting[graph]["options"] = entry["options"];
          lasting[graph]["variants"][variant] = options;
        }
      }
    }
    data["graphs"] = lasting;
  }
  return study;
}

/// A study would write over these.
void refuse_foreign_files(const Path& folder) {
  for (const char* name :
       {"trials.csv", "effects.csv", "splits.csv", "ranks.csv", "summary.md", "summary.tex",
        "table.md", "table.tex", "table.html", "report.html", "figures"}) {
    if (std::filesystem::exists(folder / name)) {
      reject((folder / name).string(),
             " is there already, with no manifest of a study beside it; choose another folder");
    }
  }
}

}  // namespace

ResultsFolder::ResultsFolder(Path folder, Json study, const Json& run)
    : folder_(std::move(folder)) {
  std::error_code error;
  if (std::filesystem::create_directories(folder_, error); error) {
    reject("cannot make the folder ", folder_.string(), ": ", error.message());
  }
  const bool resumes = std::filesystem::exists(folder_ / manifest_name);
  if (resumes) {
    manifest_ = Json::parse(std::ifstream(folder_ / manifest_name), nullptr, false);
    check_stored(study);
    manifest_["study"] = std::move(study);
  } else {
    refuse_foreign_files(folder_);
    manifest_ = {{"format", results_format},
                 {"finished", false},
                 {"runs", Json::array()},
                 {"study", std::move(study)}};
  }
  open_journal();
  if (!resumes && std::filesystem::file_size(folder_ / journal_name) > 0) {
    reject(folder_.string(),
           " has a journal but no manifest to say of which study; choose another folder");
  }
  if (std::ranges::count(manifest_["runs"], run) == 0) {
    manifest_["runs"].push_back(run);
  }
  write_manifest(false);
}

void ResultsFolder::check_stored(const Json& study) const {
  const std::string path = (folder_ / manifest_name).string();
  if (manifest_.contains("format") && manifest_["format"] > results_format) {
    reject(path, " has format ", as_text(manifest_["format"]), ", which needs a later Gramsmith");
  }
  if (!manifest_.contains("study") || !manifest_.contains("runs") ||
      !manifest_["runs"].is_array()) {
    reject(path, " is not the manifest of a study; choose another folder");
  }
  const Json& stored = manifest_["study"];
  if (const std::string difference =
          first_difference(lasting_part(stored, stored), lasting_part(study, stored));
      !difference.empty()) {
    reject(folder_.string(), " holds results from other options or data: ", difference,
           "; choose another folder, or remove that one",
           manifest_.value("format", Json()) == 1
               ? ". It dates from earlier defaults, which a study file keeps by format = 1, and "
                 "ablate by the flags in the changelog"
               : "");
  }
}

void ResultsFolder::open_journal() {
  const Path path = folder_ / journal_name;
  std::FILE* file = std::fopen(path.c_str(), "ae");
  if (file == nullptr) {
    reject("cannot write ", path.string(), ": ", std::generic_category().message(errno));
  }
  journal_.reset(file, [](std::FILE* open) { static_cast<void>(std::fclose(open)); });
  // Some clusters' file systems have no locks, which is no reason to refuse.
  if (flock(fileno(file), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
    reject("another study is running in ", folder_.string());
  }
  // A kill may have left half a line.
  const std::size_t whole = MappedFile(path).bytes().rfind('\n') + 1;
  std::filesystem::resize_file(path, whole);
}

std::vector<Record> ResultsFolder::read_records(const StudyPlan& plan) const {
  std::map<std::string, Record> found;
  std::ifstream journal(folder_ / journal_name);
  for (std::string line; std::getline(journal, line);) {
    try {
      if (Record record = record_from_json(Json::parse(line));
          record.rows.size() == plan.design.learners.size()) {
        const std::string key = key_of(record.rows.front()) + record.version;
        found[key] = std::move(record);
      }
    } catch (const Json::exception&) {  // NOLINT(bugprone-empty-catch): its job runs again.
    }
  }
  std::vector<Record> records(plan.jobs.size());
  for (std::size_t job = 0; job < records.size(); ++job) {
    records[job] = std::move(found[key_of(plan.blank_rows(plan.jobs[job]).front()) +
                                   plan.cell_of(job).method->config.version]);
  }
  return records;
}

void ResultsFolder::append(const Record& record) const {
  const std::string line = concat(as_text(record_to_json(record)), '\n');
  if (std::fputs(line.c_str(), journal_.get()) == EOF || std::fflush(journal_.get()) != 0) {
    throw std::system_error(errno, std::generic_category(),
                            concat("cannot write ", (folder_ / journal_name).string()));
  }
}

void ResultsFolder::write_manifest(bool finished) {
  manifest_["finished"] = finished;
  write_file(folder_ / manifest_name,
             [&](std::ostream& stream) { stream << as_text(manifest_, 2) << '\n'; });
}

}  // namespace gramsmith::detail
