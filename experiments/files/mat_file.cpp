#include <algorithm>
#include <array>
#include <span>

#include <gramsmith/experiments/files/mat_file.hpp>
#include <gramsmith/experiments/files/mat_variables.hpp>

namespace gramsmith::detail {
namespace {

using Shape = Listing::Shape;

// In lower case, and in order of preference.
using Names = std::span<const std::string_view>;
constexpr auto usual_matrices =
    std::to_array<std::string_view>({"x", "fea", "data", "features", "w", "a", "k", "kh"});
constexpr auto usual_labels =
    std::to_array<std::string_view>({"y", "gnd", "labels", "label", "gt"});

std::string contents(const MatFile& file) {
  std::string text;
  for (const Listing& listing : file.listings()) {
    text += (text.empty() ? "its variables are " : ", ") + listing.description;
  }
  return text.empty() ? "it has no readable variable" : text;
}

std::vector<Listing> of_shape(const MatFile& file, std::initializer_list<Shape> shapes) {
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

Listing choose_matrix(const MatFile& file) {
  std::vector<Listing> candidates = of_shape(file, {Shape::matrix, Shape::stack, Shape::cells});
  if (const auto usual = first_named(candidates, usual_matrices)) {
    return *usual;
  }
  if (const auto column = first_named(of_shape(file, {Shape::vector}), usual_matrices);
      column && candidates.empty()) {
    return *column;
  }
  // Beside a matrix, cells of an unusual name are more likely names than data.
  if (const auto numeric = of_shape(file, {Shape::matrix, Shape::stack}); !numeric.empty()) {
    candidates = numeric;
  }
  if (candidates.size() != 1 || first_named(of_shape(file, {Shape::unreadable}), usual_matrices)) {
    reject("needs one real matrix, or one named X, fea, data, features, W, A, K or KH; ",
           contents(file));
  }
  return candidates.front();
}

std::optional<Listing> choose_labels(const MatFile& file, const LabelColumn& wanted) {
  const std::vector<Listing> vectors = of_shape(file, {Shape::vector});
  if (!wanted || *wanted == "last") {
    return first_named(vectors, usual_labels);
  }
  const auto found = std::ranges::find(vectors, *wanted, &Listing::name);
  if (found == vectors.end()) {
    reject("has no vector of labels named '", *wanted, "'; ", contents(file));
  }
  return *found;
}

/// Without labels, views that agree in their columns alone have a column for each point.
arma::uword points_of(const Datasets& views) {
  const arma::mat& first = views.front().values;
  const auto all = [&](auto test) { return std::ranges::all_of(views, test, &Dataset::values); };
  const bool rows_agree = all([&](const arma::mat& view) { return view.n_rows == first.n_rows; });
  const bool columns_agree =
      all([&](const arma::mat& view) { return view.n_cols == first.n_cols; });
  return columns_agree && !rows_agree ? first.n_cols : first.n_rows;
}

}  // namespace

Datasets read_mat(const Path& path, const LabelColumn& label_variable) {
  const MatFile file(path);
  const Listing matrix = choose_matrix(file);
  Datasets all = file.read(matrix);
  Dataset& first = all.front();
  first.notes = {
      concat("variable ", matrix.name,
             all.size() > 1 ? concat(" holds ", all.size(), " matrices") : " is the matrix")};
  const std::optional<Listing> labels = choose_labels(file, label_variable);
  if (labels) {
    first.true_labels = label_names(file.read(*labels).front().values);
    first.notes.back() += " and " + labels->name + " holds the true classes";
  } else if (const auto other = first_named(file.listings(), usual_labels);
             other && other->name != matrix.name) {
    first.notes.push_back("variable " + other->name +
                          " is not a vector of numbers and was left out");
  }
  const arma::uword points = labels ? first.true_labels.size() : points_of(all);
  for (std::size_t index = 0; index < all.size(); ++index) {
    arma::mat& values = all[index].values;
    const std::string name =
        all.size() > 1 ? concat(matrix.name, '{', index + 1, '}') : matrix.name;
    if (values.n_rows != points && values.n_cols == points) {
      arma::inplace_trans(values);
      first.notes.push_back(name + " was transposed to give each point a row");
    } else if (values.n_rows != points && labels) {
      reject("variable ", labels->name, " has ", points, " labels, but ", name, " is ",
             values.n_rows, " by ", values.n_cols);
    }
  }
  return all;
}

}  // namespace gramsmith::detail
