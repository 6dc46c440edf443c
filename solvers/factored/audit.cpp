#include <algorithm>
#include <stdexcept>

#include <gramsmith/solvers/factored/audit.hpp>
#include <gramsmith/solvers/factored/krylov.hpp>
#include <gramsmith/solvers/factored/row_products.hpp>

namespace gramsmith::detail {
namespace {

constexpr WhichValues present = &TileEntries::multipliers;

/// ⟨Z, its bounds⟩
double bounds_term(const SparsePart& part, const std::vector<Interval>& intervals) {
  double sum = 0.0;
  const auto add = [&](double multiplier, const Interval& bounds) {
    if (multiplier != 0.0) {
      sum += multiplier * (multiplier > 0.0 ? bounds.lower : bounds.upper);
    }
  };
  for (const Tile& tile : part.tiles) {
    tile.active.for_each([&](std::size_t k, std::size_t i, std::size_t j) {
      add(tile.copies(i, j) * (tile.active.multipliers[k] + tile.base), intervals.front());
    });
    tile.special.for_each([&](std::size_t k, std::size_t i, std::size_t j) {
      add(tile.copies(i, j) * (tile.special.multipliers[k] + tile.base),
          intervals[tile.intervals[k]]);
    });
  }
  return sum;
}

void audit_basis(const SparsePart& part, Workers& workers, const arma::mat& basis, const Ritz& ritz,
                 Audit& audit) {
  arma::mat products(arma::size(basis), arma::fill::none);
  part.apply<double>(workers, present, whole(basis), whole(products));
  arma::mat inside(basis.n_rows, basis.n_rows);
  RowProducts<double>::symmetric_inner(workers, whole(basis), whole(products), whole(inside));
  inside = arma::symmatl(inside);
  products %= products;
  const arma::vec outside = arma::abs(arma::sum(products, 1) - arma::sum(arma::square(inside), 1));
  inside.diag() -= ritz.normals;
  audit.bound -= arma::accu(arma::square(inside)) + (2 * arma::accu(outside)) +
                 (2 * arma::dot(ritz.normals, ritz.weights));

  // A residual turns its vector by itself over the gap, and X feels that by the vector's weight.
  inside.diag() -= ritz.weights;
  const auto felt = [&](arma::uword k, double other) {
    return ritz.weights[k] / (ritz.weights[k] + std::max(ritz.normals[k] - other, 0.0));
  };
  const double elsewhere = (ritz.cut + ritz.range.lower) / 2;
  for (arma::uword k = 0; k < ritz.rank; ++k) {
    audit.squared_error += 2 * outside[k] * std::pow(felt(k, elsewhere), 2);
    for (arma::uword other = 0; other < basis.n_rows; ++other) {
      const double share = other < ritz.rank ? 1.0 : 2 * std::pow(felt(k, ritz.normals[other]), 2);
      audit.squared_error += share * inside.at(other, k) * inside.at(other, k);
    }
  }
}

void audit_rest(KrylovSurvey survey, std::size_t dimension, double threshold, Audit& audit) {
  // Ten looks at the ceiling, so that the risk of a wrong one is one in a million.
  double lowering = arma::datum::inf;
  for (int look = 0; look < 10 && lowering > 0.0; ++look) {
    lowering = std::max(survey.advance(look == 0 ? 30 : 20).ceiling() - threshold, 0.0);
  }
  audit.bound -= lowering * lowering * static_cast<double>(dimension);
  audit.missed = std::max(survey.ends().upper - threshold, 0.0);
}

}  // namespace

arma::mat precise_basis(const SparsePart& part, Workers& workers, const Subspace& subspace) {
  const SerialBlas serial;
  arma::mat basis = subspace.vectors();
  if (part.centred) {
    basis.each_col() -= arma::mean(basis, 1);
  }
  arma::mat gram(basis.n_rows, basis.n_rows);
  RowProducts<double>::symmetric_inner(workers, whole(basis), whole(basis), whole(gram));
  if (!Blas<double>::cholesky(whole(gram))) {
    throw std::logic_error("an orthonormal basis has lost its independence");
  }
  RowProducts<double>::divide(workers, whole(gram), whole(basis));
  return basis;
}

Audit audit_part(const SparsePart& part, Workers& workers, const Subspace& subspace,
                 const std::vector<Interval>& intervals, double threshold,
                 boost::random::mt19937& engine) {
  const arma::mat basis = precise_basis(part, workers, subspace);
  Audit audit{.bound = 2 * bounds_term(part, intervals)};
  audit_basis(part, workers, basis, subspace.ritz, audit);
  if (basis.n_rows < part.dimension()) {
    audit_rest({part, workers, present, engine, &basis}, part.dimension() - basis.n_rows, threshold,
               audit);
  }
  if (part.centred) {
    // The row sums' normal takes up all that W + Z − X does to the constant vector.
    const double along = arma::mean(part.times(workers, present, arma::ones(part.size())));
    audit.bound -= part.row_sum * ((2 * along) - part.row_sum);
  }
  return audit;
}

}  // namespace gramsmith::detail
