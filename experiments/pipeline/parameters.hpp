#pragma once

#include <optional>
#include <vector>

#include <armadillo>

#include <gramsmith/experiments/pipeline/methods.hpp>
#include <gramsmith/framework/base/interval.hpp>
#include <gramsmith/framework/graphs/pairs.hpp>

namespace gramsmith::detail {

/// What a user gave to a set or an objective of the catalogue: as text and files, or as arrays.
class Parameters {
 public:
  Parameters(const PartContext& context, bool given) : context_(context), given_(given) {}
  virtual ~Parameters() = default;

  [[nodiscard]] const PartContext& context() const { return context_; }
  [[nodiscard]] bool has_value() const { return given_; }

  [[nodiscard]] virtual double number() const = 0;
  [[nodiscard]] virtual Interval interval() const = 0;
  [[nodiscard]] virtual arma::mat matrix() const = 0;
  [[nodiscard]] virtual arma::vec vector() const = 0;
  [[nodiscard]] virtual std::vector<Entry> entries(bool with_values) const = 0;
  /// The number that goes with a matrix or with pairs.
  [[nodiscard]] virtual std::optional<double> bound() const = 0;
  [[nodiscard]] virtual Labels labels() const;

  /// The settings' radius and number of clusters stand in for a missing number.
  [[nodiscard]] double radius() const;
  [[nodiscard]] double k() const;
  [[nodiscard]] arma::uword whole_k() const;
  [[nodiscard]] std::vector<Pair> pairs() const;

 private:
  PartContext context_;
  bool given_;
};

}  // namespace gramsmith::detail
