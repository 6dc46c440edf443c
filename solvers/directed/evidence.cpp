#include <algorithm>
#include <cmath>

#include <gramsmith/framework/linalg/singular_values.hpp>
#include <gramsmith/solvers/directed/evidence.hpp>

namespace gramsmith::detail {
namespace {

/// An objective below this share of the work that its gradient does over the graph counts as zero.
constexpr double least_work_share = 1e-3;
/// A gradient this many times what the curvature gives over the graph makes the objective flat.
constexpr double flat_force = 100.0;
/// No gap was seen to be within the tolerance while the residuals left this many times as much.
constexpr double hopeless_error = 30.0;

double norm_of_matrix(const arma::mat& matrix) { return arma::norm(matrix, "fro"); }

DualPart dual_part_of(const Piece& piece, const PieceCopy& copy, Reach reach) {
  const auto slope = std::make_shared<const arma::mat>(copy.slope());
  DualPart part{[&piece, slope] { return piece.back(*slope); }, {}};
  if (piece.on_spectrum.prox) {
    const auto least = [&piece, reach, near = singular_values(copy.copy)](const arma::vec& values) {
      return least_value(piece.on_spectrum, values, near, Space::spectrum, reach);
    };
    part.least_at = [least](const arma::mat& any) { return least(singular_values(any)); };
    part.least_when_scaled = [least, values = singular_values(*slope)](double factor) {
      return least(factor * values);
    };
    return part;
  }
  if (piece.is_mapped()) {
    reach = {.length = piece.gain * reach.length, .force = reach.force / piece.gain};
  }
  const auto least = [&piece, &copy, reach](const arma::mat& any) {
    return least_value(piece.function, any, copy.copy, Space::entries, reach);
  };
  part.least_when_scaled = [least, slope](double factor) { return least(factor * *slope); };
  if (!piece.is_mapped()) {
    part.least_at = least;
  }
  return part;
}

}  // namespace

Evidence::Evidence(const Task& task, const SplitModel& pieces, const std::vector<PieceCopy>& copies,
                   const Monitor& monitor, PieceScales scales)
    : task_(task),
      pieces_(pieces),
      copies_(copies),
      monitor_(monitor),
      scales_(scales),
      norm_limit_(pieces.all.front().rows ? pieces.all.front().rows->norm_limit()
                                          : arma::datum::inf) {}

double Evidence::objective() const {
  double sum = 0.0;
  const arma::mat& graph = copies_.front().copy;
  for (const Piece& piece : pieces_.all) {
    sum += piece.is_mapped() ? piece.function.value(piece.image_of(graph))
                             : piece.function.value(graph);
  }
  return sum;
}

// The planes that touch the pieces at their copies add up to one that lies below the objective. It
// would be a bound if it were level.
double Evidence::error(Progress& progress) {
  const arma::mat& graph = copies_.front().copy;
  arma::mat tilt(pieces_.size());
  double plane = 0.0;
  double gain = 0.0;
  double distance = 0.0;
  progress.objective = 0.0;
  force_ = 0.0;
  for (std::size_t b = 0; b < copies_.size(); ++b) {
    const Piece& piece = pieces_.all[b];
    const arma::mat slope = copies_[b].slope();
    const arma::mat image = piece.image_of(graph);
    const double value = piece.function.value(image);
    const double rise = arma::dot(slope, image - copies_[b].copy);
    const double apart = norm_of_matrix(image - copies_[b].copy);
    progress.objective += value;
    plane += (b == 0 ? value : piece.function.value(copies_[b].copy)) + rise;
    // A graph just outside the sets can beat the optimum by what their multipliers gain.
    gain +=
        piece.group.sets.empty() ? 0.0 : std::abs(rise) + (0.05 * norm_of_matrix(slope) * apart);
    distance = std::max(distance, apart / piece.gain);
    const arma::mat pull = piece.back(slope);
    force_ += norm_of_matrix(pull);
    tilt += pull;
  }
  const double scale = monitor_.scale();
  const double tolerance = task_.options.tolerance;
  const double least = std::max(least_work_share * force_, 1e-9 * scales_.force);
  size_ = std::clamp(std::abs(progress.objective), least * scale,
                     std::max(force_, scales_.force) * scale);
  double error = 2 * distance / scale;
  if (!std::isfinite(progress.objective)) {
    // The optimum may lie very near the edge of the domain. If it is on it, the driver says so.
    first_infinite_ = first_infinite_.value_or(progress.iteration);
    return progress.iteration > (10 * *first_infinite_) + 200 ? error : arma::datum::inf;
  }
  error = std::max(error, 2 * gain / size_);
  const double unproven =
      (std::abs(progress.objective - plane) + (norm_of_matrix(tilt) * scale)) / size_;
  if (task_.options.find_bound && error <= tolerance && unproven <= hopeless_error * tolerance &&
      progress.iteration >= next_bound_) {
    next_bound_ = progress.iteration + (progress.iteration / 3) + 10;
    find_bound(progress, false);
  }
  error = std::max(error, std::min(gap(progress), 2 * unproven));
  const double curvature = task_.problem.objective.curvature().least * scale;
  if (error <= tolerance) {
    first_pass_ = first_pass_.value_or(progress.iteration);
  }
  // Curvature turns the tilt into a distance, which a force that dwarfs it may never let settle.
  const bool is_flat = curvature == 0.0 || (force_ > flat_force * curvature && first_pass_ &&
                                            progress.iteration > (3 * *first_pass_) + 200);
  return is_flat ? error
                 : std::max({error, 4 * distance / scale, 2 * norm_of_matrix(tilt) / curvature});
}

double Evidence::gap(const Progress& last) const {
  return (last.objective - last.lower_bound.value_or(-arma::datum::inf)) / size_;
}

void Evidence::find_bound(Progress& progress, bool thorough) const {
  const Reach reach{.frobenius = norm_limit_,
                    .length = monitor_.scale(),
                    .force = std::max(force_, 1e-2 * scales_.force)};
  std::vector<DualPart> parts;
  parts.reserve(copies_.size());
  for (std::size_t b = 0; b < copies_.size(); ++b) {
    parts.push_back(dual_part_of(pieces_.all[b], copies_[b], reach));
  }
  // A piece that is alone takes what the others leave: a slope of zero.
  if (parts.size() == 1) {
    parts.push_back(
        {[this] { return arma::mat(pieces_.size()); }, [](double /*factor*/) { return 0.0; }});
  }
  const double tolerance = task_.options.tolerance;
  record_bound(dual_bound(parts, progress.objective - (tolerance * size_), tolerance / 6,
                          thorough ? 1.0 : tolerance),
               true, progress);
}

void Evidence::finish(Progress& last) {
  if (task_.options.find_bound && std::isfinite(last.objective) &&
      !(gap(last) <= task_.options.tolerance)) {
    find_bound(last, true);
  }
}

bool Evidence::shows_conflict() const {
  arma::mat sum(pieces_.size());
  Normals normals;
  for (std::size_t b = 0; b < copies_.size(); ++b) {
    const PieceCopy& copy = copies_[b];
    const arma::mat point = copy.image + (copy.multiplier / copy.penalty);
    arma::mat nearest = point;
    pieces_.all[b].function.prox(nearest, domain_step);
    const arma::mat normal = copy.penalty * (point - nearest);
    sum += pieces_.all[b].back(normal);
    normals.support += arma::dot(normal, nearest);
    normals.size += copy.penalty * pieces_.all[b].gain * norm_of_matrix(point);
  }
  normals.norm = norm_of_matrix(sum);
  return monitor_.looks_infeasible(normals) || monitor_.excludes(normals, 1.0, norm_limit_);
}

}  // namespace gramsmith::detail
