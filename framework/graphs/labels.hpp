#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include <armadillo>

namespace gramsmith {

/// A class for each point, or none. Unless they come with their names, classes are numbered from 0
/// in order of first appearance.
class Labels {
 public:
  /// Any text is a class, compared as typed. "?" and "NA" mark an unknown one.
  explicit Labels(const std::vector<std::string>& names);

  /// A negative number marks an unknown class.
  explicit Labels(const std::vector<int>& classes);
  explicit Labels(const arma::ivec& classes);
  explicit Labels(const arma::uvec& classes);

  /// Each class is a position in `names`.
  Labels(std::vector<std::optional<arma::uword>> classes, std::vector<std::string> names);

  [[nodiscard]] std::size_t size() const { return classes_.size(); }
  [[nodiscard]] std::optional<arma::uword> operator[](std::size_t point) const {
    return classes_[point];
  }
  [[nodiscard]] const std::vector<std::string>& class_names() const { return names_; }

 private:
  std::vector<std::optional<arma::uword>> classes_;
  std::vector<std::string> names_;
};

}  // namespace gramsmith
