#pragma once

#include <concepts>
#include <string_view>

#include <armadillo>

#include <gramsmith/framework/base/errors.hpp>
#include <gramsmith/framework/graphs/entry_list.hpp>

namespace gramsmith {

/// Each point links only to its nearest others, of which the first are taken in a tie. The input
/// holds distances, and in a sparse one an absent pair is far apart.
class Nearest : public detail::EntryList {
 public:
  static constexpr std::string_view name = "nearest";
  static constexpr std::string_view formula = "G_ij = 0 unless j is among the k nearest to i";
  static constexpr bool input_is_graph = false;
  static constexpr arma::uword default_count = 10;

  explicit Nearest(std::integral auto count) : count_(static_cast<arma::uword>(count)) {
    if (count < 1) {
      detail::reject("nearest needs at least one neighbour, but has ", count);
    }
  }
  static Nearest default_for(const auto& /*distances*/) { return Nearest{default_count}; }

  /// The first input decides.
  void prepare(const auto& distances) {
    if (!is_listed()) {
      list(nearest_in(distances, count_));
    }
    require_size(distances.n_rows);
  }

  /// Column i has the distances from point i to its `count` nearest. A zero is stored as the least
  /// positive number.
  static arma::sp_mat nearest_in(const arma::mat& distances, arma::uword count);
  static arma::sp_mat nearest_in(const arma::sp_mat& distances, arma::uword count);

 private:
  void require_size(arma::uword points) const;

  arma::uword count_;
};

}  // namespace gramsmith
