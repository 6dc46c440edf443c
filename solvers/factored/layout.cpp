#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>
#include <utility>

#include <gramsmith/framework/model/entry_bounds.hpp>
#include <gramsmith/solvers/factored/layout.hpp>

namespace gramsmith::detail {
namespace {

bool holds_zero(const Interval& interval) { return interval.lower <= 0.0 && interval.upper >= 0.0; }

/// Asks the entrywise sets for every bound once, and lists those that are not the usual ones.
class BoundsSurvey {
 public:
  struct Special {
    std::uint32_t row;
    std::uint32_t interval;
  };

  BoundsSurvey(const Problem& problem, arma::uword n)
      : problem_(problem), n_(n), buffer_(n), columns_(n) {}

  /// Returns false if the bounds do not suit a factor.
  bool run() {
    const Interval usual = sample();
    number_of(usual);
    std::size_t count = 0;
    for (arma::uword j = 0; j < n_ && holds_zero(usual); ++j) {
      const auto [lower, upper] = ask(j);
      for (arma::uword k = 0; k < n_ - j; ++k) {
        if (lower[k] != usual.lower || upper[k] != usual.upper) {
          const Interval own{lower[k], upper[k]};
          if (own.empty() || ++count > (n_ * n_ / 4) + n_) {
            return false;
          }
          columns_[j].push_back({static_cast<std::uint32_t>(j + k), number_of(own)});
        }
      }
    }
    return holds_zero(usual);
  }

  [[nodiscard]] const std::vector<Interval>& intervals() const { return intervals_; }
  [[nodiscard]] std::vector<Special> take(arma::uword j) { return std::move(columns_[j]); }

  /// The pattern of the input, shifted and clamped. The bounds undo the shift of its zeros.
  [[nodiscard]] arma::sp_mat edges(const arma::sp_mat& input, double shift) const {
    std::vector<arma::uword> places;
    const auto link = [&](arma::uword i, arma::uword j) {
      places.insert(places.end(), {i, j, j, i});
    };
    for (auto entry = input.begin(); entry != input.end(); ++entry) {
      if (entry.row() > entry.col()) {
        const Interval bounds = at(entry.row(), entry.col());
        if (std::clamp(*entry - shift, bounds.lower, bounds.upper) != 0.0) {
          link(entry.row(), entry.col());
        }
      }
    }
    for (arma::uword j = 0; j < n_; ++j) {
      for (const Special& special : columns_[j]) {
        if (!holds_zero(intervals_[special.interval])) {
          link(special.row, j);
        }
      }
    }
    const arma::uword count = places.size() / 2;
    return {true, arma::umat(places.data(), 2, count), arma::ones(count), n_, n_};
  }

 private:
  ColumnBounds ask(arma::uword j) {
    return buffer_.ask(problem_, problem_.plan.graph_step.sets, j, n_ - j);
  }

  /// A majority vote in one pass, over some of the columns.
  Interval sample() {
    Interval leader;
    std::size_t lead = 0;
    for (arma::uword j = 0; j < n_; j += 1 + (n_ / 100)) {
      const auto [lower, upper] = ask(j);
      for (arma::uword k = n_ > 1 ? 1 : 0; k < n_ - j; ++k) {
        leader = lead == 0 ? Interval{lower[k], upper[k]} : leader;
        lead = lower[k] == leader.lower && upper[k] == leader.upper ? lead + 1 : lead - 1;
      }
    }
    return leader;
  }

  std::uint32_t number_of(const Interval& interval) {
    const auto [place, is_new] = numbers_.try_emplace({interval.lower, interval.upper},
                                                      static_cast<std::uint32_t>(numbers_.size()));
    if (is_new) {
      intervals_.push_back(interval);
    }
    return place->second;
  }

  [[nodiscard]] Interval at(arma::uword i, arma::uword j) const {
    const auto found = std::ranges::lower_bound(columns_[j], i, {}, &Special::row);
    return intervals_[found != columns_[j].end() && found->row == i ? found->interval : 0];
  }

  const Problem& problem_;
  arma::uword n_;
  BoundsBuffer buffer_;
  std::vector<std::vector<Special>> columns_;
  std::vector<Interval> intervals_;
  std::map<std::pair<double, double>, std::uint32_t> numbers_;
};

/// Entries must arrive column by column. `starts` holds counts until `close_special`.
void add_special(SparsePart& part, std::size_t i, std::size_t j, std::uint32_t interval) {
  const std::size_t edge = part.tiles.front().height;
  Tile& tile = part.tiles[((i / edge) * ((i / edge) + 1) / 2) + (j / edge)];
  tile.special.starts.resize(tile.width + 1);
  ++tile.special.starts[j - tile.left + 1];
  tile.special.rows.push_back(static_cast<std::uint16_t>(i - tile.top));
  tile.intervals.push_back(interval);
}

void close_special(Tile& tile) {
  TileEntries& special = tile.special;
  std::partial_sum(special.starts.begin(), special.starts.end(), special.starts.begin());
  special.rows.shrink_to_fit();
  tile.intervals.shrink_to_fit();
  special.multipliers.resize(special.rows.size());
  special.extrapolated.resize(special.rows.size());
}

/// Returns each point's place in its part.
arma::uvec make_parts(FactoredLayout& layout, bool centred) {
  for (const arma::uword size : layout.components.sizes) {
    layout.parts.push_back({arma::uvec(size), {}, cover_triangle(size), centred});
    layout.parts.back().shift = layout.shift / layout.unit;
  }
  arma::uvec filled(layout.parts.size());
  arma::uvec place = layout.components.of_node;
  for (arma::uword node = 0; node < place.n_elem; ++node) {
    const arma::uword part = place[node];
    place[node] = filled[part]++;
    layout.parts[part].nodes[place[node]] = node;
  }
  return place;
}

/// A shift that outweighs the input leaves most entries zero, with multipliers that just cancel it.
/// Starting there keeps the lists short, and S free of one far eigenvalue that would slow the
/// basis. Row sums hide a shift anyway.
void choose_base(SparsePart& part) {
  const double entries = static_cast<double>(part.size() * (part.size() + 1)) / 2;
  if (!part.centred && part.shift * entries > arma::norm(arma::vec(part.input.values), 1)) {
    for (Tile& tile : part.tiles) {
      tile.base = static_cast<float>(part.shift);
    }
  }
}

void distribute(const arma::sp_mat& input, BoundsSurvey& survey, bool centred,
                FactoredLayout& layout) {
  const arma::uvec place = make_parts(layout, centred);
  const arma::uvec& of_node = layout.components.of_node;
  layout.between.zeros(arma::size(input));
  for (arma::uword j = 0; j < input.n_cols; ++j) {
    SparsePart& part = layout.parts[of_node[j]];
    for (arma::uword k = input.col_ptrs[j]; k < input.col_ptrs[j + 1]; ++k) {
      if (const arma::uword i = input.row_indices[k]; of_node[i] != of_node[j]) {
        layout.between.at(i, j) = input.values[k];
      } else if (i >= j) {
        part.input.rows.push_back(static_cast<std::uint32_t>(place[i]));
        part.input.values.push_back(input.values[k] / layout.unit);
      }
    }
    part.input.starts.push_back(part.input.rows.size());
    for (const auto& [i, interval] : survey.take(j)) {
      if (of_node[i] == of_node[j]) {
        add_special(part, place[i], place[j], interval);
      }
    }
  }
  for (SparsePart& part : layout.parts) {
    std::ranges::for_each(part.tiles, close_special);
    choose_base(part);
  }
}

}  // namespace

std::optional<FactoredLayout> lay_out(const Problem& problem, const arma::sp_mat& input,
                                      double shift) {
  const arma::uword n = input.n_rows;
  BoundsSurvey survey(problem, n);
  if (!survey.run()) {
    return std::nullopt;
  }
  std::optional<FactoredLayout> found(std::in_place);
  FactoredLayout& layout = *found;
  const double largest = std::max(input.max(), -input.min());
  layout.unit = largest > 0.0 ? std::exp2(std::ceil(std::log2(largest))) : 1.0;
  layout.shift = shift;
  for (const Interval& interval : survey.intervals()) {
    layout.intervals.push_back({interval.lower / layout.unit, interval.upper / layout.unit});
  }
  const bool has_rows = !problem.of_kind(problem.all(), SetKind::row_sums).empty();
  layout.components = has_rows ? ComponentMap{arma::uvec(n), arma::uvec{n}}
                               : connected_components(survey.edges(input, shift));
  distribute(input, survey, has_rows, layout);
  return found;
}

}  // namespace gramsmith::detail
