#include <algorithm>
#include <cmath>

#include <gramsmith/framework/base/errors.hpp>
#include <gramsmith/framework/base/memory.hpp>
#include <gramsmith/framework/linalg/matrix_checks.hpp>
#include <gramsmith/solvers/factored/iterates.hpp>
#include <gramsmith/solvers/factored/krylov.hpp>

namespace gramsmith::detail {
namespace {

/// Up to this size a dense decomposition is the quickest way to a first basis.
constexpr arma::uword small_part = 128;

/// Lanczos steps for a guess at the whole spectrum, and for its two ends alone.
constexpr arma::uword spectrum_survey_steps = 60;
constexpr arma::uword range_survey_steps = 10;
/// The input's projection is some percent from the optimum, so it need not be more exact than this.
constexpr double first_projection_error = 0.03;
constexpr int max_projection_rounds = 20;

/// Room above the rank lets eigenvalues cross the threshold in view.
arma::uword room_for(arma::uword rank) { return (rank / 10) + 16; }

/// A Ritz value is inside the spectrum, and Z goes on changing.
Interval widened(const Interval& ends) {
  const double margin = 0.03 * (ends.upper - ends.lower);
  return {ends.lower - margin, ends.upper};
}

void resume_tile(const Tile& from, float scale, Tile& to) {
  to.active = from.active;
  if (to.special.starts == from.special.starts && to.special.rows == from.special.rows) {
    to.special = from.special;
  }
  for (TileEntries* entries : {&to.active, &to.special}) {
    for (float& multiplier : entries->multipliers) {
      multiplier *= scale;
    }
    entries->extrapolated = entries->multipliers;
  }
}

}  // namespace

FactoredIterates::FactoredIterates(const Problem& problem, FactoredLayout given,
                                   const Options& options)
    : layout(std::move(given)),
      spectrum(problem, layout.components.of_node.n_elem, layout.unit),
      least_widths(layout.parts.size()),
      single(options.precision == Precision::automatic),
      memory_limit(options.memory_limit) {
  for (SparsePart& part : layout.parts) {
    part.row_sum = spectrum.pinned().value_or(0.0);
    subspaces.push_back(make_subspace(part, workers, single));
  }
}

std::optional<arma::uword> FactoredIterates::plan_bases() {
  for (std::size_t p = 0; p < subspaces.size(); ++p) {
    Ritz& ritz = subspaces[p]->ritz;
    if (layout.parts[p].size() <= small_part) {
      subspaces[p]->decompose(0.0);
    } else {
      KrylovSurvey survey(layout.parts[p], workers, &TileEntries::extrapolated, engine);
      ritz.values = survey.advance(spectrum_survey_steps).guess_spectrum();
      ritz.range = widened(survey.ends());
    }
  }
  return project_values() ? std::optional(rank()) : std::nullopt;
}

bool FactoredIterates::project_input() {
  for (std::size_t p = 0; p < subspaces.size(); ++p) {
    Subspace& subspace = *subspaces[p];
    const SparsePart& part = layout.parts[p];
    const arma::uword width = subspace.ritz.rank + (2 * room_for(subspace.ritz.rank));
    if (part.size() <= small_part) {
      continue;
    }
    // A wide basis takes longer to find than the whole one.
    require_room(p, 3 * width > part.size() ? part.size() : width);
    if (3 * width > part.size()) {
      subspace.decompose(0.0);
    } else {
      subspace.ritz.cut = subspace.ritz.values[width];
      subspace.ritz.values.resize(width);
      subspace.ritz.rank = width - room_for(subspace.ritz.rank);
      subspace.resize(width, engine);
    }
  }
  for (int round = 0; round < max_projection_rounds; ++round) {
    if (!step_spectral(0.0)) {
      return false;
    }
    if (!cramped() && move <= first_projection_error * norm()) {
      break;
    }
  }
  return true;
}

arma::uword FactoredIterates::next_width(std::size_t part) const {
  const Ritz& ritz = subspaces[part]->ritz;
  const arma::uword width = ritz.values.n_elem;
  const arma::uword room = room_for(ritz.rank);
  arma::uword wanted = width;
  if (ritz.rank == width) {
    wanted = (3 * width / 2) + room;
  } else if (2 * width < (2 * ritz.rank) + room || 2 * width > (2 * ritz.rank) + (3 * room)) {
    wanted = ritz.rank + room;
  }
  wanted = std::max(wanted, least_widths[part]);
  const arma::uword dimension = layout.parts[part].dimension();
  return 4 * wanted > 3 * dimension ? dimension : wanted;
}

void FactoredIterates::require_room(std::size_t part, arma::uword width) const {
  if (width > max_points) {
    reject("the graph's rank would be near ", width, ", past the limit of ", max_points,
           "; a smaller trace norm gives a lower rank");
  }
  // At its peak the audit holds two copies in double beside the iteration's five in single.
  constexpr double bytes_each = 36.0;
  require_bytes(bytes_each * static_cast<double>(width * layout.parts[part].size()),
                "a factor of rank " + std::to_string(width), memory_limit);
}

void FactoredIterates::require_room_for_factor() const {
  require_bytes(sizeof(double) * static_cast<double>(layout.components.of_node.n_elem * rank()),
                concat("a factor of rank ", rank()), memory_limit);
}

bool FactoredIterates::cramped() const {
  for (std::size_t p = 0; p < subspaces.size(); ++p) {
    if (next_width(p) > subspaces[p]->ritz.values.n_elem) {
      return true;
    }
  }
  return false;
}

bool FactoredIterates::step_spectral(double new_penalty) {
  penalty = new_penalty;
  for (std::size_t p = 0; p < subspaces.size(); ++p) {
    Subspace& subspace = *subspaces[p];
    const arma::uword dimension = layout.parts[p].dimension();
    const arma::uword now = subspace.ritz.values.n_elem;
    if (penalty == 0.0 && now == dimension) {
      continue;
    }
    const arma::uword width = next_width(p);
    if (width > now) {
      require_room(p, width);
    }
    if (width == dimension) {
      subspace.decompose(penalty);
      continue;
    }
    if (width < now && !subspace.ritz.normals.is_empty()) {
      subspace.ritz.cut = subspace.ritz.normals[width - 1];
    }
    subspace.resize(width, engine);
    if (!subspace.refine(penalty)) {
      return false;
    }
  }
  if (!project_values()) {
    return false;
  }
  double squares = 0.0;
  for (const auto& subspace : subspaces) {
    squares += subspace->update_factor();
  }
  move = std::sqrt(squares);
  return true;
}

// The padding is so low that this is the projection within the bases. The audit sees to the rest.
bool FactoredIterates::project_values() {
  const double weight = 1.0 + penalty;
  const auto weights = spectrum.project(joined(&Ritz::values) / weight, floor() / weight);
  if (!weights) {
    return false;
  }
  const double* next = weights->memptr();
  for (const auto& subspace : subspaces) {
    Ritz& ritz = subspace->ritz;
    ritz.weights = arma::vec(next, ritz.values.n_elem);
    next += ritz.values.n_elem;
    ritz.rank = static_cast<arma::uword>(
        std::ranges::find_if(ritz.weights, [](double value) { return value <= 0.0; }) -
        ritz.weights.begin());
    ritz.weights.tail(ritz.weights.n_elem - ritz.rank).zeros();
    ritz.normals = ritz.values - weight * ritz.weights;
    ritz.cut = ritz.normals.is_empty() ? 0.0 : ritz.normals.back();
  }
  return true;
}

void FactoredIterates::survey_ranges() {
  for (std::size_t p = 0; p < subspaces.size(); ++p) {
    if (next_width(p) < layout.parts[p].dimension()) {
      subspaces[p]->ritz.range =
          widened(KrylovSurvey(layout.parts[p], workers, &TileEntries::extrapolated, engine)
                      .advance(range_survey_steps)
                      .ends());
    }
  }
}

void FactoredIterates::switch_to_double() {
  single = false;
  for (std::size_t p = 0; p < subspaces.size(); ++p) {
    auto precise = make_subspace(layout.parts[p], workers, false);
    precise->ritz = subspaces[p]->ritz;
    precise->adopt(subspaces[p]->vectors());
    subspaces[p] = std::move(precise);
  }
}

bool FactoredIterates::resume(const FactoredState& state) {
  if (state.centred != layout.parts.front().centred ||
      arma::any(state.component_of != layout.components.of_node)) {
    return false;
  }
  for (std::size_t p = 0; p < subspaces.size(); ++p) {
    if ((state.parts[p].tiles.front().base > 0) != (layout.parts[p].tiles.front().base > 0)) {
      return false;
    }
  }
  const double scale = state.unit / layout.unit;
  for (std::size_t p = 0; p < subspaces.size(); ++p) {
    const FactoredState::Part& old = state.parts[p];
    subspaces[p]->ritz = {scale * old.ritz.values,
                          scale * old.ritz.weights,
                          scale * old.ritz.normals,
                          old.ritz.rank,
                          {0.0, 0.0},
                          scale * old.ritz.cut};
    subspaces[p]->adopt(arma::conv_to<arma::mat>::from(old.vectors));
    for (std::size_t t = 0; t < old.tiles.size(); ++t) {
      resume_tile(old.tiles[t], static_cast<float>(scale), layout.parts[p].tiles[t]);
    }
  }
  return true;
}

FactoredState FactoredIterates::take_state() {
  FactoredState state{layout.components.of_node, layout.parts.front().centred, layout.unit, {}};
  for (std::size_t p = 0; p < subspaces.size(); ++p) {
    for (Tile& tile : layout.parts[p].tiles) {
      tile.active.extrapolated = std::vector<float>();
      tile.special.extrapolated = std::vector<float>();
      tile.intervals = std::vector<std::uint32_t>();
    }
    state.parts.push_back({arma::conv_to<arma::fmat>::from(subspaces[p]->vectors()),
                           subspaces[p]->ritz, std::move(layout.parts[p].tiles)});
  }
  return state;
}

arma::vec FactoredIterates::joined(arma::vec Ritz::* member) const {
  std::vector<double> all;
  for (const auto& subspace : subspaces) {
    all.insert(all.end(), (subspace->ritz.*member).begin(), (subspace->ritz.*member).end());
  }
  return {all};
}

double FactoredIterates::floor() const {
  double least = 0.0;
  for (const auto& subspace : subspaces) {
    const Ritz& ritz = subspace->ritz;
    least = std::min({least, ritz.range.lower, ritz.values.is_empty() ? 0.0 : ritz.values.back()});
  }
  return least - 1.0;
}

arma::uword FactoredIterates::rank() const {
  arma::uword total = spectrum.pinned().value_or(0.0) > 0.0 ? 1 : 0;
  for (const auto& subspace : subspaces) {
    total += subspace->ritz.rank;
  }
  return total;
}

double FactoredIterates::listed_share() const {
  std::size_t listed = 0;
  std::size_t all = 0;
  for (const SparsePart& part : layout.parts) {
    all += part.size() * (part.size() + 1) / 2;
    for (const Tile& tile : part.tiles) {
      listed += tile.active.rows.size() + tile.special.rows.size();
    }
  }
  return static_cast<double>(listed) / static_cast<double>(all);
}

double FactoredIterates::norm() const {
  return std::hypot(arma::norm(joined(&Ritz::weights)), spectrum.pinned().value_or(0.0));
}

}  // namespace gramsmith::detail
