#include <algorithm>
#include <cmath>

#include <gramsmith/experiments/pipeline/parameters.hpp>
#include <gramsmith/framework/base/errors.hpp>

namespace gramsmith::detail {

Labels Parameters::labels() const {
  // NOLINTNEXTLINE(bugprone-unchecked-optional-access): resolve_method has asked for them.
  return context_.input.known.value();
}

double Parameters::radius() const {
  return given_ ? number() : context_.settings.trace_norm.value_or(NAN);
}

double Parameters::k() const {
  return given_ ? number() : static_cast<double>(context_.settings.clusters.value_or(0));
}

arma::uword Parameters::whole_k() const {
  const double count = k();
  if (count < 0.0 || count != std::floor(count)) {
    reject(count, " is not a whole number of zero or more");
  }
  return static_cast<arma::uword>(std::min(count, static_cast<double>(context_.input.points)));
}

std::vector<Pair> Parameters::pairs() const {
  std::vector<Pair> found;
  for (const Entry& entry : entries(false)) {
    found.emplace_back(entry.row, entry.column);
  }
  return found;
}

}  // namespace gramsmith::detail
