#include <gramsmith/gramsmith.hpp>

#include "support/checks.hpp"
#include "support/inputs.hpp"
#include "support/twins.hpp"

namespace gramsmith::test {
namespace {

arma::vec onto_ball(arma::vec values, double radius) {
  TraceNormBall{radius}.project_spectrum(values);
  return values;
}

TEST_CASE("each set alone gives its closed form") {
  const arma::mat input = signed_matrix(9, 0);
  CHECK(identical(forge(input, Nonnegative{}).graph(), naive_nonnegative(input)));
  CHECK(relative_error(forge(input, PSD{}).graph(), naive_spectral(input, 1e9)) < 1e-12);
  CHECK(relative_error(forge(input, Bistochastic{}).graph(), naive_bistochastic(input)) < 1e-12);
}

TEST_CASE("the trace-norm ball shrinks eigenvalues of both signs") {
  const arma::vec values{-3.0, 0.5, 2.0};
  CHECK(identical(onto_ball(values, 3.0), arma::vec{-2.0, 0.0, 1.0}));
  CHECK(identical(onto_ball(values, 0.5), arma::vec{-0.5, 0.0, 0.0}));
  CHECK(identical(onto_ball(values, 5.5), values));
  CHECK(identical(onto_ball(values, arma::datum::inf), values));
  CHECK(onto_ball(values, 0.0).is_zero());
  CHECK(identical(onto_ball({2.0, 2.0, 2.0, 2.0}, 2.0), arma::vec{0.5, 0.5, 0.5, 0.5}));
}

TEST_CASE("no vertex of the ball is in a better direction than the projection") {
  for (std::uint64_t seed = 0; seed < 20; ++seed) {
    const arma::vec values = arma::sort(detail::normal_matrix(30, 1, seed));
    const double radius = 0.5 + static_cast<double>(seed) / 2;
    const arma::vec projected = onto_ball(values, radius);
    const arma::vec normal = values - projected;
    CHECK(arma::norm(projected, 1) == near(radius, 1e-12));
    CHECK(arma::dot(normal, projected) == near(radius * arma::norm(normal, "inf"), 1e-12));
  }
}

TEST_CASE("the default radius is half of the trace norm") {
  const arma::mat input = signed_matrix(9, 1);
  CHECK(TraceNormBall::default_for(input).radius() ==
        near(arma::accu(arma::svd(input)) / 2, 1e-12));
}

TEST_CASE("a negative or NaN radius is refused") {
  CHECK_REJECTS(TraceNormBall{-1.0}, "radius");
  CHECK_REJECTS(TraceNormBall{NAN}, "radius");
}

TEST_CASE("label-zero cuts only pairs whose known labels differ") {
  const arma::mat expected{{1, 0, 1, 1}, {0, 1, 1, 0}, {1, 1, 1, 1}, {1, 0, 1, 1}};
  const arma::mat ones = arma::ones(4, 4);
  const std::vector<std::string> names{"1", "01", "?", "1"};
  CHECK(identical(forge(ones, LabelZero{names}).graph(), expected));
  CHECK(identical(forge(ones, LabelZero{std::vector{7, 0, -1, 7}}).graph(), expected));
  CHECK(identical(forge(ones, LabelZero{std::vector{-1, -1, -1, -1}}).graph(), ones));
  CHECK(identical(forge(ones, LabelZero{arma::uvec{0, 1, 2, 3}}).graph(), arma::eye(4, 4)));
  CHECK_REJECTS(forge(arma::eye(5, 5), LabelZero{names}), "4 labels for 5 points");
}

TEST_CASE("labels are compared as typed") {
  const Labels labels(std::vector<std::string>{"a", "b", "-1", "01", "1", "NA", "b"});
  CHECK(labels.class_names() == std::vector<std::string>{"a", "b", "-1", "01", "1"});
  CHECK_FALSE(labels[5]);
  CHECK(labels[6] == 1U);
}

TEST_CASE("the trace norm has the same bits wherever its memory lies") {
  for (std::uint64_t seed = 0; seed < 4; ++seed) {
    const arma::mat matrix = arma::symmatl(detail::normal_matrix(260, 260, seed));
    const double first = trace_norm(matrix);
    std::vector<std::vector<double>> padding;
    while (padding.size() < 4) {
      padding.emplace_back(261 + (2 * padding.size()));
      CHECK(trace_norm(matrix) == first);
    }
  }
}

TEST_CASE("pairs reach as far as sparse graphs do") {
  CHECK(CannotLink(std::vector<Pair>{{40'000, 1}}).bounds(1, 40'000).upper == 0.0);
  CHECK_THROWS_AS(CannotLink(std::vector<Pair>{{10'000'000, 1}}), InputError);
}

}  // namespace
}  // namespace gramsmith::test
