#include <algorithm>
#include <cmath>

#include <boost/algorithm/string/classification.hpp>
#include <boost/algorithm/string/predicate.hpp>
#include <boost/algorithm/string/split.hpp>
#include <boost/algorithm/string/trim.hpp>

#include <gramsmith/experiments/frontend/objective_text.hpp>
#include <gramsmith/experiments/methods/catalogue.hpp>

namespace gramsmith::detail {
namespace {

using boost::algorithm::trim_copy;

Texts split_at(const std::string& text, char mark) {
  Texts pieces;
  boost::algorithm::split(pieces, text, [mark](char letter) { return letter == mark; });
  return pieces;
}

/// What stands before a term's value: its name and its weights.
Texts factors_in(const std::string& summand) {
  Texts factors = split_at(summand.substr(0, summand.find('=')), '*');
  std::ranges::for_each(factors, [](std::string& factor) { boost::algorithm::trim(factor); });
  return factors;
}

bool names_term(const std::string& factor) {
  return std::ranges::count(catalogue_objectives(),
                            canonical_name(factor.substr(0, factor.find('('))),
                            &CatalogueItem::name) > 0;
}

bool is_weight_name(const std::string& factor) {
  using namespace boost::algorithm;
  return !factor.empty() && is_alpha()(factor.front()) && all(factor, is_alnum() || is_any_of("_"));
}

// Whether the plus sign between two pieces belongs to a number such as 1e+3, or to a file's name.

bool is_within_number(const std::string& before, const std::string& after, bool /*is_last*/) {
  const std::string digits = before.substr(before.find_last_of(" *=") + 1);
  return !after.empty() && boost::algorithm::is_digit()(after.front()) &&
         boost::algorithm::iends_with(digits, "e") && parse_number(digits + "+0");
}

bool is_within_value(const std::string& before, const std::string& after, bool is_last) {
  if (before.find('=') == std::string::npos) {
    return false;
  }
  const Texts factors = factors_in(after);
  if (std::ranges::any_of(factors, names_term) || (is_last && factors.back().empty())) {
    return false;
  }
  // What is set off by a space and has no extension is rather a misspelt term.
  return !before.ends_with(' ') || factors.back().find_first_of("./") != std::string::npos;
}

template <class Test>
Texts rejoined(const Texts& pieces, const Test& belong_together) {
  Texts texts{pieces.front()};
  for (std::size_t piece = 1; piece < pieces.size(); ++piece) {
    if (belong_together(texts.back(), pieces[piece], piece + 1 == pieces.size())) {
      texts.back() += '+' + pieces[piece];
    } else {
      texts.push_back(pieces[piece]);
    }
  }
  return texts;
}

/// The term is the last factor, unless weights follow it.
Texts::iterator term_among(Texts& factors) {
  if (const auto known = std::ranges::find_if(factors, names_term); known != factors.end()) {
    return known;
  }
  return parse_number(factors.back()) ? factors.begin() : factors.end() - 1;
}

void add_weight(const std::string& factor, Summand& summand) {
  if (const auto number = parse_number(factor)) {
    if (!std::isfinite(*number) || *number < 0.0) {
      reject("the weight of ", summand.term, " must be a finite number of zero or more, but is ",
             factor);
    }
    summand.weight *= *number;
  } else if (names_term(factor)) {
    reject(excerpt(summand.text), " multiplies two terms; a term takes only a weight");
  } else if (is_weight_name(factor)) {
    summand.named_weights.push_back(lower_case(factor));
  } else {
    reject(excerpt(factor), " is no weight; write a sum such as frobenius + 0.01 * norm1",
           factor.find('-') == std::string::npos ? "" : ", in which nothing is subtracted");
  }
}

Summand parse_summand(const std::string& text) {
  Summand summand{trim_copy(text)};
  Texts factors = factors_in(summand.text);
  if (std::ranges::count(factors, "") > 0) {
    reject(factors.size() > 1 ? "a * needs a weight on one side and a term on the other"
                              : "a term is missing; each + needs one on both sides");
  }
  const std::size_t equals = summand.text.find('=');
  const auto term = equals == std::string::npos ? term_among(factors) : factors.end() - 1;
  if (term->starts_with('-') || term->find(" -") != std::string::npos) {
    reject(excerpt(summand.text), " subtracts a term, but weights must be zero or more");
  }
  summand.term = *term + (equals == std::string::npos ? "" : summand.text.substr(equals));
  factors.erase(term);
  for (const std::string& factor : factors) {
    add_weight(factor, summand);
  }
  return summand;
}

}  // namespace

std::vector<Summand> parse_sum(const std::string& objective) {
  const Texts texts =
      rejoined(rejoined(split_at(objective, '+'), is_within_number), is_within_value);
  std::vector<Summand> summands(texts.size());
  try {
    std::ranges::transform(texts, summands.begin(), parse_summand);
  } catch (const InputError& error) {
    reject(OptionName{"objective"}, ": ", error);
  }
  return summands;
}

std::string canonical_name(const std::string& name) {
  std::string spelt = lower_case(trim_copy(name));
  std::ranges::replace(spelt, '_', '-');
  return spelt;
}

}  // namespace gramsmith::detail
