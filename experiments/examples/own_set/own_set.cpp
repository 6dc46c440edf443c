#include <iostream>

#include <gramsmith/gramsmith.hpp>

using namespace gramsmith;

struct AtMost {
  static constexpr std::string_view name = "at-most";
  double cap;
  [[nodiscard]] Interval bounds(arma::uword /*i*/, arma::uword /*j*/) const {
    return {.upper = cap};
  }
};

int main() {
  const arma::mat input{{1.0, 0.9, 0.1}, {0.9, 1.0, -0.4}, {0.1, -0.4, 1.0}};
  const Result result = NLK::With<AtMost>{AtMost{0.5}}.solve(input);
  std::cout << check_laws(AtMost{0.5}, 3) << result.status() << '\n' << result.graph();
  return result.status() == Status::optimal && result.graph().max() == 0.5 ? 0 : 1;
}
