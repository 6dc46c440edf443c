#pragma once

#include <string>

#include <gramsmith/framework/graphs/input_matrix.hpp>
#include <gramsmith/framework/model/any_parts.hpp>

// Weights and maps, applied to parts whose types are erased.
namespace gramsmith::detail {

/// `scale`·map(G) − `offset`, for graphs of `points` points.
struct Argument {
  /// Checks the parts. An empty offset is zero, and one number stands for every entry.
  Argument(AnyMap given, const InputMatrix& input, const arma::mat& given_offset, double factor);

  /// What a part on the argument sees as its input.
  [[nodiscard]] InputMatrix zero_input() const {
    return {GraphMatrix(arma::mat(arma::size(offset))), directed};
  }

  AnyMap map;
  arma::uword points;
  bool directed;
  double scale;
  /// Of the map's shape.
  arma::mat offset;
};

/// Refuses a weight that is negative or not finite.
AnyTerm weighted(AnyTerm term, double weight);

/// "psd of laplacian"
std::string name_through(const AnyMap& map, const std::string& part);

// The part on the argument in place of the graph. Its kind is that of `traits_through`, unless the
// offset shows a better one or rules that one out.

AnyTerm through(const Argument& argument, const AnyTerm& outer);
AnySet through(const Argument& argument, const AnySet& outer);

/// The same part as one of the kind `mapped`, for a plan that cannot fuse it.
AnyTerm as_mapped(const AnyTerm& term);
AnySet as_mapped(const AnySet& set, arma::uword n);

/// Replaces the symmetric `matrix` by U diag(s) Uᵀ, where `change` turns its eigenvalues into s.
void change_spectrum(arma::mat& matrix, const std::function<void(arma::vec&)>& change);

}  // namespace gramsmith::detail
