#include <tuple>
#include <utility>

#include <gramsmith/framework/base/errors.hpp>
#include <gramsmith/framework/linalg/lapack_armadillo.hpp>
#include <gramsmith/framework/linalg/row_shift.hpp>
#include <gramsmith/framework/linalg/triangles.hpp>
#include <gramsmith/solvers/admm/block.hpp>

// The blocks that are one call each: row sums, a general set and a general term.
namespace gramsmith::detail {
namespace {

void require_same_shape(const arma::mat& returned, arma::uword n, const std::string& name) {
  if (returned.n_rows != n || returned.n_cols != n || !returned.is_finite()) {
    reject(name, " must leave a finite ", n, " by ", n, " matrix");
  }
}

/// For a function of the whole matrix. `skew` is the part of its slope that no symmetric graph
/// feels.
DualPart dual_part_of(const ConvexFunction& function, const BlockState& state, const Reach& reach,
                      const arma::mat& skew) {
  const arma::mat point = arma::symmatl(state.point) + skew / state.weight;
  arma::mat near = point;
  function.prox(near, 1.0 / state.weight);
  const arma::mat own = state.weight * (point - near);
  const arma::mat symmetric = (own + own.t()) / 2;
  const auto least = [=, &reach](const arma::mat& slope) {
    return least_value(function, slope, near, Space::entries, reach);
  };
  return {[=] { return arma::mat(symmetric); }, [=](double factor) { return least(factor * own); },
          [=](const arma::mat& slope) { return least(slope + own - symmetric); }};
}

double no_cost(const arma::mat& /*point*/) { return 0.0; }

class RowSumBlock final : public Block {
 public:
  RowSumBlock(std::size_t member, arma::vec sums) : member_(member), sums_(std::move(sums)) {}

  ProjectionOutcome project(BlockState& state, const Step& /*step*/,
                            const Accuracy& /*accuracy*/) override {
    copy_scaled(lower(state.point), 1.0, lower(state.copy));
    shift_ = shift_rows(state.copy);
    return {};
  }

  void report(const BlockState& state, ResultData& result) override {
    result.constraints[member_].violation = distance_to_row_sums(result.graph, sums_);
    result.constraints[member_].multiplier_norm = state.weight * row_shift_norm(shift_);
  }

  void add_dual_parts(const BlockState& state, const Reach& reach,
                      std::vector<DualPart>& parts) const override {
    const auto project = [this](arma::mat& point, double /*step*/) {
      std::ignore = shift_rows(point);
      mirror_lower(point, point);
      return true;
    };
    parts.push_back(dual_part_of({project, no_cost}, state, reach, 0 * state.copy));
  }

 private:
  /// Projects the lower triangle, and returns the shift.
  [[nodiscard]] arma::vec shift_rows(arma::mat& point) const {
    const arma::vec ones(sums_.n_elem, arma::fill::ones);
    arma::vec current(sums_.n_elem);
    multiply(lower(point), columns(ones), current.memptr());
    arma::vec shift = row_shift(sums_ - current);
    add_cross(lower(point), 1.0, columns(shift), columns(ones));
    return shift;
  }

  std::size_t member_;
  arma::vec sums_;
  arma::vec shift_;
};

/// The graph is symmetric, so the skew part of the multiplier evolves here, apart from it.
class GeneralBlock final : public Block {
 public:
  GeneralBlock(const AnySet& set, std::size_t member) : set_(set), member_(member) {}

  ProjectionOutcome project(BlockState& state, const Step& step,
                            const Accuracy& /*accuracy*/) override {
    const arma::uword n = state.point.n_rows;
    skew_multiplier_.resize(n, n);
    const arma::mat point = arma::symmatl(state.point) - skew_multiplier_ / state.weight;
    const arma::mat copy = projected(point);
    const arma::mat skew = (copy - copy.t()) / 2;

    state.copy = copy - skew;
    state.hidden_residual = arma::norm(skew, "fro");
    state.hidden_support = -arma::accu((skew_multiplier_ + state.weight * skew) % skew);
    skew_multiplier_ += (step.early * step.penalty + step.late * step.next_penalty) * skew;
    state.hidden_gain = arma::dot(skew_multiplier_, skew);
    normal_norm_ = state.weight * arma::norm(point - copy, "fro");
    return {};
  }

  void report(const BlockState& /*state*/, ResultData& result) override {
    result.constraints[member_].violation =
        arma::norm(result.graph - projected(result.graph), "fro");
    result.constraints[member_].multiplier_norm = normal_norm_;
  }

  void add_dual_parts(const BlockState& state, const Reach& reach,
                      std::vector<DualPart>& parts) const override {
    const auto project = [this](arma::mat& point, double /*step*/) {
      point = projected(std::move(point));
      return true;
    };
    parts.push_back(dual_part_of({project, no_cost}, state, reach, -skew_multiplier_));
  }

 private:
  [[nodiscard]] arma::mat projected(arma::mat matrix) const {
    const arma::uword n = matrix.n_rows;
    set_.project(matrix);
    require_same_shape(matrix, n, "project of the set " + set_.name);
    return matrix;
  }

  const AnySet& set_;
  std::size_t member_;
  arma::mat skew_multiplier_;
  double normal_norm_ = 0.0;
};

class TermBlock final : public Block {
 public:
  TermBlock(const AnyTerm& term, const arma::mat& input) : term_(term), input_(input) {}

  ProjectionOutcome project(BlockState& state, const Step& /*step*/,
                            const Accuracy& /*accuracy*/) override {
    mirror_lower(state.point, state.copy);
    prox(state.copy, 1.0 / state.weight);
    state.point -= state.copy;
    const double force = state.weight * frobenius_norm(lower(state.point));
    // V − X is a gradient here, and no certificate may count it as a set's normal.
    copy_scaled(lower(state.copy), 1.0, lower(state.point));
    return {.force = force};
  }

  void report(const BlockState& /*state*/, ResultData& /*result*/) override {}

  void add_dual_parts(const BlockState& state, const Reach& reach,
                      std::vector<DualPart>& parts) const override {
    const ConvexFunction function{
        [this](arma::mat& point, double step) {
          prox(point, step);
          return true;
        },
        [this](const arma::mat& point) { return term_.value(point, input_); }};
    parts.push_back(dual_part_of(function, state, reach, 0 * state.copy));
  }

 private:
  void prox(arma::mat& point, double step) const {
    point = term_.prox_of(std::move(point), step, input_);
    require_same_shape(point, input_.n_rows, "prox of the objective " + term_.name);
    if (!exactly_symmetric(point) && !point.is_symmetric(1e-8)) {
      reject("prox of the objective ", term_.name, " must leave a symmetric matrix");
    }
  }

  const AnyTerm& term_;
  const arma::mat& input_;
};

}  // namespace

std::unique_ptr<Block> make_block(const Problem& problem, const Group& group,
                                  const arma::mat& input, Eigensolver eigensolver) {
  const arma::uword n = input.n_rows;
  if (problem.is_spectral(group)) {
    return make_spectral_block(problem, group, n,
                               problem.plan.fused ? eigensolver : Eigensolver::full);
  }
  if (problem.is_mapped(group)) {
    return make_mapped_block(problem, group, input);
  }
  if (!group.terms.empty()) {
    return std::make_unique<TermBlock>(problem.objective.terms[group.terms.front()], input);
  }
  const AnySet& set = problem.sets[group.sets.front()];
  if (set.kind == SetKind::row_sums) {
    return std::make_unique<RowSumBlock>(group.sets.front(), tabulate_row_sums(set, n));
  }
  return std::make_unique<GeneralBlock>(set, group.sets.front());
}

}  // namespace gramsmith::detail
