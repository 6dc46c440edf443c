#include <algorithm>
#include <cmath>

#include <gramsmith/framework/base/errors.hpp>
#include <gramsmith/framework/linalg/singular_values.hpp>
#include <gramsmith/framework/linalg/subspace_iteration.hpp>
#include <gramsmith/framework/maps/product_map.hpp>
#include <gramsmith/framework/model/erase.hpp>
#include <gramsmith/solvers/directed/pieces.hpp>
#include <gramsmith/solvers/spectral/spectrum_projection.hpp>

namespace gramsmith::detail {
namespace {

Piece piece_of_rows(const Problem& problem, const Group& group, const InputMatrix& input) {
  Piece piece{group};
  piece.rows = std::make_shared<RowStep>(problem, group, input, false);
  piece.function.prox = [rows = piece.rows](arma::mat& graph, double step) {
    rows->prox(graph, step);
    return true;
  };
  piece.function.value = [&problem, &input, terms = group.terms](const arma::mat& graph) {
    double sum = 0.0;
    for (const std::size_t member : terms) {
      const AnyTerm& term = problem.objective.terms[member];
      sum += term.on_entries() ? term.value(graph, input.dense())
                               : term.value(term.argument_at(graph), input.dense());
    }
    return sum;
  };
  piece.distance = [project = piece.function.prox](std::size_t /*member*/, const arma::mat& graph) {
    arma::mat nearest = graph;
    project(nearest, domain_step);
    return arma::norm(nearest - graph, "fro");
  };
  return piece;
}

/// The parts see all n singular values, though the unknown may have fewer.
Piece piece_of_spectrum(const Problem& problem, const Group& group, arma::uword n) {
  std::vector<const AnySet*> sets;
  SpectralTerms terms;
  for (const std::size_t member : group.sets) {
    sets.push_back(&problem.sets[member]);
  }
  for (const std::size_t member : group.terms) {
    terms.terms.push_back(&problem.objective.terms[member]);
  }
  const auto padded = [n](const arma::mat& values) -> arma::vec {
    return arma::join_cols(arma::vec(n - values.n_elem), values);
  };
  Piece piece{group};
  piece.on_spectrum = {[=](arma::mat& values, double step) {
                         const ProjectedSpectrum found = project_spectrum(
                             sets, padded(values), std::nullopt, {terms.terms, step});
                         values = found.values.tail(values.n_elem);
                         return found.converged;
                       },
                       [=](const arma::mat& values) { return terms.value(padded(values)); }};
  piece.function = {[prox = piece.on_spectrum.prox](arma::mat& graph, double step) {
                      change_singular_values(graph, [&](arma::vec& values) { prox(values, step); });
                      return true;
                    },
                    [=](const arma::mat& graph) {
                      return terms.terms.empty() ? 0.0
                                                 : terms.value(padded(singular_values(graph)));
                    }};
  piece.distance = [&problem, padded](std::size_t member, const arma::mat& graph) {
    const arma::vec values = padded(singular_values(graph));
    arma::vec nearest = values;
    project_spectrum(problem.sets[member], nearest);
    return arma::norm(nearest - values);
  };
  return piece;
}

/// The rows and the columns both get the sums.
AnySet on_both_sides(AnySet set, arma::uword n) {
  set.project = [sums = tabulate_row_sums(set, n)](arma::mat& graph) {
    const auto count = static_cast<double>(sums.n_elem);
    graph.each_col() += (sums - arma::sum(graph, 1)) / count;
    graph.each_row() += (sums.t() - arma::sum(graph, 0)) / count;
  };
  return set;
}

Piece piece_of_set(const Group& group, const AnySet& set) {
  const auto project = [set](arma::mat& image, double /*step*/) {
    const arma::SizeMat size = arma::size(image);
    set.project(image);
    if (arma::size(image) != size || !image.is_finite()) {
      reject("the projection of the set ", set.name, " must leave ", size.n_rows, " by ",
             size.n_cols, " finite values");
    }
    return true;
  };
  return {.group = group,
          .function = {project, [](const arma::mat& /*image*/) { return 0.0; }},
          .distance =
              [project](std::size_t /*member*/, const arma::mat& image) {
                arma::mat nearest = image;
                project(nearest, 1.0);
                return arma::norm(nearest - image, "fro");
              },
          .map = set.map};
}

Piece piece_of_term(const Group& group, const AnyTerm& term, const InputMatrix& input) {
  return {.group = group,
          .function = {[&](arma::mat& image, double step) {
                         const arma::SizeMat size = arma::size(image);
                         term.prox(image, step, input.dense());
                         if (arma::size(image) != size) {
                           reject("the prox of the term ", term.name, " must keep the size");
                         }
                         return true;
                       },
                       [&](const arma::mat& image) { return term.value(image, input.dense()); }},
          .map = term.map};
}

Piece piece_of_block(const Problem& problem, const Group& block, const InputMatrix& input) {
  if (problem.is_spectral(block)) {
    return piece_of_spectrum(problem, block, input.size());
  }
  if (!block.terms.empty()) {
    const AnyTerm& term = problem.objective.terms[block.terms.front()];
    return term.prox ? piece_of_term(block, term, input) : piece_of_rows(problem, block, input);
  }
  const AnySet& set = problem.sets[block.sets.front()];
  if (set.sums_columns) {
    return piece_of_set(block, on_both_sides(set, input.size()));
  }
  if (set.couples_rows && set.on_rows()) {
    return piece_of_set(block, as_mapped(set, input.size()));
  }
  return set.project ? piece_of_set(block, set) : piece_of_rows(problem, block, input);
}

/// Z = CUᵀ has the singular values of C, and ZX = C·SVᵀ.
void move_into_span(SplitModel& pieces) {
  AnyMap& map = pieces.all.back().map;
  const RightFactor& x = *map.factor;
  if (x.values.is_empty() || x.u.is_square()) {
    return;
  }
  pieces.basis = x.u;
  map = erase_map(ProductMap{std::make_shared<const RightFactor>(RightFactor{
      arma::diagmat(x.values) * x.v.t(), arma::eye(x.u.n_cols, x.u.n_cols), x.values, x.v})});
}

}  // namespace

SplitModel pieces_of(const Problem& problem, const InputMatrix& input) {
  const Plan& plan = problem.plan;
  SplitModel pieces{{}, {}, input.size()};
  for (const Group& block : plan.blocks) {
    Piece& piece = pieces.all.emplace_back(piece_of_block(problem, block, input));
    piece.map = piece.map.kind == MapKind::identity ? AnyMap{} : piece.map;
  }
  if (!plan.graph_step.empty() || pieces.all.empty() || pieces.all.front().is_mapped()) {
    pieces.all.insert(pieces.all.begin(), piece_of_rows(problem, plan.graph_step, input));
  }
  if (plan.in_span) {
    move_into_span(pieces);
  }
  for (Piece& piece : pieces.all) {
    piece.points = input.size();
    if (piece.is_mapped()) {
      const arma::mat image =
          piece.image_of(seeded_block(pieces.size().n_rows, pieces.size().n_cols));
      const double gain = arma::norm(piece.back(image), "fro") / arma::norm(image, "fro");
      piece.gain = gain > 0.0 ? gain : 1.0;
    }
  }
  return pieces;
}

}  // namespace gramsmith::detail
