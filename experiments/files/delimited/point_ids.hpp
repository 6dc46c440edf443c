#pragma once

#include <optional>
#include <string>
#include <unordered_map>

#include <armadillo>

#include <gramsmith/experiments/files/io/bytes.hpp>

namespace gramsmith::detail {

/// The points that a file may name: by their row names if they have any, else from 0. A
/// name that is a number may be spelt otherwise, as 7 or 7.0 for 007.
class PointIds {
 public:
  PointIds(arma::uword count, const Texts& names);

  [[nodiscard]] arma::uword count() const { return count_; }
  [[nodiscard]] bool named() const { return !by_name_.empty(); }

  [[nodiscard]] bool contains(const std::string& cell) const;

  /// Throws an InputError that names the line.
  [[nodiscard]] arma::uword find(const std::string& cell, std::size_t line) const;

 private:
  using Points = std::unordered_map<std::string, std::optional<arma::uword>>;

  [[nodiscard]] const Points::value_type* lookup(const std::string& cell) const;

  arma::uword count_;
  /// Nothing for a name that several rows have.
  Points by_name_;
  /// Only those that are not spelt in the shortest way.
  Points by_number_;
};

}  // namespace gramsmith::detail
