#include <atomic>

#include <gramsmith/framework/base/errors.hpp>
#include <gramsmith/framework/expressions/variable.hpp>

namespace gramsmith::detail::expr {

Variable new_variable(std::int64_t points, bool directed) {
  if (points < 1) {
    reject("a variable needs at least one point, but has ", points);
  }
  static std::atomic<std::uint64_t> count{0};
  return {++count, static_cast<arma::uword>(points), directed};
}

Variable common_variable(Variable left, Variable right) {
  if (left.identity == 0) {
    return right;
  }
  if (right.identity != 0 && right.identity != left.identity) {
    reject("a model has one variable, but this one mixes two, of ", left.points, " and ",
           right.points, " points");
  }
  return left;
}

}  // namespace gramsmith::detail::expr
