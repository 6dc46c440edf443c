#include <gramsmith/experiments/pipeline/dataset.hpp>
#include <gramsmith/experiments/pipeline/input_steps.hpp>
#include <gramsmith/experiments/pipeline/kind.hpp>
#include <gramsmith/experiments/pipeline/view_graph.hpp>
#include <gramsmith/framework/base/errors.hpp>
#include <gramsmith/learners/affinities/kernel_bank.hpp>
#include <gramsmith/learners/affinities/preprocessing.hpp>

namespace gramsmith::detail {
namespace {

/// The full bank keeps only each point's direction, which says little in one or two columns.
constexpr arma::uword least_columns_for_directions = 3;

/// Counts and tf-idf, whose zeros mean something that centring would destroy.
bool holds_counts(const Dataset& data) {
  const auto nonzeros = static_cast<arma::uword>(
      std::ranges::count_if(data.values, [](double value) { return value != 0.0; }));
  return data.is_sparse() || (data.values.min() >= 0.0 && 10 * nonzeros <= data.values.n_elem);
}

/// Returns whether the view was standardised.
bool add_kernels(View& view, bool alone, const Settings& settings, KernelList& kernels) {
  if (is_similarity(settings)) {
    kernels.add(alone ? "kernel 1" : view.name, std::move(view.data.values));
    return false;
  }
  const bool features = is_features(settings);
  const bool standardize = features && settings.standardize.value_or(!holds_counts(view.data));
  const std::string prefix = alone ? "" : view.name + ": ";
  if (!features) {
    if (view.data.is_sparse()) {
      reject("a bank of kernels needs the distances of all pairs, but only those of neighbours ",
             "are listed; choose a method other than SMKL");
    }
    kernels.append(gaussian_bank(view.data.values), prefix);
  } else if (view.data.columns() < least_columns_for_directions) {
    const arma::mat points = std::move(view.data).dense();
    kernels.append(
        gaussian_bank(pairwise_distances(standardize ? gramsmith::standardize(points) : points)),
        prefix);
  } else if (view.data.is_sparse() && !standardize) {
    kernels.append(kernel_bank(view.data.sparse_values), prefix);
  } else {
    kernels.append(kernel_bank(std::move(view.data).dense(), {standardize}), prefix);
  }
  return standardize;
}

}  // namespace

void build_kernels(std::deque<View>& views, Settings& settings, const Console& console,
                   Input& input) {
  const bool features = is_features(settings);
  std::size_t standardized = 0;
  for (View& view : views) {
    naming_file(view.source, [&] {
      check_view(view, views.size() == 1, settings, InputForm::kernels, console, input);
      note_copies(view, settings, input);
      standardized += add_kernels(view, views.size() == 1, settings, input.kernels) ? 1 : 0;
      input.views.back().weight = 1.0 / static_cast<double>(views.size());
    });
  }
  if (features && standardized % views.size() == 0) {
    settings.standardize = standardized > 0;
    input.description += standardized > 0 ? ", standardised" : ", not standardised";
  } else if (features) {
    input.description += concat(", ", standardized, " of them standardised");
  }
  if (!is_similarity(settings)) {
    input.description += concat("; bank of ", input.kernels.size(), " kernels");
  }
}

}  // namespace gramsmith::detail
