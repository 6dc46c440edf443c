#include <algorithm>

#include <boost/algorithm/string/trim.hpp>

#include <gramsmith/experiments/files/dataset.hpp>
#include <gramsmith/experiments/files/io/numbers.hpp>
#include <gramsmith/experiments/files/text/formats.hpp>
#include <gramsmith/experiments/frontend/constraints.hpp>
#include <gramsmith/experiments/frontend/objective_text.hpp>
#include <gramsmith/experiments/methods/named_methods.hpp>
#include <gramsmith/framework/base/errors.hpp>

namespace gramsmith::detail {
namespace {

double number_from(const std::string& text) {
  const auto number = parse_number(text);
  if (!number) {
    reject("'", text, "' is not a number");
  }
  return *number;
}

/// One item of --constraints or --objective: NAME, NAME=A or NAME=A:B. NAME(MAP) may stand for
/// NAME.
struct ListedTerm {
  std::string name;
  std::optional<std::string> value{};
  std::optional<std::string> map{};

  static ListedTerm parse(const std::string& text) {
    const std::size_t equals = text.find('=');
    ListedTerm term{canonical_name(text.substr(0, equals))};
    if (const std::size_t open = term.name.find('(');
        open != std::string::npos && open > 0 && term.name.ends_with(')')) {
      term.map = canonical_name(term.name.substr(open + 1, term.name.size() - open - 2));
      term.name = canonical_name(term.name.substr(0, open));
    }
    if (equals != std::string::npos) {
      term.value = boost::algorithm::trim_copy(text.substr(equals + 1));
    }
    return term;
  }

  /// The value before and after its last colon, if a number follows that.
  [[nodiscard]] std::pair<std::string, std::optional<double>> file_and_number() const {
    const std::string text = value.value_or("");
    const std::size_t colon = text.rfind(':');
    const auto number =
        colon == std::string::npos ? std::nullopt : parse_number(text.substr(colon + 1));
    return {number ? text.substr(0, colon) : text, number};
  }
};

/// A term's value as the parameters of a set or an objective.
class TermParameters : public Parameters {
 public:
  TermParameters(const PartContext& source, ListedTerm term, bool takes_bound)
      : Parameters(source, term.value.has_value()),
        term_(std::move(term)),
        takes_bound_(takes_bound) {}

  [[nodiscard]] double number() const override { return number_from(term_.value.value_or("")); }

  /// An end left out is infinite.
  [[nodiscard]] Interval interval() const override {
    const std::string text = term_.value.value_or("");
    const std::size_t colon = text.find(':');
    if (colon == std::string::npos) {
      reject("write both ends, as in ", term_.name, "=0:1, or one, as in ", term_.name, "=:1");
    }
    return {colon == 0 ? Interval{}.lower : number_from(text.substr(0, colon)),
            colon + 1 == text.size() ? Interval{}.upper : number_from(text.substr(colon + 1))};
  }

  [[nodiscard]] arma::mat matrix() const override {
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

  /// One number for every point, or a file of them.
  [[nodiscard]] arma::vec vector() const override {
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

  [[nodiscard]] std::vector<Entry> entries(bool with_values) const override {
    std::vector<std::string> notes;
    std::vector<Entry> rows =
        read_pairs(context().settings.folder / file(),
                   {context().input.points, context().input.names}, with_values, notes);
    tell(notes);
    return rows;
  }

  [[nodiscard]] std::optional<double> bound() const override {
    return term_.file_and_number().second;
  }

 private:
  [[nodiscard]] std::string file() const {
    return takes_bound_ ? term_.file_and_number().first : term_.value.value_or("");
  }

  void tell(const std::vector<std::string>& notes) const {
    for (const std::string& note : notes) {
      context().console.err << "note: " << term_.name << ": " << note << '\n';
    }
  }

  ListedTerm term_;
  bool takes_bound_;
};

struct Choice {
  const CatalogueItem* item;
  ListedTerm term;
  const AnyMap* map;
  /// Of a term, with its weights.
  Summand summand{};
};

const AnyMap* map_of(const ListedTerm& term, const OptionName& flag) {
  if (!term.map) {
    return nullptr;
  }
  std::string names;
  for (const CatalogueMap& valid : catalogue_maps()) {
    if (valid.map.name == *term.map) {
      return &valid.map;
    }
    names += concat(names.empty() ? "" : ", ", valid.map.name);
  }
  reject(flag, ": the map ", excerpt(*term.map), " is unknown; the valid ones are ", names);
}

Choice choose(const std::string& text, bool as_objective) {
  const OptionName flag{as_objective ? "objective" : "constraints"};
  const auto items = as_objective ? catalogue_objectives() : catalogue_sets();
  const auto others = as_objective ? catalogue_sets() : catalogue_objectives();
  const ListedTerm term = ListedTerm::parse(text);
  const auto item = std::ranges::find(items, term.name, &CatalogueItem::name);
  if (item == items.end()) {
    if (std::ranges::count(others, term.name, &CatalogueItem::name) > 0) {
      reject(flag, ": ", term.name, " belongs in ",
             OptionName{as_objective ? "constraints" : "objective"});
    }
    std::string names;
    for (const CatalogueItem& valid : items) {
      names += concat(names.empty() ? "" : ", ", valid.name);
    }
    reject(flag, ": '", term.name, "' is unknown; the valid names are ", names,
           " (see gramsmith list)");
  }
  if (!item->takes_value() && term.value) {
    reject(flag, ": write ", item->name, " without a value");
  }
  if (item->takes_value() &&
      (term.value ? term.value->empty() : item->parameters.front().must_be_written())) {
    reject(flag, ": write ", item->name, item->usage());
  }
  return {&*item, term, map_of(term, flag)};
}

std::vector<Choice> choices_of(const Settings& settings) {
  std::vector<Choice> choices;
  choices.reserve(settings.constraints.size() + 1);
  for (const std::string& text : settings.constraints) {
    choices.push_back(choose(text, false));
  }
  if (settings.objective) {
    for (const Summand& summand : parse_sum(*settings.objective)) {
      choices.emplace_back(choose(summand.term, true)).summand = summand;
    }
  }
  return choices;
}

}  // namespace

std::vector<std::string> constraint_files(const Settings& settings) {
  std::vector<std::string> files;
  for (const Choice& choice : choices_of(settings)) {
    if (choice.term.value) {
      files.push_back(choice.term.file_and_number().first);
    }
  }
  return files;
}

std::vector<ChosenPart> listed_parts(const Settings& settings) {
  std::vector<ChosenPart> parts;
  for (const Choice& choice : choices_of(settings)) {
    ChosenPart part = catalogue_part(
        *choice.item, choice.term.value.has_value(), [choice](const PartContext& context) {
          const auto& parameters = choice.item->parameters;
          const bool takes_bound = parameters.size() > 1 && parameters.front().is_file();
          return std::make_unique<TermParameters>(context, choice.term, takes_bound);
        });
    if (choice.map != nullptr) {
      part = on_map(std::move(part), *choice.map);
    }
    if (choice.summand.weight != 1.0) {
      part = times_number(std::move(part), choice.summand.weight);
    }
    for (const std::string& name : choice.summand.named_weights) {
      part = times_named_weight(std::move(part), {name});
    }
    parts.push_back(std::move(part));
  }
  return parts;
}

Method method_of(const Settings& settings) {
  return chosen_method(settings, listed_parts(settings));
}

}  // namespace gramsmith::detail
