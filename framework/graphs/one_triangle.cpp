#include <gramsmith/framework/graphs/one_triangle.hpp>
#include <gramsmith/framework/linalg/triangles.hpp>

namespace gramsmith::detail {
namespace {

constexpr const char* mirrored_note =
    "one triangle of the matrix is all zero, so the other stands for both";

}  // namespace

bool is_one_triangle(const arma::mat& matrix) {
  return matrix.is_square() && matrix.is_trimatu() != matrix.is_trimatl();
}

bool is_one_triangle(const arma::sp_mat& matrix) {
  bool above = false;
  bool below = false;
  for (auto entry = matrix.begin(); entry != matrix.end() && !(above && below); ++entry) {
    above = above || entry.row() < entry.col();
    below = below || entry.row() > entry.col();
  }
  return matrix.is_square() && above != below;
}

std::optional<std::string> mirror_triangle(arma::mat& matrix) {
  if (!is_one_triangle(matrix) || !matrix.is_finite()) {
    return std::nullopt;
  }
  for_each_pair(matrix.n_rows, [&](arma::uword i, arma::uword j) {
    matrix.at(j, i) = matrix.at(i, j) += i == j ? 0.0 : matrix.at(j, i);
  });
  return mirrored_note;
}

std::optional<std::string> mirror_triangle(arma::sp_mat& matrix) {
  if (!is_one_triangle(matrix) || !matrix.is_finite()) {
    return std::nullopt;
  }
  arma::sp_mat other = matrix.t();
  other.diag().zeros();
  matrix += other;
  return mirrored_note;
}

}  // namespace gramsmith::detail
