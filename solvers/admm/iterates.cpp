#include <algorithm>

#include <gramsmith/framework/base/memory.hpp>
#include <gramsmith/framework/base/stopwatch.hpp>
#include <gramsmith/framework/linalg/row_shift.hpp>
#include <gramsmith/framework/linalg/triangles.hpp>
#include <gramsmith/solvers/admm/admm.hpp>
#include <gramsmith/solvers/admm/iterates.hpp>

namespace gramsmith::detail {
namespace {

/// By then an easy problem is done, and the pattern of a hard one shows.
constexpr std::size_t steps_before_sharing_rows = 30;

/// Zeroing the entries between the components of the clamped input keeps a graph inside entrywise
/// and convex spectral sets and brings it nearer the input. So the optimum has none.
bool keeps_components(const Problem& problem) {
  return problem.objective.squared_distance() &&
         std::ranges::all_of(problem.sets, [](const AnySet& set) {
           return set.kind == SetKind::entrywise || (set.kind == SetKind::spectral && set.convex);
         });
}

/// The input, with zeros where no term pulls the graph towards it.
arma::mat relevant_input(const AnyObjective& objective, const arma::mat& input) {
  if (std::ranges::any_of(objective.terms, [](const AnyTerm& term) {
        return term.squared_distance || (term.kind == TermKind::general && term.declares_curvature);
      })) {
    return input;
  }
  arma::mat relevant(arma::size(input));
  for (const AnyTerm& term : objective.terms) {
    if (term.kind == TermKind::entrywise && !term.isotropic) {
      const arma::mat zeros(arma::size(input));
      const arma::uvec pulled =
          arma::find(term.prox_of(zeros, 1.0, input) != term.prox_of(zeros, 1.0, zeros));
      relevant(pulled) = input(pulled);
    }
  }
  return relevant;
}

}  // namespace

double dense_matrices(const Problem& problem) {
  // The graph; and for Newton's method its target and the list of free entries.
  double matrices = std::ranges::any_of(problem.sets, &AnySet::on_rows) ||
                            problem.has_rows(problem.plan.graph_step)
                        ? 3.0
                        : 1.0;
  // A block has a state of three, and up to five more while it projects.
  for (const Group& block : problem.plan.blocks) {
    if (problem.is_mapped(block)) {
      matrices += 10.0 + (4.0 * static_cast<double>(block.sets.size() + block.terms.size()));
    } else if (problem.is_spectral(block) ||
               !problem.of_kind(block.sets, SetKind::general).empty()) {
      matrices += 8.0;
    } else {
      matrices += block.terms.empty() ? 3.0 : 6.0;
    }
  }
  // Any other objective has its slopes, and copies for the lower bound.
  return matrices + (problem.objective.squared_distance() ? 0.0 : 10.0);
}

DenseIterates::DenseIterates(const Task& task)
    : problem_(task.problem),
      input_(task.input.matrix().dense()),
      n_(input_.n_rows),
      memory_limit_(task.options.memory_limit),
      graph_step_(problem_, input_),
      graph_(relevant_input(problem_.objective, input_)),
      input_norm_(problem_.objective.squared_distance() ? task.input.norm()
                                                        : arma::norm(graph_, "fro")) {
  for (const Group& group : problem_.plan.blocks) {
    blocks_.push_back(make_block(problem_, group, input_, task.options.eigensolver));
  }
}

void DenseIterates::start(double penalty, const ResultData* warm, double longest) {
  graph_step_.bounds().clamp(graph_);
  if (keeps_components(problem_)) {
    mirror_lower(graph_, graph_);
    components_ = connected_components(graph_);
  }
  if (warm != nullptr) {
    graph_ = warm->dense_graph();
  } else if (input_norm_ > longest) {
    graph_ *= longest / input_norm_;
    graph_step_.bounds().clamp(graph_);
  }
  const bool same_blocks = warm != nullptr && warm->multipliers.size() == blocks_.size();
  states_.resize(blocks_.size());
  for (std::size_t b = 0; b < states_.size(); ++b) {
    states_[b].point.zeros(n_, n_);
    states_[b].copy.zeros(n_, n_);
    states_[b].multiplier = same_blocks ? warm->multipliers[b] : arma::mat(n_, n_);
  }
  graph_step_.aim(penalty, graph_, states_);
}

std::optional<Conflict> DenseIterates::contradiction() {
  return find_contradiction(problem_, graph_step_.bounds(), n_);
}

double DenseIterates::accelerate(const Step& step, std::size_t first_step) {
  if (steps_ == first_step && problem_.convex() && !states_.empty() &&
      fits_in_memory(n_, dense_matrices(problem_) + IterateMixer::matrices(states_.size()),
                     memory_limit_)) {
    mixer_.emplace();
  }
  const auto leap = mixer_ ? mixer_->mix(step, graph_, states_) : std::nullopt;
  if (leap) {
    graph_step_.aim(step.penalty, graph_, states_);
  }
  return leap.value_or(0.0);
}

ProjectionOutcome DenseIterates::project_blocks(const Step& step, const Accuracy& accuracy) {
  ProjectionOutcome all;
  for (std::size_t b = 0; b < blocks_.size(); ++b) {
    const Stopwatch watch;
    states_[b].weight = graph_step_.block_weight(step.penalty);
    const ProjectionOutcome one = blocks_[b]->project(states_[b], step, accuracy);
    states_[b].seconds += watch.seconds();
    all.dual_error += one.dual_error;
    all.force += one.force;
    all.certified = all.certified && one.certified;
    all.failed = all.failed || one.failed;
    if (one.rank) {
      all.rank = std::min(all.rank.value_or(n_), *one.rank);
    }
  }
  return all;
}

Norms DenseIterates::update_graph(const Step& step) {
  const Stopwatch watch;
  if (++steps_ % steps_before_sharing_rows == 0) {
    graph_step_.share_rows_if_sparse(graph_);
  }
  const Norms norms = graph_step_.run(step, graph_, states_);
  graph_seconds_ += watch.seconds();
  last_step_ = step;
  return norms;
}

const arma::mat& DenseIterates::graph() {
  mirror_lower(graph_, graph_);
  return graph_;
}

double DenseIterates::entry_slope(double penalty) {
  arma::mat move = graph();
  if (problem_.objective.squared_distance()) {
    move = distance_curvature / penalty * (input_ - move);
  } else {
    graph_step_.terms().prox(move, 1.0 / penalty);
    move -= graph_;
  }
  const double whole = arma::norm(move, "fro");
  const bool has_rows = !problem_.of_kind(problem_.all(), SetKind::row_sums).empty();
  const double absorbed = has_rows ? row_shift_norm(row_shift(arma::sum(move).t())) : 0.0;
  return penalty *
         std::sqrt(std::max((whole - absorbed) * (whole + absorbed), 1e-12 * whole * whole));
}

double DenseIterates::gain_from_residuals() const {
  double gain = 0.0;
  for (const BlockState& block : states_) {
    const arma::mat products = arma::trimatl(block.multiplier % (block.copy - graph_));
    gain +=
        std::abs((2 * arma::accu(products)) - arma::trace(products)) + std::abs(block.hidden_gain);
  }
  return gain;
}

std::vector<DualPart> DenseIterates::dual_parts(const Reach& reach) {
  std::vector<DualPart> parts;
  if (last_step_) {
    for (std::size_t b = 0; b < blocks_.size(); ++b) {
      blocks_[b]->add_dual_parts(states_[b], reach, parts);
    }
    graph_step_.add_dual_parts(*last_step_, graph(), states_, reach, parts);
  }
  return parts;
}

void DenseIterates::complete_graph() {
  mirror_lower(graph_, graph_);
  // Rounding links components with tiny weights, which would carry labels across.
  separate(components_, graph_);
}

Draft DenseIterates::draft(std::size_t member) {
  complete_graph();
  const auto block = std::ranges::find_if(problem_.plan.blocks, [&](const Group& group) {
    return std::ranges::count(group.sets, member) > 0;
  });
  return {&graph_, &states_[static_cast<std::size_t>(block - problem_.plan.blocks.begin())].copy};
}

void DenseIterates::finish(bool vanished, const Repair& repair, ResultData& result) {
  if (vanished) {
    graph_.zeros();
    graph_step_.bounds().clamp(graph_);
  }
  complete_graph();
  result.graph = std::move(graph_);
  for (const AnySet& set : problem_.sets) {
    result.constraints.push_back({set.name, 0.0, 0.0, graph_seconds_});
  }
  if (!last_step_) {
    return;
  }
  graph_step_.report(*last_step_, states_, result);
  repair.apply(result.graph);
  for (const std::size_t member :
       problem_.of_kind(problem_.plan.graph_step.sets, SetKind::row_sums)) {
    result.constraints[member].violation =
        distance_to_row_sums(result.graph, tabulate_row_sums(problem_.sets[member], n_));
  }
  for (std::size_t b = 0; b < problem_.plan.blocks.size(); ++b) {
    blocks_[b]->report(states_[b], result);
    for (const std::size_t member : problem_.plan.blocks[b].sets) {
      result.constraints[member].seconds = states_[b].seconds;
    }
  }
  for (BlockState& state : states_) {
    result.multipliers.push_back(std::move(state.multiplier));
  }
}

}  // namespace gramsmith::detail
