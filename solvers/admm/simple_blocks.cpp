// The blocks that are one call each: row sums, a general set and a matrix objective.
#include <gramsmith/framework/base/errors.hpp>
#include <gramsmith/framework/linalg/lapack_armadillo.hpp>
#include <gramsmith/framework/linalg/row_shift.hpp>
#include <gramsmith/framework/linalg/triangles.hpp>
#include <gramsmith/solvers/admm/block.hpp>

namespace gramsmith::detail {
namespace {

void require_same_shape(const arma::mat& returned, arma::uword n, const std::string& name) {
  if (returned.n_rows != n || returned.n_cols != n || !returned.is_finite()) {
    reject(name, " must leave a finite ", n, " by ", n, " matrix");
  }
}

class RowSumBlock final : public Block {
 public:
  RowSumBlock(std::size_t member, arma::vec sums) : member_(member), sums_(std::move(sums)) {}

  ProjectionOutcome project(BlockState& state, const Step& /*step*/,
                            const Accuracy& /*accuracy*/) override {
    const arma::vec ones(sums_.n_elem, arma::fill::ones);
    arma::vec current(sums_.n_elem);
    multiply(lower(state.point), columns(ones), current.memptr());
    shift_ = row_shift(sums_ - current);
    copy_scaled(lower(state.point), 1.0, lower(state.copy));
    add_cross(lower(state.copy), 1.0, columns(shift_), columns(ones));
    return {};
  }

  void report(const BlockState& state, ResultData& result) override {
    result.constraints[member_].violation = distance_to_row_sums(result.graph, sums_);
    result.constraints[member_].multiplier_norm = state.weight * row_shift_norm(shift_);
  }

 private:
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
    state.skew_norm = arma::norm(skew, "fro");
    state.skew_support = -arma::accu((skew_multiplier_ + state.weight * skew) % skew);
    skew_multiplier_ += (step.early * step.penalty + step.late * step.next_penalty) * skew;
    normal_norm_ = state.weight * arma::norm(point - copy, "fro");
    return {};
  }

  void report(const BlockState& /*state*/, ResultData& result) override {
    result.constraints[member_].violation =
        arma::norm(result.graph - projected(result.graph), "fro");
    result.constraints[member_].multiplier_norm = normal_norm_;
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

class ObjectiveBlock final : public Block {
 public:
  ObjectiveBlock(const AnyObjective& objective, const arma::mat& input)
      : objective_(objective), input_(input) {}

  ProjectionOutcome project(BlockState& state, const Step& /*step*/,
                            const Accuracy& /*accuracy*/) override {
    mirror_lower(state.point, state.copy);
    objective_.matrix_prox(state.copy, 1.0 / state.weight, input_);
    require_same_shape(state.copy, input_.n_rows, "prox of the objective " + objective_.name);
    if (!exactly_symmetric(state.copy) && !state.copy.is_symmetric(1e-8)) {
      reject("prox of the objective ", objective_.name, " must leave a symmetric matrix");
    }
    // V − X is a gradient here, and no certificate may count it as a set's normal.
    copy_scaled(lower(state.copy), 1.0, lower(state.point));
    return {};
  }

  void report(const BlockState& /*state*/, ResultData& /*result*/) override {}

 private:
  const AnyObjective& objective_;
  const arma::mat& input_;
};

}  // namespace

std::unique_ptr<Block> make_block(const Problem& problem, const Members& members, arma::uword n,
                                  Eigensolver eigensolver) {
  if (!problem.of_kind(members, SetKind::spectral).empty()) {
    return make_spectral_block(problem, members, n,
                               problem.plan.fused ? eigensolver : Eigensolver::full);
  }
  const AnySet& set = problem.sets[members.front()];
  if (set.kind == SetKind::row_sums) {
    return std::make_unique<RowSumBlock>(members.front(), tabulate_row_sums(set, n));
  }
  return std::make_unique<GeneralBlock>(set, members.front());
}

std::unique_ptr<Block> make_objective_block(const AnyObjective& objective, const arma::mat& input) {
  return std::make_unique<ObjectiveBlock>(objective, input);
}

}  // namespace gramsmith::detail
