#pragma once

#include <functional>
#include <tuple>

#include <armadillo>

#include <gramsmith/solvers/alternation.hpp>
#include <gramsmith/solvers/alternation/drift.hpp>
#include <gramsmith/solvers/splitting_alm.hpp>
#include <gramsmith/solvers/terms/frobenius.hpp>

namespace gramsmith {

/// β, the weight of Σ‖H_i − K‖_F: how closely the consensus K keeps to the given kernels.
struct Consensus {
  double beta = 15.0;
};

namespace detail {

class ConsensusCore {
 public:
  void start(AlternatingState& state, const Turn& turn);
  BlockStep update(AlternatingState& state, const Turn& turn);

 protected:
  using Visitor = std::function<void(const Problem&, const Policies&)>;
  /// Shows a visitor the projection of a matrix onto the sets, as a problem.
  using Bind = std::function<void(const arma::mat&, const Visitor&)>;

  ConsensusCore(Consensus consensus, Bind bind);

  void never_leap() { leaps_ = false; }
  void fix_weights() { equal_weights_ = true; }

 private:
  struct Candidate;

  [[nodiscard]] Candidate project(arma::mat target, const Turn& turn) const;
  [[nodiscard]] Candidate reweighted(const arma::vec& distances, const arma::mat& residual,
                                     const Turn& turn) const;
  [[nodiscard]] Candidate step_away(const AlternatingState& state, const arma::mat& residual,
                                    const Turn& turn) const;
  [[nodiscard]] bool improves(const Candidate& trial, const AlternatingState& state,
                              const arma::mat& residual) const;
  Candidate advance(const AlternatingState& state, const arma::mat& residual, const Turn& turn);
  Candidate next_kernel(const AlternatingState& state, const arma::mat& residual, const Turn& turn);
  void adopt(Candidate candidate, AlternatingState& state);

  double beta_;
  Bind bind_;
  arma::vec distances_;
  Drift drift_;
  bool leaps_ = true;
  bool equal_weights_ = false;
  /// With equal weights, the distance that stands for every kernel's.
  double common_distance_ = 0.0;
  /// A kernel nearer than this to K counts as equal to it.
  double touching_ = 0.0;
  /// The last projection that took an iteration.
  std::optional<Result> warm_;
};

}  // namespace detail

/// The block for the kernel K, which it keeps inside `Sets`. Its terms of J are
/// tr(K − 2KS + SKS) + β Σ‖H_i − K‖_F. With weights w_i = 1 / (2‖H_i − K‖_F) from the last K, a
/// step projects (Σ w_i H_i − (I − S)² / 2β) / Σ w_i onto the sets.
template <class... Sets>
class ConsensusKernel : public detail::ConsensusCore {
  using Projection = SplittingALM<Frobenius, Sets...>;

 public:
  template <class... More>
  using With = ConsensusKernel<Sets..., More...>;

  template <class Part>
  static constexpr bool takes = detail::count_of<Part, Consensus, Sets...> > 0;

  /// Takes `Consensus` and the sets that have parameters, in any order.
  template <class... Given>
    requires(takes<Given> && ...)
  explicit ConsensusKernel(const Given&... given)
      : ConsensusCore(
            std::get<0>(std::tuple_cat(detail::kept_if<std::same_as<Given, Consensus>>(given)...,
                                       std::tuple(Consensus{}))),
            [projection = std::make_from_tuple<Projection>(
                 std::tuple_cat(detail::kept_if<!std::same_as<Given, Consensus>>(given)...))](
                const arma::mat& target, const Visitor& visit) {
              const detail::InputMatrix input(target);
              visit(detail::SolverAccess::bind(projection, input),
                    detail::SolverAccess::policies(projection));
            }) {}
};

}  // namespace gramsmith
