#include <algorithm>

#include <boost/algorithm/string/join.hpp>

#include <gramsmith/experiments/files/dataset.hpp>
#include <gramsmith/experiments/files/io/bytes.hpp>
#include <gramsmith/experiments/files/text/formats.hpp>
#include <gramsmith/experiments/frontend/constraints.hpp>
#include <gramsmith/experiments/frontend/joining.hpp>
#include <gramsmith/experiments/frontend/loading.hpp>
#include <gramsmith/experiments/pipeline/several_views.hpp>
#include <gramsmith/learners/classification/classifier.hpp>

namespace gramsmith::detail {
namespace {

/// `view` is the place of the file's first view.
ReadOptions read_options(const Settings& settings, std::size_t view) {
  const std::optional<DataKind> kind =
      view < settings.view_kinds.size()
          ? enum_named<DataKind>(lower_case(settings.view_kinds[view]), "kind")
          : settings.kind;
  const char mark = settings.decimal_mark == DecimalMark::comma ? ',' : '.';
  return {.label_column = settings.label_column,
          .kind = kind,
          .id_column = settings.id_column,
          .weight_column = kind == DataKind::features && !settings.view_kinds.empty()
                               ? std::nullopt
                               : settings.weight_column,
          .drop = settings.drop,
          .feature_columns = settings.feature_columns,
          .keep_missing = settings.fills_missing(),
          .decimal_mark = settings.decimal_mark ? std::optional(mark) : std::nullopt,
          .among_views = settings.inputs.size() > 1};
}

/// One class would be given to every point. The notes show how the labels were matched to them.
void require_two_classes(const LabelFile& file) {
  if (const Texts& classes = file.labels.class_names(); classes.size() == 1) {
    reject("every known label is ", excerpt(classes.front()), ", but classify needs two classes",
           file.notes.empty() ? "" : "; ", boost::algorithm::join(file.notes, "; "));
  }
}

LabelFile labels_from(const std::string& path, const Input& input, Dataset& data) {
  LabelFile file = read_labels(path, input.points, input.names, data.other_ids);
  for (const std::string& note : file.notes) {
    data.notes.push_back(concat(path, ": ", note));
  }
  return file;
}

void load_labels(const Settings& settings, Dataset& data, Input& input) {
  if (settings.labels) {
    LabelFile file = labels_from(*settings.labels, input, data);
    if (settings.command == Command::classify) {
      naming_file(*settings.labels, [&] {
        require_labels(file.labels, input.points);
        require_two_classes(file);
      });
    }
    input.known = std::move(file.labels);
  }
  if (settings.truth) {
    input.truth = labels_from(*settings.truth, input, data).labels;
  } else if (!data.true_labels.empty()) {
    input.truth = Labels(data.true_labels);
  }
  if (input.truth && input.truth->class_names().empty()) {
    data.notes.emplace_back("no true class is known, so there are no scores");
    input.truth.reset();
  }
}

}  // namespace

bool is_stream(const std::string& source) {
  std::error_code ignored;
  return source == standard_input || std::filesystem::is_fifo(source, ignored);
}

Texts files_to_read(const Settings& settings) {
  Texts files = constraint_files(settings);
  files.insert(files.end(), settings.inputs.begin(), settings.inputs.end());
  for (const auto& path : {settings.labels, settings.truth, settings.pairs}) {
    if (path) {
      files.push_back(*path);
    }
  }
  return files;
}

std::deque<View> read_views(const Settings& settings) {
  if (std::ranges::count(files_to_read(settings), standard_input) > 1) {
    reject("- is given twice, but standard input can be read only once");
  }
  const bool several_files = settings.inputs.size() > 1;
  std::deque<View> views;
  Texts notes;
  for (const std::string& path : settings.inputs) {
    std::deque<Dataset> all = read_datasets(path, read_options(settings, views.size()));
    for (const std::string& note : all.front().notes) {
      notes.push_back(several_files ? concat(path, ": ", note) : note);
    }
    if (settings.label_column && all.front().true_labels.empty()) {
      notes.push_back(concat(path, " has no column ", excerpt(*settings.label_column)));
    }
    for (std::size_t index = 0; index < all.size(); ++index) {
      const std::string place =
          concat(all[index].kind == DataKind::kernels ? "kernel " : "view ", index + 1);
      const std::string source = all.size() > 1 ? concat(path, ", ", place) : path;
      views.push_back({source, several_files ? source : place, std::move(all[index])});
    }
  }
  views.front().data.notes = notes;
  join_views(views);
  if (settings.label_column && views.front().data.true_labels.empty()) {
    reject("no input has the column ", excerpt(*settings.label_column), " that ",
           OptionName{"label-column"}, " names");
  }
  drop_absent_rows(views, settings);
  count_points(views, settings);
  return views;
}

Input read_points(std::deque<View>& views, const Settings& settings, const Console& console) {
  Dataset& data = views.front().data;
  Input input;
  input.points = points_in(views);
  input.names = std::move(data.row_names);
  load_labels(settings, data, input);
  if (settings.pairs) {
    input.pairs = read_known_pairs(*settings.pairs, {input.points, input.names}, data.notes);
  }
  data.true_labels.clear();
  for (const std::string& note : data.notes) {
    console.err << "note: " << note << '\n';
  }
  return input;
}

Input load_input(Settings& settings, const Method& method, const Console& console) {
  std::deque<View> views = read_views(settings);
  Input input = read_points(views, settings, console);
  resolve_input(views, settings, method.needs.kernels);
  if (settings.model && (method.needs.kernels || !settings.view_kinds.empty() ||
                         settings.kind != DataKind::features)) {
    reject(OptionName{"save-model"}, " needs features in every view, and a method other than SMKL");
  }
  const InputForm form =
      affordable_form(views, settings, input_form(settings, method), method.matrices());
  require_room_for_factor(settings, method, input.points);
  build_input(std::move(views), settings, form, console, input);
  return input;
}

}  // namespace gramsmith::detail
