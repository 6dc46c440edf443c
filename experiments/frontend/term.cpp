#include <algorithm>

#include <boost/algorithm/string/trim.hpp>

#include <gramsmith/experiments/files/dataset.hpp>
#include <gramsmith/experiments/files/io/numbers.hpp>
#include <gramsmith/experiments/files/text/pair_file.hpp>
#include <gramsmith/experiments/frontend/term.hpp>

namespace gramsmith::detail {
namespace {

double number_from(const std::string& text) {
  const auto number = parse_number(text);
  if (!number) {
    reject("'", text, "' is not a number");
  }
  return *number;
}

}  // namespace

Term Term::parse(const std::string& text) {
  const std::size_t equals = text.find('=');
  Term term{lower_case(boost::algorithm::trim_copy(text.substr(0, equals))), std::nullopt};
  std::ranges::replace(term.name, '_', '-');
  if (equals != std::string::npos) {
    term.value = boost::algorithm::trim_copy(text.substr(equals + 1));
  }
  return term;
}

std::pair<std::string, std::optional<double>> Term::file_and_number() const {
  const std::string text = value.value_or("");
  const std::size_t colon = text.rfind(':');
  const auto number =
      colon == std::string::npos ? std::nullopt : parse_number(text.substr(colon + 1));
  return {number ? text.substr(0, colon) : text, number};
}

double TermParameters::number() const { return number_from(term_.value.value_or("")); }

Interval TermParameters::interval() const {
  const std::string text = term_.value.value_or("");
  const std::size_t colon = text.find(':');
  if (colon == std::string::npos) {
    reject("write both ends, as in ", term_.name, "=0:1, or one, as in ", term_.name, "=:1");
  }
  return {colon == 0 ? Interval{}.lower : number_from(text.substr(0, colon)),
          colon + 1 == text.size() ? Interval{}.upper : number_from(text.substr(colon + 1))};
}

arma::mat TermParameters::matrix() const {
  const std::string path = file();
  Dataset data = read_dataset(context().settings.folder / path, {.kind = DataKind::similarity});
  tell(data.notes);
  if (data.row_names.size() == context().input.names.size() &&
      data.row_names != context().input.names) {
    const auto [own, inputs] = std::ranges::mismatch(data.row_names, context().input.names);
    reject(path, " has the row '", *own, "' where the input has '", *inputs,
           "'; they must be in the same order");
  }
  return naming_file(path, [&] { return std::move(data).dense(); });
}

arma::vec TermParameters::vector() const {
  if (const auto same = parse_number(file())) {
    return {context().input.points, arma::fill::value(*same)};
  }
  const arma::mat values = matrix();
  if (!values.is_vec()) {
    reject(file(), " is ", values.n_rows, " by ", values.n_cols,
           ", but must hold one number for each point");
  }
  return values.as_col();
}

std::vector<Entry> TermParameters::entries(bool with_values) const {
  std::vector<std::string> notes;
  std::vector<Entry> rows =
      read_pairs(context().settings.folder / file(),
                 {context().input.points, context().input.names}, with_values, notes);
  tell(notes);
  return rows;
}

std::optional<double> TermParameters::bound() const { return term_.file_and_number().second; }

std::string TermParameters::file() const {
  return takes_bound_ ? term_.file_and_number().first : term_.value.value_or("");
}

void TermParameters::tell(const std::vector<std::string>& notes) const {
  for (const std::string& note : notes) {
    context().console.err << "note: " << term_.name << ": " << note << '\n';
  }
}

}  // namespace gramsmith::detail
