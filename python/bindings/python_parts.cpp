#include "bindings.hpp"

// Sets and terms that are written in Python. Their functions are borrowed, so that a part can be
// copied without the GIL. They get copies, which they may keep, and check their own results.
namespace gramsmith::detail {
namespace {

void tabulate_bounds(AnySet& set, const nb::tuple& ends) {
  const auto table = [lower = nb::cast<Grid>(ends[0]), upper = nb::cast<Grid>(ends[1])](
                         arma::uword i, arma::uword j) {
    return Interval{lower(i, j), upper(i, j)};
  };
  if (set.kind == SetKind::row_bounds) {
    set.row_bounds = [table](arma::uword row) { return table(row, 0); };
  } else {
    set.own_bounds = table;
    symmetrize_bounds(set);
  }
}

void bind_python_member(AnySet& set, nb::handle member, arma::uword points) {
  const nb::gil_scoped_acquire with_gil;
  if (set.kind == SetKind::entrywise || set.kind == SetKind::row_bounds) {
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

ChosenPart python_set(const std::string& name, unsigned char kind, nb::handle member, bool convex,
                      bool implies_psd, bool constant_row_sums, bool singular_values) {
  const AnySet outline{{.kind = static_cast<SetKind>(kind),
                        .convex = convex,
                        .implies_psd = implies_psd,
                        .constant_row_sums = constant_row_sums,
                        .singular_values = singular_values},
                       name};
  return {{.all_points = true},
          [outline](Problem& problem) { problem.sets.push_back(outline); },
          [outline, member](const PartContext& context, RuntimeALM& solver) {
            AnySet set = outline;
            bind_python_member(set, member, context.input.points);
            solver.add_erased(std::move(set));
          }};
}

/// Only a term on the entries or on the whole matrix sees the input.
bool sees_input(TermKind kind) { return kind != TermKind::spectral && kind != TermKind::row_sums; }

void bind_python_prox(AnyTerm& term, nb::handle prox) {
  const bool with_input = sees_input(term.kind);
  if (term.on_entries() || term.kind == TermKind::row_sums) {
    term.entry_prox = [prox, with_input](EntryLine line, double step, const double* input,
                                         std::span<double> entries) {
      arma::ivec rows(entries.size());
      arma::ivec columns(entries.size());
      for (arma::uword k = 0; k < entries.size(); ++k) {
        rows[k] = static_cast<arma::sword>(line.i(k));
        columns[k] = static_cast<arma::sword>(line.j(k));
      }
      const nb::gil_scoped_acquire calling;
      const auto moved = copy_vector<arma::vec>(
          prox(export_vector(arma::vec(entries.data(), entries.size())), step,
               with_input ? export_vector(arma::vec(input, entries.size())) : nb::none(),
               export_vector(std::move(rows)), export_vector(std::move(columns))));
      std::ranges::copy(moved, entries.begin());
    };
    return;
  }
  term.prox = [prox, with_input](arma::mat& argument, double step, const arma::mat& input) {
    const nb::gil_scoped_acquire calling;
    const arma::mat moved = copy_grid(nb::cast<Grid>(
        prox(export_matrix(argument), step, with_input ? export_matrix(input) : nb::none())));
    argument = moved;
  };
}

ChosenPart python_term(const std::string& name, unsigned char kind, nb::handle value,
                       nb::handle prox, bool convex, bool singular_values) {
  AnyTerm term{
      {.kind = static_cast<TermKind>(kind), .convex = convex, .singular_values = singular_values},
      name};
  term.value = [value, with_input = sees_input(term.kind)](const arma::mat& argument,
                                                           const arma::mat& input) {
    const nb::gil_scoped_acquire calling;
    return nb::cast<double>(
        value(export_matrix(argument), with_input ? export_matrix(input) : nb::none()));
  };
  bind_python_prox(term, prox);
  return {{.all_points = true},
          [term](Problem& problem) { problem.objective.terms.push_back(term); },
          [term](const PartContext& /*context*/, RuntimeALM& solver) { solver.add_erased(term); }};
}

}  // namespace

void bind_python_parts(nb::module_& module) {
  module.def("python_set", python_set, nb::keep_alive<0, 3>());
  module.def("python_term", python_term, nb::keep_alive<0, 3>(), nb::keep_alive<0, 4>());
}

}  // namespace gramsmith::detail
