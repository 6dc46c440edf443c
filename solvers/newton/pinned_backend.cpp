#include <algorithm>
#include <cmath>
#include <numbers>
#include <utility>

#include <gramsmith/framework/base/stopwatch.hpp>
#include <gramsmith/framework/graphs/components.hpp>
#include <gramsmith/framework/linalg/lapack_armadillo.hpp>
#include <gramsmith/framework/linalg/triangles.hpp>
#include <gramsmith/solvers/feasibility/entry_credit.hpp>
#include <gramsmith/solvers/newton/pinned_backend.hpp>
#include <gramsmith/solvers/newton/pinned_newton.hpp>
#include <gramsmith/solvers/spectral/spectral_projector.hpp>

namespace gramsmith::detail {
namespace {

/// Nothing if the bounds do more than pin a few entries for each row.
std::optional<Pins> find_pins(EntryBounds& bounds, arma::uword n) {
  constexpr arma::uword most_per_row = 8;
  std::vector<PinnedEntry> entries;
  std::vector<double> wanted;
  for (arma::uword j = 0; j < n; ++j) {
    const ColumnBounds column = bounds.column(j);
    for (arma::uword k = 0; k < n - j; ++k) {
      const auto [least, most] = column.at(k);
      if (least == Interval{}.lower && most == Interval{}.upper) {
        continue;
      }
      if (least != most || !std::isfinite(least) || entries.size() == most_per_row * n) {
        return std::nullopt;
      }
      entries.push_back({j + k, j, k == 0 ? 1.0 : std::numbers::sqrt2});
      wanted.push_back(entries.back().weight * least);
    }
  }
  return Pins{std::move(entries), arma::vec(wanted)};
}

/// The graph is X with its pinned entries put right. The sets' normals are 2(W + Y − X) and −2Y,
/// and the multiplier at which the ordinary iteration would rest there is L = G − W − 2Y.
class PinnedBackend final : public Backend {
 public:
  PinnedBackend(const Problem& problem, const arma::mat& input, EntryBounds& bounds, Pins pins,
                std::unique_ptr<Backend> ordinary)
      : problem_(problem),
        input_(input),
        bounds_(bounds),
        pins_(std::move(pins)),
        members_(spectral_members(problem, problem.blocks.front())),
        sets_(sets_at(problem, members_)),
        ordinary_(std::move(ordinary)),
        newton_(std::make_unique<PinnedNewton>(sets_, pins_, input)) {}

  /// Every entry has a value or is free.
  std::optional<Conflict> contradiction() override { return std::nullopt; }

  void start(double /*penalty*/, const ResultData* warm) override {
    graph_ = input_;
    bounds_.clamp(graph_);
    mirror_lower(graph_, graph_);
    components_ = connected_components(graph_);
    first_shift_ = pins_.wanted - pins_.read(input_);
    if (warm != nullptr) {
      graph_ = warm->dense_graph();
      if (warm->multipliers.size() == 1) {
        first_shift_ = (first_shift_ - pins_.read(warm->multipliers.front())) / 2;
      }
    }
  }

  Projections project_blocks(const Step& step, const Accuracy& accuracy) override {
    if (newton_) {
      const Stopwatch watch;
      const bool started = !std::exchange(first_step_, false) || newton_->start(first_shift_);
      if (started && newton_->step()) {
        block_seconds_ += watch.seconds();
        return {.rank = arma::accu(newton_->spectrum().values != 0.0)};
      }
      hand_over(step.penalty);
      block_seconds_ += watch.seconds();
    }
    return ordinary_->project_blocks(step, accuracy);
  }

  Norms update_graph(const Step& step) override {
    if (!newton_) {
      return ordinary_->update_graph(step);
    }
    const Stopwatch watch;
    const Norms norms = take_projection();
    graph_seconds_ += watch.seconds();
    return norms;
  }

  // These are asked only of other objectives than this one's.
  double objective() override { return ordinary_->objective(); }
  double heeded_input_norm() override { return ordinary_->heeded_input_norm(); }
  double slope(double penalty) override { return ordinary_->slope(penalty); }

  double least_norm() override { return ordinary_->least_norm(); }

  Draft draft(std::size_t member) override {
    if (!newton_) {
      return ordinary_->draft(member);
    }
    complete_graph();
    return {&graph_, &newton_->projection()};
  }

  void finish(bool vanished, const Repair& repair, ResultData& result) override {
    if (newton_) {
      report(vanished, repair, result);
    } else {
      ordinary_->finish(vanished, repair, result);
    }
    for (const std::size_t member : members_) {
      result.constraints[member].seconds += block_seconds_;
    }
    for (const std::size_t member : problem_.graph_step) {
      result.constraints[member].seconds += graph_seconds_;
    }
  }

 private:
  [[nodiscard]] arma::mat multiplier_at(const arma::vec& shift) const {
    arma::mat multiplier = graph_ - input_;
    pins_.add(-2 * shift, multiplier);
    return multiplier;
  }

  void hand_over(double penalty) {
    ResultData reached;
    reached.multipliers.push_back(multiplier_at(newton_->useful_shift()));
    reached.graph = std::move(graph_);
    newton_.reset();
    ordinary_->start(penalty, &reached);
  }

  Norms take_projection() {
    const arma::uword n = input_.n_rows;
    Norms norms;
    for (arma::uword j = 0; j < n; ++j) {
      const ColumnBounds bounds = bounds_.column(j);
      for (arma::uword i = j; i < n; ++i) {
        const double count = i == j ? 1.0 : 2.0;
        const double w = input_.at(i, j);
        const double x = newton_->projection().at(i, j);
        const double g = bounds.clamp(x, i - j);
        const double move = g - std::exchange(graph_.at(i, j), g);
        norms.step += count * move * move;
        norms.graph += count * g * g;
        norms.distance_to_input += count * (g - w) * (g - w);
        norms.normal += 4 * count * (w - x) * (w - x);
        norms.normal_on_input += 2 * count * (w - x) * w;
      }
    }
    const arma::vec& shift = newton_->shift();
    const arma::vec& kept = newton_->spectrum().values;
    norms.support =
        2 * (arma::dot(newton_->values() - kept, kept) - arma::dot(shift, pins_.wanted));
    norms.multiplier = std::max(
        norms.distance_to_input + (4 * arma::dot(shift, shift - pins_.wanted + pins_.read(input_))),
        0.0);
    for (double* square :
         {&norms.step, &norms.graph, &norms.multiplier, &norms.distance_to_input, &norms.normal}) {
      *square = std::sqrt(*square);
    }
    norms.primal = newton_->residual();
    // A step that the line search cut short is no sign of being near the optimum.
    norms.dual = 2 * std::max(norms.primal, norms.step * (1 / newton_->length() - 1));
    return norms;
  }

  void complete_graph() {
    mirror_lower(graph_, graph_);
    separate(components_, graph_);
  }

  void report(bool vanished, const Repair& repair, ResultData& result) {
    const arma::uword n = input_.n_rows;
    if (vanished) {
      graph_.zeros();
      bounds_.clamp(graph_);
    }
    complete_graph();
    repair.apply(graph_);
    for (const AnySet& set : problem_.sets) {
      result.constraints.push_back({set.name});
    }
    if (sets_.front()->implies_psd) {
      result.factor = arma::fliplr(factor_of(newton_->vectors(), newton_->spectrum().values));
    }
    const ProjectedSpectrum last =
        without_idle_sets(sets_, newton_->values(), std::nullopt, newton_->spectrum());
    const arma::vec shift = newton_->shift();
    newton_.reset();

    const arma::vec spectrum = eigenvalues(graph_);
    for (std::size_t k = 0; k < members_.size(); ++k) {
      SetReport& report = result.constraints[members_[k]];
      report.multiplier_norm = 2 * arma::norm(last.corrections[k]);
      report.violation = distance_to_spectral_set(*sets_[k], spectrum);
    }
    arma::mat unclamped = graph_;
    pins_.add(-shift, unclamped);
    const arma::vec cuts =
        credit_cuts(problem_, bounds_, n, [&](arma::uword j) { return unclamped.colptr(j) + j; });
    for (const std::size_t member : problem_.graph_step) {
      result.constraints[member].multiplier_norm = 2 * cuts[member];
    }
    result.multipliers.push_back(multiplier_at(shift));
    result.graph = std::move(graph_);
  }

  const Problem& problem_;
  const arma::mat& input_;
  EntryBounds& bounds_;
  Pins pins_;
  Members members_;
  std::vector<const AnySet*> sets_;
  std::unique_ptr<Backend> ordinary_;
  /// Null once it has handed over.
  std::unique_ptr<PinnedNewton> newton_;
  arma::vec first_shift_;
  bool first_step_ = true;
  arma::mat graph_;
  Components components_;
  double block_seconds_ = 0.0;
  double graph_seconds_ = 0.0;
};

}  // namespace

std::unique_ptr<Backend> with_pinned_newton(const Problem& problem, const arma::mat& input,
                                            EntryBounds& bounds,
                                            std::unique_ptr<Backend> ordinary) {
  if (problem.block_share() != 0.5 || !problem.convex() ||
      problem.of_kind(problem.blocks.front(), SetKind::spectral) != problem.blocks.front() ||
      problem.of_kind(problem.graph_step, SetKind::entrywise) != problem.graph_step) {
    return ordinary;
  }
  const arma::uword n = input.n_rows;
  std::optional<Pins> pins = find_pins(bounds, n);
  // Newton's method needs whole decompositions. Under a pin or so for each row the ordinary
  // iteration is short, and partial ones can make it the cheaper.
  const bool may_be_partial =
      n >= least_partial_size && std::ranges::any_of(problem.sets, &AnySet::implies_psd);
  if (!pins || pins->entries.size() < (may_be_partial ? n : 1)) {
    return ordinary;
  }
  return std::make_unique<PinnedBackend>(problem, input, bounds, std::move(*pins),
                                         std::move(ordinary));
}

}  // namespace gramsmith::detail
