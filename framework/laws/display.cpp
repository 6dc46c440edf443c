#include <algorithm>
#include <array>
#include <span>

#include <gramsmith/framework/base/errors.hpp>
#include <gramsmith/framework/laws/search.hpp>

namespace gramsmith {
namespace detail {
namespace {

constexpr arma::uword most_shown = 16;

/// Adding zero turns −0 into 0.
std::string display_number(double number) { return concat(number + 0.0); }

/// Long runs of one value are counted, not repeated.
std::string display_list(const arma::vec& values) {
  std::string text = "[";
  arma::uword next = 0;
  for (arma::uword shown = 0; next < values.n_elem && shown < most_shown; ++shown) {
    const double value = values[next];
    const auto run = static_cast<arma::uword>(
        std::find_if(&values[next], values.end(), [&](double other) { return other != value; }) -
        &values[next]);
    text += concat(next > 0 ? ", " : "", display_number(value),
                   run > 3 ? concat(" (", run, " times)") : "");
    next += run > 3 ? run : 1;
  }
  return text + (next < values.n_elem ? ", …]" : "]");
}

}  // namespace

std::string display_point(const arma::mat& point) {
  if (point.is_colvec()) {
    return display_list(point);
  }
  std::string text;
  if (point.n_elem <= most_shown) {
    for (arma::uword row = 0; row < point.n_rows; ++row) {
      text += (row == 0 ? "[" : ", ") + display_list(point.row(row).t());
    }
    return text + ']';
  }
  const arma::uvec nonzero = arma::find(point);
  for (arma::uword k = 0; k < std::min(nonzero.n_elem, most_shown / 2); ++k) {
    text += concat(point[nonzero[k]], " at (", nonzero[k] % point.n_rows, ", ",
                   nonzero[k] / point.n_rows, "), ");
  }
  if (nonzero.n_elem > most_shown / 2) {
    return concat(text, "and ", nonzero.n_elem - (most_shown / 2), " more");
  }
  return nonzero.is_empty() ? "0" : text + "and 0 elsewhere";
}

std::string display_sample(const Subject& subject, const Sample& sample, bool with_y,
                           bool with_images) {
  constexpr std::array symbols{"P(", "prox(", "apply("};
  const char* symbol = symbols.at(static_cast<std::size_t>(subject.operation));
  const auto lines = [&](char name, const arma::mat& point) {
    return concat("\n    ", name, " = ", display_point(point),
                  with_images ? concat("\n    ", symbol, name,
                                       ") = ", display_point(subject.map(point, sample.step)))
                              : "");
  };
  return (subject.operation == Operation::prox ? concat("\n    step = ", sample.step) : "") +
         lines('x', sample.x) + (with_y ? lines('y', sample.y) : "");
}

}  // namespace detail

std::ostream& operator<<(std::ostream& stream, const LawReport& report) {
  if (report.passed()) {
    stream << report.name << " obeys its laws";
    for (std::size_t k = 0; k < report.checked.size(); ++k) {
      stream << (k == 0 ? ": " : ", ") << report.checked[k];
    }
    return stream << '\n';
  }
  // The later failures usually have the same cause as the first.
  const LawFailure& first = report.failures.front();
  stream << report.name << " breaks the law of " << first.law << ": " << first.explanation << '\n';
  for (const LawFailure& failure : std::span(report.failures).subspan(1)) {
    stream << "  and the law of " << failure.law << ": "
           << failure.explanation.substr(0, failure.explanation.find('\n')) << '\n';
  }
  return stream;
}

}  // namespace gramsmith
