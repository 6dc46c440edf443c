#include <cmath>

#include <boost/algorithm/string/split.hpp>

#include <gramsmith/experiments/frontend/loading.hpp>
#include <gramsmith/experiments/study_files/entries.hpp>
#include <gramsmith/experiments/study_files/study_data.hpp>

namespace gramsmith::detail {
namespace {

/// A data set before it is read.
struct DataEntry {
  StudyTable table;
  std::string name{};
  Settings settings{};
  const DataSource* source = nullptr;
  std::optional<double> noise{};
};

/// A list, or one text with commas, as the flag takes it.
Texts listed_columns(const StudyTable& table, const std::string& key) {
  Texts columns = table.spellings(key);
  if (columns.size() == 1 && !table.find(key)->is_array()) {
    boost::algorithm::split(columns, std::string(columns.front()),
                            [](char letter) { return letter == ','; });
  }
  return columns;
}

std::string file_in(const Path& folder, const std::string& file, const StudyTable& table,
                    const std::string& key) {
  if (file == standard_input) {
    table.refuse(key, "a study file names files, and not standard input");
  }
  return (folder / file).string();
}

void read_own_files(DataEntry& entry, const Path& folder) {
  const StudyTable& table = entry.table;
  table.allow_only(keys_in(used_in::study_data, {"name", "source", "file"}), "for a data set");
  for (const std::string& file : table.texts("file")) {
    entry.settings.inputs.push_back(file_in(folder, file, table, "file"));
  }
  if (entry.settings.inputs.empty()) {
    table.refuse("", "a data set needs a file, or a source such as \"att\"");
  }
  entry.name = Path(entry.settings.inputs.front()).stem().string();
}

Settings read_data_options(const StudyTable& table) {
  const auto is_list = [](const std::string& key) {
    return option_named(key).type() == OptionType::list;
  };
  Texts keys = keys_in(used_in::study_data);
  std::erase_if(keys, is_list);
  const std::vector<SweepPoint> points = sweep(table, keys);
  if (points.size() > 1) {
    table.refuse("", "a data set takes single values; standardize can be swept under [[graphs]]");
  }
  Settings settings = settings_from(points.front(), table);
  for (const std::string& key : keys_in(used_in::study_data)) {
    if (is_list(key)) {
      option_named(key).field.set(settings, listed_columns(table, key));
    }
  }
  return settings;
}

DataEntry read_data_entry(const StudyTable& table, const Path& folder) {
  DataEntry entry{table, "", read_data_options(table)};
  if (auto& truth = entry.settings.truth) {
    truth = file_in(folder, *truth, table, "truth");
  }
  if (auto& pairs = entry.settings.pairs) {
    pairs = file_in(folder, *pairs, table, "pairs");
  }
  if (const auto source = table.text("source"); !source) {
    read_own_files(entry, folder);
  } else if (lower_case(*source) == "toy") {
    table.allow_only({"name", "source", "noise"}, "for the toy data");
    const std::vector<double> noise = table.numbers("noise");
    if (noise.size() > 1 || (noise.size() == 1 && !(std::abs(noise[0] - 50.0) <= 50.0))) {
      table.refuse("noise", "noise must be one number between 0 and 100");
    }
    entry.noise = noise.empty() ? 1.0 : noise[0];
    entry.name = "Toy";
  } else {
    if (Path(*source).has_extension()) {
      table.refuse(
          "source", excerpt(*source),
          " is no public data set; give a file of your own under [[datasets]] by the key file");
    }
    table.allow_only({"name", "source", "standardize"}, "for a data set with a source");
    entry.source = &at_place(table.place("source"),
                             [&]() -> const DataSource& { return source_named(*source); });
    entry.name = entry.source->title;
  }
  entry.name = table.text("name").value_or(entry.name);
  return entry;
}

void check_published(const std::vector<MethodSpec>& methods,
                     const std::vector<DataEntry>& entries) {
  for (const MethodSpec& method : methods) {
    for (const auto& [metric, figures] : method.published) {
      for (const auto& [name, figure] : figures) {
        if (std::ranges::count(entries, name, &DataEntry::name) == 0) {
          reject(method.place, "published.", metric, " names ", excerpt(name),
                 ", which is none of the data sets");
        }
      }
    }
  }
}

void keep_chosen(std::vector<DataEntry>& entries, const Texts& chosen) {
  const auto is_called = [](const DataEntry& entry, const std::string& name) {
    return lower_case(entry.name) == lower_case(name) ||
           (entry.source != nullptr && entry.source->key == lower_case(name));
  };
  for (const std::string& name : chosen) {
    if (std::ranges::none_of(entries,
                             [&](const DataEntry& entry) { return is_called(entry, name); })) {
      reject("the study has no data set called ", excerpt(name));
    }
  }
  std::erase_if(entries, [&](const DataEntry& entry) {
    return !chosen.empty() && std::ranges::none_of(chosen, [&](const std::string& name) {
      return is_called(entry, name);
    });
  });
}

}  // namespace

void read_all_data(const StudyTable& root, const Path& beside, const StudyOptions& options,
                   Design& design) {
  std::vector<DataEntry> entries;
  for (const StudyTable& table : root.tables("datasets", "source")) {
    entries.push_back(read_data_entry(table, options.data.value_or(beside)));
  }
  check_published(design.methods, entries);
  keep_chosen(entries, options.datasets);
  std::vector<const DataSource*> sources(entries.size());
  std::ranges::transform(entries, sources.begin(), &DataEntry::source);
  std::erase(sources, nullptr);
  require_fetched(sources, options.data);
  for (const DataEntry& entry : entries) {
    design.data.push_back(at_place(entry.table.place(), [&] {
      if (entry.noise) {
        return toy_data(entry.name, *entry.noise, design.protocol.seed);
      }
      return entry.source != nullptr
                 ? read_source(entry.name, *entry.source, options.data, entry.settings)
                 : read_data(entry.name, entry.settings);
    }));
  }
}

}  // namespace gramsmith::detail
