#pragma once

#include <algorithm>
#include <cmath>
#include <optional>
#include <vector>

#include <armadillo>

#include <gramsmith/experiments/methods/methods.hpp>
#include <gramsmith/framework/base/interval.hpp>
#include <gramsmith/framework/graphs/pairs.hpp>

namespace gramsmith::detail {

/// What a user gave to a set or an objective of the catalogue: as text and files, or as arrays.
/// This class itself holds no value, as for a published method's sets, which take all from the
/// settings.
class Parameters {
 public:
  Parameters(const PartContext& context, bool given) : context_(context), given_(given) {}
  virtual ~Parameters() = default;

  [[nodiscard]] const PartContext& context() const { return context_; }
  [[nodiscard]] bool has_value() const { return given_; }

  [[nodiscard]] virtual double number() const { missing(); }
  [[nodiscard]] virtual Interval interval() const { missing(); }
  [[nodiscard]] virtual arma::mat matrix() const { missing(); }
  [[nodiscard]] virtual arma::vec vector() const { missing(); }
  [[nodiscard]] virtual std::vector<Entry> entries(bool /*with_values*/) const { missing(); }
  /// The number that goes with a matrix or with pairs.
  [[nodiscard]] virtual std::optional<double> bound() const { missing(); }

  [[nodiscard]] virtual Labels labels() const {
    // NOLINTNEXTLINE(bugprone-unchecked-optional-access): resolve_method has asked for them.
    return context_.input.known.value();
  }

  /// The settings' radius and number of clusters stand in for a missing number.
  [[nodiscard]] double radius() const {
    return given_ ? number() : context_.settings.trace_norm.value_or(NAN);
  }

  [[nodiscard]] double k() const {
    return given_ ? number() : static_cast<double>(context_.settings.clusters.value_or(0));
  }

  [[nodiscard]] arma::uword whole_k() const {
    const double count = k();
    if (count < 0.0 || count != std::floor(count)) {
      reject(count, " is not a whole number of zero or more");
    }
    return static_cast<arma::uword>(std::min(count, static_cast<double>(context_.input.points)));
  }

  [[nodiscard]] arma::uword width() const {
    return given_ ? whole_k() : context_.settings.rank.value_or(default_factor_rank);
  }

  [[nodiscard]] std::vector<Pair> pairs() const {
    std::vector<Pair> found;
    for (const Entry& entry : entries(false)) {
      found.emplace_back(entry.row, entry.column);
    }
    return found;
  }

 private:
  [[noreturn]] static void missing() { reject("it needs a value"); }

  PartContext context_;
  bool given_;
};

}  // namespace gramsmith::detail
