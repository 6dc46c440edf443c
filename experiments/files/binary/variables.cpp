#include <algorithm>
#include <array>
#include <set>
#include <span>

#include <gramsmith/experiments/files/binary/mat_file.hpp>
#include <gramsmith/experiments/files/binary/npz.hpp>
#include <gramsmith/experiments/files/binary/variables.hpp>
#include <gramsmith/experiments/files/io/numbers.hpp>

namespace gramsmith::detail {
namespace {

using Shape = Listing::Shape;

// In lower case, and in order of preference.
using Names = std::span<const std::string_view>;
constexpr auto usual_matrices =
    std::to_array<std::string_view>({"x", "fea", "data", "features", "g", "w", "a", "k", "kh"});
constexpr auto usual_labels =
    std::to_array<std::string_view>({"y", "gnd", "labels", "label", "gt", "target"});
constexpr auto usual_names = std::to_array<std::string_view>({"names", "ids"});

std::unique_ptr<VariableFile> open_variables(const Path& path) {
  return extension_of(path) == ".mat" ? open_mat(path) : open_npz(path);
}

std::string contents(const VariableFile& file) {
  std::string text;
  for (const Listing& listing : file.listings()) {
    text += (text.empty() ? "its variables are " : ", ") +
            concat(listing.name, " (", listing.size, ")");
  }
  return text.empty() ? "it has no readable variable" : text;
}

std::vector<Listing> of_shape(const VariableFile& file, std::initializer_list<Shape> shapes) {
  std::vector<Listing> found = file.listings();
  std::erase_if(found,
                [&](const Listing& one) { return std::ranges::count(shapes, one.shape) == 0; });
  return found;
}

std::optional<Listing> first_named(const std::vector<Listing>& listings, Names names) {
  for (const std::string_view name : names) {
    const auto found =
        std::ranges::find(listings, name, [](const Listing& one) { return lower_case(one.name); });
    if (found != listings.end()) {
      return *found;
    }
  }
  return std::nullopt;
}

std::string describe_object(const Listing& object) {
  return concat("variable ", object.name, " is a ", object.size,
                ", which only MATLAB can read; save it again as double(", object.name,
                ") or cellstr(", object.name, "), or a table's columns as variables of their own");
}

Listing named(const VariableFile& file, std::initializer_list<Shape> shapes,
              const std::string& name, std::string_view what) {
  const std::size_t brace = name.ends_with('}') ? name.rfind('{') : std::string::npos;
  const auto found = std::ranges::find(file.listings(), name.substr(0, brace), &Listing::name);
  if (found != file.listings().end() && found->shape == Shape::object) {
    reject(describe_object(*found));
  }
  if (found == file.listings().end() ||
      (brace == std::string::npos && std::ranges::count(shapes, found->shape) == 0)) {
    reject("has no ", what, " named '", name, "'; ", contents(file));
  }
  Listing listing = *found;
  if (brace != std::string::npos) {
    const auto number = parse_count(name.substr(brace + 1, name.size() - brace - 2)).value_or(0);
    if (number == 0 || (listing.shape != Shape::cells && listing.shape != Shape::stack)) {
      reject("has no ", name, ": braces pick one of several matrices, counted from 1; ",
             contents(file));
    }
    listing.picked = number - 1;
  }
  return listing;
}

/// How MATLAB would name one of the `count` matrices that were read from a variable.
std::string name_of_part(const Listing& listing, std::size_t index, std::size_t count) {
  return count > 1 || listing.picked
             ? concat(listing.name, '{', listing.picked.value_or(index) + 1, '}')
             : listing.name;
}

void keep_picked(const Listing& listing, Datasets& all) {
  if (!listing.picked) {
    return;
  }
  if (*listing.picked >= all.size()) {
    reject("has no ", name_of_part(listing, 0, 1), ", since ", listing.name, " holds only ",
           all.size());
  }
  all = one_dataset(std::move(all[*listing.picked]));
}

Listing choose_matrix(const VariableFile& file, const std::optional<std::string>& wanted) {
  if (wanted) {
    return named(file, {Shape::matrix, Shape::vector, Shape::stack, Shape::cells}, *wanted,
                 "real matrix");
  }
  if (const auto object = first_named(file.listings(), usual_matrices);
      object && object->shape == Shape::object) {
    reject(describe_object(*object));
  }
  std::vector<Listing> candidates = of_shape(file, {Shape::matrix, Shape::stack, Shape::cells});
  if (const auto usual = first_named(candidates, usual_matrices)) {
    return *usual;
  }
  if (const auto vectors = of_shape(file, {Shape::vector}); candidates.empty()) {
    const auto usual = first_named(vectors, usual_matrices);
    candidates = usual ? std::vector{*usual} : vectors;
  }
  if (candidates.size() != 1 || first_named(of_shape(file, {Shape::unreadable}), usual_matrices)) {
    reject("does not show which variable is the matrix; name it as in FILE:VARIABLE; ",
           contents(file));
  }
  return candidates.front();
}

std::optional<Listing> choose_labels(const VariableFile& file, const LabelColumn& wanted) {
  if (wanted && *wanted != "last") {
    return named(file, {Shape::vector, Shape::texts}, *wanted, "vector of labels");
  }
  return first_named(of_shape(file, {Shape::vector, Shape::texts}), usual_labels);
}

Texts texts_of(const VariableFile& file, const Listing& listing) {
  if (listing.shape == Shape::texts) {
    return file.read_texts(listing);
  }
  Datasets all = file.read(listing, std::nullopt);
  keep_picked(listing, all);
  if (std::min(all.front().rows(), all.front().columns()) > 1) {
    reject(name_of_part(listing, 0, 1), " is a matrix, and not a vector of labels");
  }
  return label_names(std::move(all.front()).dense());
}

Texts labels_of(const VariableFile& file, const Listing& listing) {
  Texts labels = texts_of(file, listing);
  std::ranges::replace(labels, std::string(), std::string("?"));
  return labels;
}

/// Without labels, views that agree in their columns alone have a column for each point.
bool has_points_in_columns(const Datasets& views) {
  std::set<arma::uword> rows;
  std::set<arma::uword> columns;
  for (const Dataset& view : views) {
    if (view.rows() > 0) {
      rows.insert(view.rows());
      columns.insert(view.columns());
    }
  }
  return columns.size() == 1 && rows.size() > 1;
}

void add_labels(const VariableFile& file, const Listing& matrix, bool chosen,
                const LabelColumn& wanted, Datasets& all) {
  Dataset& first = all.front();
  const std::optional<Listing> labels = choose_labels(file, wanted);
  if (!labels || (labels->name == matrix.name && labels->picked == matrix.picked)) {
    if (const auto object = first_named(of_shape(file, {Shape::object}), usual_labels)) {
      if (!chosen) {
        reject(describe_object(*object), "; FILE:", matrix.name, " reads the matrix without it");
      }
      first.notes.push_back(
          concat("variable ", object->name, " is a ", object->size, " and was left out"));
    } else if (const auto other = first_named(file.listings(), usual_labels);
               other && other->name != matrix.name) {
      first.notes.push_back(concat("variable ", other->name, " (", other->size,
                                   ") is not a vector of labels and was left out"));
    }
    return;
  }
  Texts classes = labels_of(file, *labels);
  const auto misfit = std::ranges::find_if(all, [&](const Dataset& view) {
    return view.rows() != classes.size() && view.columns() != classes.size();
  });
  if (misfit == all.end()) {
    first.true_labels = std::move(classes);
    first.notes.back() += " and " + labels->name + " holds the true classes";
    return;
  }
  const std::string mismatch =
      concat("variable ", labels->name, " has ", classes.size(), " labels, but ",
             name_of_part(matrix, misfit - all.begin(), all.size()), " is ", misfit->rows(), " by ",
             misfit->columns());
  if (wanted || !chosen) {
    reject(mismatch);
  }
  first.notes.push_back(mismatch + ", so they were left out");
}

void give_points_rows(const Listing& matrix, bool in_columns, Datasets& all) {
  Dataset& first = all.front();
  const arma::uword by_sizes = in_columns ? first.columns() : first.rows();
  const arma::uword points = first.true_labels.empty() ? by_sizes : first.true_labels.size();
  for (std::size_t index = 0; index < all.size(); ++index) {
    if (Dataset& view = all[index]; view.rows() != points && view.columns() == points) {
      arma::inplace_trans(view.values);
      view.sparse_values = view.sparse_values.t();
      first.notes.push_back(concat(name_of_part(matrix, index, all.size()),
                                   " was transposed to give each point a row"));
    }
  }
}

}  // namespace

bool holds_variables(const Path& file) {
  return extension_of(file) == ".mat" || extension_of(file) == ".npz";
}

Source Source::parse(const Path& path) {
  const std::string text = path.string();
  const std::size_t colon = text.rfind(':');
  if (std::error_code ignored; colon == std::string::npos ||
                               std::filesystem::exists(path, ignored) ||
                               !holds_variables(text.substr(0, colon))) {
    return {path};
  }
  return {text.substr(0, colon), text.substr(colon + 1)};
}

Datasets read_variables(const Source& source, const ReadOptions& options) {
  const std::unique_ptr<VariableFile> file = open_variables(source.file);
  const Listing matrix = choose_matrix(*file, source.variable);
  Datasets all = file->read(matrix, options.kind);
  const bool in_columns = has_points_in_columns(all);
  keep_picked(matrix, all);
  Dataset& first = all.front();
  first.notes.push_back(all.size() > 1
                            ? concat("variable ", matrix.name, " holds ", all.size(), " matrices")
                            : concat("variable ", name_of_part(matrix, 0, 1), " is the matrix"));
  add_labels(*file, matrix, source.variable.has_value(), options.label_column, all);
  give_points_rows(matrix, in_columns, all);
  if (const auto listing =
          first_named(of_shape(*file, {Shape::texts, Shape::vector}), usual_names)) {
    if (Texts names = texts_of(*file, *listing); names.size() == first.rows()) {
      first.row_names = std::move(names);
      first.notes.push_back("variable " + listing->name + " names the rows");
    }
  } else if (const auto object = first_named(of_shape(*file, {Shape::object}), usual_names)) {
    first.notes.push_back(describe_object(*object));
  }
  return all;
}

Texts read_label_variable(const Source& source) {
  const std::unique_ptr<VariableFile> file = open_variables(source.file);
  const std::vector<Listing> vectors = of_shape(*file, {Shape::vector, Shape::texts});
  const std::optional<Listing> labels = choose_labels(*file, source.variable);
  if (const auto object = first_named(of_shape(*file, {Shape::object}), usual_labels);
      object && !labels) {
    reject(describe_object(*object));
  }
  if (!labels && vectors.size() != 1) {
    reject("does not show which variable holds the labels; name it as in FILE:VARIABLE; ",
           contents(*file));
  }
  return labels_of(*file, labels ? *labels : vectors.front());
}

}  // namespace gramsmith::detail
