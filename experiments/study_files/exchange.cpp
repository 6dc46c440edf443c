#include <cctype>
#include <cmath>
#include <mutex>
#include <set>

#include <gramsmith/experiments/data/checksum.hpp>
#include <gramsmith/experiments/files/binary/mat_file.hpp>
#include <gramsmith/experiments/files/dataset.hpp>
#include <gramsmith/experiments/files/io/numbers.hpp>
#include <gramsmith/experiments/files/io/output_file.hpp>
#include <gramsmith/experiments/pipeline/kind.hpp>
#include <gramsmith/experiments/results/row_formats.hpp>
#include <gramsmith/experiments/study_files/exchange.hpp>
#include <gramsmith/framework/base/threads.hpp>

namespace gramsmith::detail {
namespace {

constexpr std::string_view list_of_trials = "exported-trials.csv";

/// It ends in a checksum of the draw, so that an answer to another draw is never taken for this
/// one.
std::string name_of_trial(const OutsideTrial& trial) {
  const DataSpec& data = trial.data;
  std::string draw = concat(as_text({trial.variation, or_null(trial.labels), trial.seed}),
                            sha256_of_classes(data.truth));
  for (const Checksum& file : data.checksums) {
    draw += file.sha256;
  }
  for (const View& view : data.views) {
    draw += concat(' ', view.data.columns(), ' ', view.data.sparse_values.n_nonzero);
  }
  std::string stem = lower_case(data.name).substr(0, 40);
  std::ranges::replace_if(
      stem, [](unsigned char letter) { return letter > 127 || std::isalnum(letter) == 0; }, '_');
  return concat(stem, '-', trial.trial, '-', sha256(draw).substr(0, 10));
}

arma::mat rows_of_pairs(const std::vector<Pair>& pairs) {
  arma::umat rows(pairs.size(), 2);
  for (arma::uword pair = 0; pair < rows.n_rows; ++pair) {
    std::tie(rows(pair, 0), rows(pair, 1)) = pairs[pair];
  }
  return arma::conv_to<arma::mat>::from(rows) + 1;
}

/// The place of each point's class among `classes`, from 1, and 0 if it has none.
arma::vec numbers_of_classes(const Labels& labels, const Texts& classes) {
  arma::vec numbers(labels.size());
  for (arma::uword point = 0; point < numbers.n_elem; ++point) {
    if (const auto label = labels[point]) {
      const auto found = std::ranges::find(classes, labels.class_names()[*label]);
      numbers[point] = static_cast<double>(found - classes.begin() + 1);
    }
  }
  return numbers;
}

/// Points and classes count from 1, as in MATLAB.
std::vector<MatMatrix> variables_of(const OutsideTrial& trial) {
  const DataSpec& data = trial.data;
  std::vector<MatMatrix> variables;
  for (Dataset& view : data.aligned_views()) {
    variables.push_back(
        {data.views.size() > 1 ? concat('X', variables.size() + 1) : "X", std::move(view)});
  }
  const auto add = [&](const char* name, arma::mat values) {
    variables.push_back({name, {.values = std::move(values)}});
  };
  if (trial.known) {
    add("known", numbers_of_classes(*trial.known, data.truth.class_names()));
  }
  if (data.pairs) {
    add("same", rows_of_pairs(data.pairs->same));
    add("different", rows_of_pairs(data.pairs->different));
  }
  add("k", arma::vec{static_cast<double>(data.classes())});
  add("seed", arma::vec{static_cast<double>(trial.seed)});
  add("points", arma::conv_to<arma::vec>::from(data.positions()) + 1);
  return variables;
}

/// An answer that counts from 0 would otherwise just score badly.
void refuse_count_from_zero(const arma::vec& numbers, const arma::vec& known, std::size_t classes) {
  const arma::uvec labelled = arma::find(known);
  if (numbers.max() < static_cast<double>(classes) &&
      2 * arma::accu(numbers(labelled) + 1 == known(labelled)) > labelled.n_elem &&
      arma::any(numbers(labelled) == 0.0)) {
    reject(
        "the classes seem to count from 0; number them from 1, as the exported variable known "
        "does");
  }
}

/// The numbers of `known` in the exported file, back as classes.
Labels classes_of_numbers(const Labels& numbers, const Texts& classes) {
  std::vector<std::optional<arma::uword>> found(numbers.size());
  for (std::size_t point = 0; point < found.size(); ++point) {
    const auto label = numbers[point];
    const std::string text = label ? numbers.class_names()[*label] : "0";
    const double number = parse_cell(text).value_or(-1.0);
    if (number < 0.0 || number > static_cast<double>(classes.size()) ||
        number != std::floor(number)) {
      reject(excerpt(text), " is no class; they are numbered from 1 to ", classes.size(),
             " as in the exported variable known, and 0 is none");
    }
    found[point] =
        number > 0.0 ? std::optional(static_cast<arma::uword>(number) - 1) : std::nullopt;
  }
  return {std::move(found), classes};
}

OutsideAnswer labels_in_file(const Path& file, const OutsideTrial& trial) {
  const Labels labels = read_labels(file, trial.data.points()).labels;
  if (!trial.known) {
    return {labels};
  }
  const Texts& classes = trial.data.truth.class_names();
  const arma::vec known = numbers_of_classes(*trial.known, classes);
  return {naming_file(file, [&] {
    Labels found = classes_of_numbers(labels, classes);
    refuse_count_from_zero(numbers_of_classes(found, classes), known, classes.size());
    return found;
  })};
}

OutsideAnswer graph_in_file(const Path& file) {
  Dataset graph = read_dataset(file);
  if (graph.kind == DataKind::edges || graph.rows() != graph.columns()) {
    reject(file.string(), " must hold a square matrix, with the points in the order of the trial");
  }
  mirror_triangle(graph);
  return {graph.visit([](const auto& matrix) { return GraphMatrix(matrix); })};
}

using AnswerFiles = std::multimap<std::string, Path>;

const Path& file_for(const OutsideTrial& trial, const AnswerFiles& files, const Path& folder) {
  const std::string name = name_of_trial(trial);
  const auto [first, end] = files.equal_range(name);
  if (first == end) {
    reject(folder.string(), " has no file ", name, ".*; --export writes the trials to answer");
  }
  if (std::next(first) != end) {
    reject(folder.string(), " has several files ", name, ".*; keep one");
  }
  return first->second;
}

}  // namespace

std::size_t export_trials(const Design& design, const StudyOptions& options, const Path& folder) {
  // As when the study runs, so that a graph to vary comes out the same.
  const SerialBlas serial;
  const StudyPlan plan = make_plan(design, options);
  std::error_code error;
  if (std::filesystem::create_directories(folder, error); error) {
    reject("cannot make the folder ", folder.string(), ": ", error.message());
  }
  std::vector<Json> rows;
  for (const Sample& sample : plan.samples) {
    const Variation& variation = plan.variations[sample.variation];
    for (std::size_t number = 0; number < sample.trials; ++number) {
      const SharedData data = plan.draw(sample, number);
      const std::uint32_t seed = plan.seed_of(number);
      for (const std::optional<double>& amount : plan.amounts) {
        const std::optional<Labels> known =
            amount ? std::optional(draw_labels(data->truth, *amount, variation, seed))
                   : std::nullopt;
        const OutsideTrial trial{*data, variation, amount, number, seed, known};
        const std::string file = concat(name_of_trial(trial), ".mat");
        write_mat(folder / file, variables_of(trial));
        rows.push_back(with_variation({{"file", file},
                                       {"dataset", data->name},
                                       {"kind", enum_name(data->kinds().front())},
                                       {"labels", or_null(amount)},
                                       {"trial", number},
                                       {"seed", seed}},
                                      variation));
      }
    }
  }
  const RowTable list{with_variation_columns({"file", "dataset", "kind", "labels", "trial", "seed"},
                                             plan.variations.front()),
                      rows.size(), [&](std::size_t row) { return rows[row]; }};
  write_file(folder / list_of_trials, [&](std::ostream& stream) { write_csv(stream, list); });
  return rows.size();
}

void answer_from_files(const Path& folder, AnswerKind kind, MethodSpec& method) {
  if (std::filesystem::exists(folder / list_of_trials)) {
    reject(folder.string(), " holds the exported trials; put the answers in a folder of their own");
  }
  // The folder need not be there before the trials are exported.
  std::error_code absent;
  AnswerFiles files;
  std::set<std::string> checksums;
  for (const auto& file : std::filesystem::directory_iterator(folder, absent)) {
    if (file.is_regular_file()) {
      const std::string name = lower_case(file.path().filename().string());
      files.emplace(name.substr(0, name.find('.')), file.path());
      checksums.insert(concat(name, sha256(MappedFile(file.path()).bytes())));
    }
  }
  method.description = kind == AnswerKind::labels ? "files of labels" : "files of graphs";
  method.config.version = sha256(as_text({method.description, checksums}));
  method.outside = [folder, kind, files](const OutsideTrial& trial) {
    const Path& file = file_for(trial, files, folder);
    // HDF5 is not built for several threads.
    static std::mutex reading;
    const std::scoped_lock lock(reading);
    return kind == AnswerKind::labels ? labels_in_file(file, trial) : graph_in_file(file);
  };
}

}  // namespace gramsmith::detail
