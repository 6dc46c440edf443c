#include <gramsmith/experiments/pipeline/point_matrix.hpp>
#include <gramsmith/learners/affinities/preprocessing.hpp>

namespace gramsmith::detail {
namespace {

/// With two samples every correlation is 1 or −1.
constexpr arma::uword least_samples = 3;
/// A correlation that was rounded in a file may exceed 1 by this much.
constexpr double correlation_rounding = 1e-3;
/// A walk of the diffusion kernel goes on with this probability, so it takes about ten steps.
constexpr double walk_continues = 0.9;

/// The inner products of the centred points, as in classical scaling.
arma::mat kernel_of_distances(arma::mat squares) {
  squares.each_row() -= arma::mean(squares, 0).eval();
  squares.each_col() -= arma::mean(squares, 1).eval();
  return arma::symmatl(-squares / 2);
}

arma::mat covariance_of_rows(arma::mat rows) {
  if (rows.n_cols < least_samples) {
    reject("a covariance between the rows needs at least ", least_samples,
           " columns as its samples, but there are ", rows.n_cols,
           "; the variables must be the rows");
  }
  // A constant row then becomes zero exactly.
  rows.each_col() -= rows.col(0).eval();
  rows.each_col() -= arma::mean(rows, 1).eval();
  return rows * rows.t() / static_cast<double>(rows.n_cols);
}

/// The metrics have different units, so each is scaled to a mean of 1.
arma::mat learned_squares(std::span<const MappedPoints> metrics) {
  const arma::uword n = metrics.front().coordinates.n_rows;
  arma::mat sum(n, n);
  for (const MappedPoints& metric : metrics) {
    const arma::mat squares = arma::square(pairwise_distances(metric.coordinates));
    const double mean = arma::accu(squares) / static_cast<double>(squares.n_elem);
    sum += squares / (mean > 0.0 ? mean : 1.0);
  }
  return sum / static_cast<double>(metrics.size());
}

/// Of the rows themselves, since a learned metric would move their subspaces off the origin.
arma::mat inner_products(const Dataset& data, const Settings& settings) {
  const auto of = [](const auto& rows) { return arma::mat(rows * rows.t()); };
  const bool is_pending =
      settings.standardize == true && settings.affinity == AffinityKind::adaptive;
  return is_pending ? of(standardize(data.dense())) : data.visit(of);
}

bool may_be_covariance(const arma::mat& matrix) {
  if (matrix.diag().min() < 0.0) {
    return false;
  }
  const arma::vec deviations = arma::sqrt(matrix.diag());
  return arma::all(arma::vectorise(arma::abs(matrix) <=
                                   (1 + correlation_rounding) * deviations * deviations.t()));
}

}  // namespace

PointMatrix point_matrix_of_view(const Dataset& data, std::span<const MappedPoints> metrics,
                                 const Settings& settings, InputForm form, std::size_t views) {
  PointMatrix found;
  if (form == InputForm::gram && settings.kind == DataKind::features) {
    found = {inner_products(data, settings), "the rows"};
  } else if (settings.kind == DataKind::distance) {
    if (data.is_sparse()) {
      reject(
          "the method needs the distances of all pairs, but only those of neighbours are listed");
    }
    found = {arma::square(data.values), "the given distances"};
  } else if (settings.affinity == AffinityKind::adaptive) {
    found = {learned_squares(metrics), "the points under a learned metric"};
  } else if (form == InputForm::covariance) {
    return {covariance_of_rows(data.dense()), "the rows"};
  } else {
    found = {arma::square(data.visit([](const auto& rows) { return pairwise_distances(rows); })),
             "the rows"};
  }
  if (form == InputForm::covariance ||
      (form == InputForm::gram && settings.kind == DataKind::distance)) {
    found.values = kernel_of_distances(std::move(found.values));
  }
  // Distances give no origin. A constant coordinate turns affine subspaces into linear ones.
  if (form == InputForm::gram && settings.kind == DataKind::distance) {
    found.values += arma::mean(found.values.diag());
  }
  // The views have different units.
  if (const double mean = arma::mean(found.values.diag());
      form == InputForm::gram && views > 1 && mean > 0.0) {
    found.values /= mean;
  }
  return found;
}

std::string_view name_of_matrix(InputForm form) {
  if (form == InputForm::gram) {
    return "inner products";
  }
  return form == InputForm::distances ? "squared distances" : "covariance";
}

PointMatrix point_matrix_of_similarity(const arma::mat& similarity, InputForm form) {
  PointMatrix found{similarity, "the given matrix"};
  if (!may_be_covariance(similarity)) {
    if (similarity.min() < 0.0) {
      reject("the matrix is no covariance, since an entry is too large for its diagonal, and no ",
             "graph, since it has negative entries");
    }
    const arma::mat walks = arma::inv_sympd(arma::symmatl(
        arma::eye(arma::size(similarity)) - (walk_continues * normalize_symmetric(similarity))));
    found = {correlations(walks), "the graph's diffusion kernel"};
  }
  if (form == InputForm::distances) {
    found.values = distances_in_kernel(found.values);
  }
  return found;
}

arma::mat distances_in_kernel(const arma::mat& kernel) {
  const arma::mat lengths = arma::repmat(kernel.diag(), 1, kernel.n_cols);
  return arma::clamp(lengths + lengths.t() - (2 * kernel), 0.0, arma::datum::inf);
}

arma::mat correlations(const arma::mat& covariance) {
  return arma::symmatl(scaled_on_both_sides(covariance, inverse_roots(covariance.diag())));
}

}  // namespace gramsmith::detail
