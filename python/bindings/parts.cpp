#include <gramsmith/framework/base/errors.hpp>
#include <gramsmith/framework/laws/laws.hpp>
#include <gramsmith/projections/trace_norm_ball.hpp>

#include "bindings.hpp"

// Sets and objectives: the catalogue's, and those written in Python.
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

void tabulate_bounds(AnySet& set, const nb::tuple& ends) {
  set.own_bounds = [lower = nb::cast<Grid>(ends[0]), upper = nb::cast<Grid>(ends[1])](
                       arma::uword i, arma::uword j) { return Interval{lower(i, j), upper(i, j)}; };
  symmetrize_bounds(set);
}

/// Python gets copies, since it may keep them past the solve.
void bind_python_member(AnySet& set, nb::handle member, arma::uword points) {
  const nb::gil_scoped_acquire with_gil;
  if (set.kind == SetKind::entrywise) {
    tabulate_bounds(set, nb::cast<nb::tuple>(member(points)));
  } else if (set.kind == SetKind::row_sums) {
    set.row_sum = [sums = copy_vector<arma::vec>(member(points))](arma::uword i) {
      return sums[i];
    };
  } else if (set.kind == SetKind::spectral) {
    set.project_spectrum = [member](arma::vec& values) {
      const nb::gil_scoped_acquire calling;
      values = copy_vector<arma::vec>(member(export_vector(values)));
    };
  } else {
    set.project = [member](arma::mat& matrix) {
      const nb::gil_scoped_acquire calling;
      const arma::mat projected = copy_grid(nb::cast<Grid>(member(export_matrix(matrix))));
      matrix = projected;
    };
  }
}

/// `member` is borrowed, so that the part can be copied without the GIL.
ChosenPart python_part(const std::string& name, unsigned char kind, nb::handle member, bool convex,
                       bool implies_psd, bool constant_row_sums) {
  const AnySet outline{{static_cast<SetKind>(kind), convex, implies_psd, constant_row_sums}, name};
  return {{},
          [outline](Problem& problem) { problem.sets.push_back(outline); },
          [outline, member](const PartContext& context, RuntimeALM& solver) {
            AnySet set = outline;
            bind_python_member(set, member, context.input.points);
            solver.add_erased(std::move(set));
          }};
}

LawReport try_laws(const ChosenPart& part, arma::uword n, const LawOptions& options) {
  const nb::gil_scoped_release released;
  const arma::mat input = input_for_laws(n, options);
  const InputMatrix matrix(input);
  Settings settings;
  settings.trace_norm = TraceNormBall::default_for(input).radius();
  if (part.needs.k || part.needs.labels) {
    reject("check_laws needs the set with its parameter");
  }
  const Input nothing;
  std::ostringstream unseen;
  const RuntimeALM solver = solver_of(
      {part}, {{GraphMatrix::borrow(input), nothing.kernels, n, nothing.names, nothing.known},
               settings,
               {unseen, unseen}});
  const Problem problem = solver.bind(matrix);
  return problem.sets.empty() || problem.sets.front().is_domain
             ? check_objective_laws(problem, input, options)
             : check_set_laws(problem.sets.front(), n, options);
}

nb::tuple check_part(const ChosenPart& part, arma::uword n, std::uint64_t seed, std::size_t trials,
                     double tolerance, const std::optional<Grid>& input) {
  const LawReport report =
      try_laws(part, n, {seed, trials, tolerance, input ? copy_grid(*input) : arma::mat()});
  nb::list failures;
  for (const LawFailure& failure : report.failures) {
    failures.append(nb::make_tuple(failure.law, failure.explanation, export_matrix(failure.x),
                                   export_matrix(failure.y)));
  }
  return nb::make_tuple(report.name, report.checked, failures, concat(report));
}

}  // namespace

void bind_parts(nb::module_& module) {
  const nb::class_<ChosenPart> part(module, "Part");
  module.def("catalogue", describe_catalogue);
  module.def("built_in_part", built_in_part, nb::arg("name"), nb::arg("number") = nb::none(),
             nb::arg("lower") = Interval{}.lower, nb::arg("upper") = Interval{}.upper,
             nb::arg("array") = nb::none(), nb::arg("labels") = nb::none());
  module.def("python_part", python_part, nb::keep_alive<0, 3>());
  module.def("check_laws", check_part, nb::arg(), nb::arg(), nb::arg(), nb::arg(), nb::arg(),
             nb::arg().none());
}

}  // namespace gramsmith::detail
