#include <gramsmith/framework/base/errors.hpp>
#include <gramsmith/framework/laws/laws.hpp>
#include <gramsmith/projections/trace_norm_ball.hpp>

#include "bindings.hpp"

// The catalogue's sets and terms, weights and maps on any part, and the laws.
namespace gramsmith::detail {
namespace {

/// Only what the part takes is filled.
struct GivenValues {
  std::optional<double> number;
  Interval interval;
  /// A matrix, a column, or rows of two points and perhaps a value.
  std::optional<Grid> array;
  std::optional<Labels> labels;
};

class ArrayParameters : public Parameters {
 public:
  ArrayParameters(const PartContext& source, bool given, GivenValues values)
      : Parameters(source, given), values_(std::move(values)) {}

  [[nodiscard]] double number() const override { return values_.number.value_or(NAN); }
  [[nodiscard]] std::optional<double> bound() const override { return values_.number; }
  [[nodiscard]] Interval interval() const override { return values_.interval; }

  [[nodiscard]] arma::mat matrix() const override {
    return values_.array ? copy_grid(*values_.array) : arma::mat();
  }

  [[nodiscard]] arma::vec vector() const override {
    return values_.number ? arma::vec(context().input.points, arma::fill::value(*values_.number))
                          : arma::vec(matrix().as_col());
  }

  [[nodiscard]] std::vector<Entry> entries(bool with_values) const override {
    const arma::mat rows = matrix();
    if (!rows.is_empty() && rows.n_cols != (with_values ? 3U : 2U)) {
      reject("each row must be ", with_values ? "(i, j, value)" : "(i, j)", ", but has ",
             rows.n_cols, " numbers",
             with_values ? "; must-link takes pairs if it has a bound" : "");
    }
    std::vector<Entry> found;
    for (arma::uword row = 0; row < rows.n_rows && !rows.is_empty(); ++row) {
      found.push_back({point(rows(row, 0)), point(rows(row, 1)), with_values ? rows(row, 2) : 0.0});
    }
    return found;
  }

  [[nodiscard]] Labels labels() const override {
    return values_.labels ? *values_.labels : Parameters::labels();
  }

 private:
  [[nodiscard]] arma::uword point(double index) const {
    const arma::uword points = context().input.points;
    if (index != std::floor(index) || index < 0.0 || index >= static_cast<double>(points)) {
      reject(index, " is not one of the points, which are 0 to ", points - 1);
    }
    return static_cast<arma::uword>(index);
  }

  GivenValues values_;
};

/// What Python makes a class from, for each item.
nb::list describe_catalogue() {
  nb::list items;
  for (const auto list : {catalogue_sets(), catalogue_objectives()}) {
    for (const CatalogueItem& item : list) {
      nb::list parameters;
      for (const auto& [name, type, stand_in] : item.parameters) {
        parameters.append(nb::make_tuple(name, enum_name(type), stand_in != StandIn::nothing));
      }
      items.append(nb::make_tuple(item.name, item.kind, item.class_name, item.doc, parameters));
    }
  }
  return items;
}

ChosenPart built_in_part(const std::string& name, std::optional<double> number, double lower,
                         double upper, const std::optional<Grid>& array, nb::handle labels) {
  GivenValues values{number, {lower, upper}, array, std::nullopt};
  if (!labels.is_none()) {
    values.labels = labels_of_codes(labels);
  }
  const bool given = number || array || values.labels;
  return catalogue_part(catalogue_item(name), given, [given, values](const PartContext& context) {
    return std::make_unique<ArrayParameters>(context, given, values);
  });
}

/// The offset and the scale leave the outline as it is.
ChosenPart mapped_part(const ChosenPart& inner, const AnyMap& map, const Grid& offset,
                       double scale) {
  ChosenPart part = on_map(inner, map);
  part.needs.all_points = true;
  part.add = [add = inner.add, map, offset, scale](const PartContext& context, RuntimeALM& solver) {
    RuntimeALM plain;
    add(context, plain);
    solver.add_all(plain, 1.0, RuntimeArgument{map, copy_grid(offset), scale});
  };
  return part;
}

/// Of one set, or of the terms of an objective.
LawReport try_laws(const std::vector<ChosenPart>& parts, arma::uword n, const LawOptions& options,
                   double offset) {
  const nb::gil_scoped_release released;
  const arma::mat input = input_for_laws(n, options);
  const InputMatrix matrix(GraphMatrix::borrow(input), options.directed);
  Settings settings;
  settings.trace_norm = TraceNormBall::default_for(input).radius();
  if (std::ranges::any_of(
          parts, [](const ChosenPart& part) { return part.needs.k || part.needs.labels; })) {
    reject("check_laws needs the set with its parameter");
  }
  const Input nothing;
  std::ostringstream unseen;
  const RuntimeALM solver = solver_of(
      parts, {{GraphMatrix::borrow(input), nothing.kernels, n, nothing.names, nothing.known},
              settings,
              {unseen, unseen}});
  if (solver.directed()) {
    reject("Directed is no set; to try a part on directed graphs, pass directed=True");
  }
  const Problem problem = solver.bind(matrix);
  return problem.sets.empty() || problem.sets.front().is_domain
             ? check_objective_laws(problem, input, options)
             : check_set_laws(problem.sets.front(), n, options, offset);
}

nb::tuple export_report(const LawReport& report) {
  nb::list failures;
  for (const LawFailure& failure : report.failures) {
    failures.append(nb::make_tuple(failure.law, failure.explanation, export_matrix(failure.x),
                                   export_matrix(failure.y)));
  }
  return nb::make_tuple(report.name, report.checked, failures, concat(report));
}

nb::tuple check_parts(const std::vector<ChosenPart>& parts, arma::uword n, std::uint64_t seed,
                      std::size_t trials, double tolerance, const std::optional<Grid>& input,
                      double offset, bool directed) {
  return export_report(try_laws(
      parts, n, {seed, trials, tolerance, input ? copy_grid(*input) : arma::mat(), directed},
      offset));
}

nb::tuple check_map(const AnyMap& map, arma::uword n, std::uint64_t seed, std::size_t trials,
                    double tolerance, bool directed) {
  return export_report(
      without_gil([&] { return check_map_laws(map, n, {seed, trials, tolerance, {}, directed}); }));
}

}  // namespace

void bind_parts(nb::module_& module) {
  const nb::class_<ChosenPart> part(module, "Part");
  module.def("catalogue", describe_catalogue);
  module.def("built_in_part", built_in_part, nb::arg("name"), nb::arg("number") = nb::none(),
             nb::arg("lower") = Interval{}.lower, nb::arg("upper") = Interval{}.upper,
             nb::arg("array") = nb::none(), nb::arg("labels") = nb::none());
  module.def("weighted_part", times_number, nb::keep_alive<0, 1>());
  module.def("mapped_part", mapped_part, nb::keep_alive<0, 1>(), nb::keep_alive<0, 2>());
  module.def("check_laws", check_parts, nb::arg(), nb::arg(), nb::arg(), nb::arg(), nb::arg(),
             nb::arg().none(), nb::arg(), nb::arg());
  module.def("check_map_laws", check_map);
}

}  // namespace gramsmith::detail
