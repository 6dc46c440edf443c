#pragma once

#include <string>
#include <unordered_map>

#include <gramsmith/experiments/files/io/storage.hpp>

namespace gramsmith::detail {

/// Collects named nodes and their edges into a symmetric sparse matrix.
class EdgeGraph {
 public:
  /// With `distances`, repeats have their mean in place of their sum, and zero is a value.
  explicit EdgeGraph(bool distances) : distances_(distances) {}

  /// The number of the node of this name, which is added if it is new.
  arma::uword node(const std::string& name);

  void add(arma::uword source, arma::uword target, double weight);

  /// A pair that is listed one way counts both ways, so the two usual forms give one graph.
  Dataset finish(Texts notes);

 private:
  bool distances_;
  std::unordered_map<std::string, arma::uword> nodes_;
  Texts names_;
  SparseEntries edges_;
  SparseEntries repeats_;
  std::size_t listed_ = 0;
};

/// Puts the nodes in ascending order, if all are numbers after their first `prefix` characters.
void sort_numbered_nodes(Dataset& data, std::size_t prefix);

}  // namespace gramsmith::detail
