#include <cmath>
#include <optional>
#include <utility>
#include <vector>

#include <boost/random/mersenne_twister.hpp>
#include <boost/random/normal_distribution.hpp>

#include <gramsmith/framework/base/errors.hpp>
#include <gramsmith/framework/linalg/conjugate_gradients.hpp>
#include <gramsmith/framework/linalg/triangles.hpp>
#include <gramsmith/framework/model/compose.hpp>
#include <gramsmith/solvers/admm/block.hpp>

// The block of all parts on maps of the graph. With B the maps stacked, it keeps a copy Z of B(G)
// and its multiplier M. The block step projects (V, Z − M/ρ) on the pairs (X, B(X)) by conjugate
// gradients, and Z then takes the step that G takes in admm.hpp, with the parts' proxes.
namespace gramsmith::detail {
namespace {

/// An equation is best met almost exactly in every step.
constexpr double equation_gain = 10.0;
/// A set is one point if two opposite images project to the same. They must lie this far out, or
/// both could be on one side of a bound.
constexpr double beyond_any_bound = 1e50;

/// Each solve starts from the last, and removes this share of what that leaves.
constexpr double cg_reduction = 1e-3;
constexpr int most_cg_steps = 300;

arma::mat symmetric_part(const arma::mat& matrix) { return (matrix + matrix.t()) / 2; }

/// A term or a set, with its map scaled so that it keeps the length of a typical direction.
struct MappedPart {
  AnyMap map;
  std::string name;
  ConvexFunction function;
  /// Among the sets, if it is one.
  std::optional<std::size_t> member{};
  /// Whether its set is one point.
  bool equation = false;
  double scale = 1.0;
  arma::uword rows = 0;
  arma::uword columns = 0;
  /// Its place among all the images.
  arma::span span{};

  [[nodiscard]] double gain() const { return equation ? equation_gain : 1.0; }

  [[nodiscard]] arma::mat piece(const arma::vec& images) const {
    return arma::reshape(images(span), rows, columns);
  }

  void measure(arma::uword n, arma::uword first) {
    boost::random::mt19937 engine;
    const auto noise = [&](const arma::SizeMat& size) {
      return arma::mat(
          arma::mat(size).imbue([&] { return boost::random::normal_distribution()(engine); }));
    };
    const auto length = [](const arma::mat& matrix) { return arma::norm(matrix, "fro"); };
    const arma::mat graph = symmetric_part(noise(arma::size(n, n)));
    const arma::mat image = map.apply(graph);
    if (!image.is_finite()) {
      reject("the map ", map.name, " must give finite numbers");
    }
    rows = image.n_rows;
    columns = image.n_cols;
    span = arma::span(first, first + image.n_elem - 1);
    // One of the two ratios counts directions that the map does not see.
    const arma::mat slope = noise(arma::size(image));
    const double stretch = std::max(length(image) / length(graph),
                                    length(symmetric_part(map.adjoint(slope, n))) / length(slope));
    arma::mat one = beyond_any_bound * slope;
    arma::mat other = -one;
    equation = member && function.prox(one, 1.0) && function.prox(other, 1.0) &&
               arma::accu(one != other) == 0;
    scale = stretch > 0.0 ? gain() / stretch : 1.0;
  }
};

class MappedBlock final : public Block {
 public:
  MappedBlock(const Problem& problem, const Group& group, const arma::mat& input)
      : n_(input.n_rows), correction_(n_, n_) {
    for (const std::size_t member : group.sets) {
      const AnySet set = as_mapped(problem.sets[member], n_);
      const auto project = [set](arma::mat& image, double /*step*/) {
        set.project(image);
        return true;
      };
      add({set.map, set.name, {project, [](const arma::mat& /*image*/) { return 0.0; }}, member});
    }
    for (const std::size_t member : group.terms) {
      const AnyTerm term = as_mapped(problem.objective.terms[member]);
      const auto prox = [term, &input](arma::mat& image, double step) {
        term.prox(image, step, input);
        return true;
      };
      const auto value = [term, &input](const arma::mat& image) {
        return term.value(image, input);
      };
      add({term.map, term.name, {prox, value}});
    }
  }

  ProjectionOutcome project(BlockState& state, const Step& step,
                            const Accuracy& /*accuracy*/) override {
    mirror_lower(state.point, state.point);
    if (state.image.is_empty()) {
      state.image = images_of(state.point);
      settle_equations(state.image);
      state.image_multiplier.zeros(size_);
    }
    const double unsolved =
        correct(state.point, state.image - state.image_multiplier / step.penalty);
    state.copy = state.point + correction_;

    const arma::vec images = images_of(state.copy);
    const arma::vec of_block = state.image_multiplier + step.penalty * (images - state.image);
    state.image_multiplier += step.early * step.penalty * (images - state.image);
    const arma::vec point = images + state.image_multiplier / step.next_penalty;
    const arma::vec before = std::exchange(state.image, prox(point, 1.0 / step.next_penalty));
    state.image_multiplier += step.late * step.next_penalty * (images - state.image);
    slopes_ = step.next_penalty * (point - state.image);
    // The block step has all but found an equation's multiplier, and relaxing would overshoot it.
    for (const MappedPart& part : parts_) {
      if (part.equation) {
        state.image_multiplier(part.span) = of_block(part.span);
        slopes_(part.span) = of_block(part.span);
      }
    }
    state.hidden_residual = arma::norm(images - state.image);
    state.hidden_gain = arma::dot(state.image_multiplier, images - state.image);

    const double force = show_normal(state);
    return {.dual_error =
                step.penalty * (unsolved + arma::norm(adjoint_of(state.image - before), "fro")),
            .force = force};
  }

  void report(const BlockState& /*state*/, ResultData& result) override {
    for (const MappedPart& part : parts_) {
      if (part.member) {
        const arma::mat image = part.map.apply(result.graph);
        arma::mat projected = image;
        part.function.prox(projected, 1.0);
        SetReport& report = result.constraints[*part.member];
        report.violation = part.scale / part.gain() * arma::norm(image - projected, "fro");
        report.multiplier_norm = arma::norm(adjoint_of(part, slopes_), "fro");
      }
    }
  }

  void add_dual_parts(const BlockState& state, const Reach& reach,
                      std::vector<DualPart>& parts) const override {
    for (const MappedPart& part : parts_) {
      parts.push_back({[this, &part] { return adjoint_of(part, slopes_); },
                       [this, &part, &state, &reach](double factor) {
                         return least_value(part.function,
                                            factor * part.scale * part.piece(slopes_),
                                            part.piece(state.image) / part.scale, Space::entries,
                                            {.length = reach.length / part.scale,
                                             .force = part.scale * reach.force});
                       }});
    }
  }

 private:
  void add(MappedPart part) {
    part.measure(n_, size_);
    size_ = part.span.b + 1;
    parts_.push_back(std::move(part));
  }

  [[nodiscard]] arma::vec images_of(const arma::mat& graph) const {
    arma::vec images(size_, arma::fill::none);
    for (const MappedPart& part : parts_) {
      images(part.span) = part.scale * arma::vectorise(part.map.apply(graph));
    }
    return images;
  }

  [[nodiscard]] arma::mat adjoint_of(const MappedPart& part, const arma::vec& images) const {
    return symmetric_part(part.map.adjoint(part.scale * part.piece(images), n_));
  }

  [[nodiscard]] arma::mat adjoint_of(const arma::vec& images) const {
    arma::mat sum(n_, n_);
    for (const MappedPart& part : parts_) {
      sum += adjoint_of(part, images);
    }
    return sum;
  }

  void settle_equations(arma::vec& images) const {
    const arma::vec settled = prox(images, 1.0);
    for (const MappedPart& part : parts_) {
      if (part.equation) {
        images(part.span) = settled(part.span);
      }
    }
  }

  [[nodiscard]] arma::vec prox(arma::vec images, double step) const {
    for (const MappedPart& part : parts_) {
      arma::mat image = part.piece(images) / part.scale;
      part.function.prox(image, step / (part.scale * part.scale));
      if (arma::size(image) != arma::size(part.rows, part.columns) || !image.is_finite()) {
        reject(part.name, " must leave ", part.rows, " by ", part.columns, " finite numbers");
      }
      images(part.span) = part.scale * arma::vectorise(image);
    }
    return images;
  }

  /// Finds the D that minimises ‖D‖² + ‖B(V + D) − U‖². Returns the norm of the residual.
  double correct(const arma::mat& point, const arma::vec& wanted) {
    const auto as_it_is = [](const arma::vec& residual, arma::vec& result) { result = residual; };
    ConjugateGradients<arma::vec> cg;
    cg.start(arma::vectorise(adjoint_of(wanted - images_of(point + correction_)) - correction_),
             as_it_is);
    const double goal =
        std::max(cg_reduction * std::sqrt(cg.energy), 1e-14 * arma::norm(point, "fro"));
    for (int step = 0; step < most_cg_steps && cg.energy > goal * goal; ++step) {
      cg.image =
          cg.search + arma::vectorise(adjoint_of(images_of(arma::reshape(cg.search, n_, n_))));
      cg.step(cg.curvature(), as_it_is);
    }
    correction_ += arma::reshape(cg.solution, n_, n_);
    return std::sqrt(cg.energy);
  }

  /// Makes V − X the normal of the sets, as certificates expect. Returns the terms' force.
  double show_normal(BlockState& state) const {
    double force = 0.0;
    state.point = state.copy;
    state.hidden_support = 0.0;
    for (const MappedPart& part : parts_) {
      const arma::mat slope = adjoint_of(part, slopes_);
      if (part.member) {
        state.point += slope / state.weight;
        state.hidden_support +=
            arma::dot(slopes_(part.span), state.image(part.span)) - arma::dot(slope, state.copy);
      } else {
        force += arma::norm(slope, "fro");
      }
    }
    return force;
  }

  arma::uword n_;
  arma::uword size_ = 0;
  std::vector<MappedPart> parts_;
  /// X − V, from the last step.
  arma::mat correction_;
  /// A subgradient of each part at its image.
  arma::vec slopes_;
};

}  // namespace

std::unique_ptr<Block> make_mapped_block(const Problem& problem, const Group& group,
                                         const arma::mat& input) {
  return std::make_unique<MappedBlock>(problem, group, input);
}

}  // namespace gramsmith::detail
