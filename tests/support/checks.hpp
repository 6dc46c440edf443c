#pragma once

#include <optional>
#include <stdexcept>
#include <string>

#include <armadillo>
#include <doctest/doctest.h>

#include <gramsmith/framework/base/errors.hpp>

namespace gramsmith::test {

/// ‖actual − expected‖ / ‖expected‖
inline double relative_error(const arma::mat& actual, const arma::mat& expected) {
  return arma::norm(actual - expected, "fro") / arma::norm(expected, "fro");
}

/// Equal within a relative `tolerance`.
inline doctest::Approx near(double expected, double tolerance) {
  return doctest::Approx(expected).epsilon(tolerance).scale(0.0);
}

/// The value, or a failure of the test if there is none.
template <class T>
T required(const std::optional<T>& value) {
  if (!value) {
    throw std::logic_error("the optional is empty");
  }
  return *value;
}

inline bool identical(const arma::mat& left, const arma::mat& right) {
  return arma::approx_equal(left, right, "absdiff", 0.0);
}

}  // namespace gramsmith::test

// Macros, so that a failure points at the test's own line.
#define CHECK_REJECTS(expression, cause)                                        \
  CHECK_THROWS_WITH_AS(static_cast<void>(expression), doctest::Contains(cause), \
                       gramsmith::InputError)

#define CHECK_MENTIONS(text, part) \
  CHECK(doctest::String(std::string(text).c_str()) == doctest::Contains(part))
