#include <algorithm>
#include <cmath>
#include <optional>
#include <utility>

#include <boost/random/uniform_real_distribution.hpp>

#include <gramsmith/solvers/factored/near_diagonal.hpp>
#include <gramsmith/solvers/factored/row_products.hpp>
#include <gramsmith/solvers/factored/subspace.hpp>

namespace gramsmith::detail {
namespace {

constexpr WhichValues ahead = &TileEntries::extrapolated;

/// X times this many random vectors shows how far X moves. The difference of two factors' norms
/// would be lost in rounding.
constexpr arma::uword probe_count = 16;

/// Above this penalty X moves so little that one power step keeps the basis up with it.
constexpr double least_following_penalty = 0.75;

/// From this size LAPACK's eigensolver gains from threads.
constexpr arma::uword least_threaded_size = 600;

/// The interval that a Chebyshev polynomial keeps small: the eigenvalues outside the basis.
struct Damped {
  double centre;
  double radius;

  explicit Damped(const Ritz& ritz) {
    const double scale = std::max({ritz.range.upper, -ritz.range.lower, 1e-6});
    radius = std::max((ritz.cut - ritz.range.lower) / 2, 1e-3 * scale);
    centre = ritz.cut - radius;
  }

  /// The highest degree under which the vectors stay independent in single precision.
  [[nodiscard]] int degree(double top) const {
    constexpr double gain = 300.0;
    const double growth = std::acosh(std::max((top - centre) / radius, 1.01));
    return std::max(static_cast<int>(std::acosh(gain) / growth), 1);
  }
};

template <class T>
class SubspaceIn final : public Subspace {
 public:
  SubspaceIn(SparsePart& part, Workers& workers)
      : part_(part),
        workers_(workers),
        vectors_(0, part.size()),
        factor_(0, part.size()),
        probes_(probe_count, part.size()),
        image_(probe_count, part.size()),
        spares_(workers.size()),
        squares_(2, part.tiles.size()) {
    boost::random::mt19937 engine;
    probes_.imbue([&] { return (engine() & 1U) != 0 ? 1 : -1; });
  }

  [[nodiscard]] arma::mat vectors() const override {
    return arma::conv_to<arma::mat>::from(vectors_);
  }

  void adopt(const arma::mat& vectors) override {
    vectors_ = arma::conv_to<Matrix>::from(vectors);
    update_factor();
  }

  void resize(arma::uword width, boost::random::mt19937& engine) override {
    if (width < vectors_.n_rows) {
      vectors_.shed_rows(width, vectors_.n_rows - 1);
    } else if (width > vectors_.n_rows) {
      vectors_ = arma::join_cols(vectors_, new_vectors(width - vectors_.n_rows, engine));
      grown_ = true;
    }
    ritz.weights.resize(width);
  }

  bool refine(double penalty) override {
    const Damped damped(ritz);
    if (!std::exchange(grown_, false) && penalty > least_following_penalty) {
      return follow(penalty, damped);
    }
    if (penalty == 0.0) {
      trial_ = vectors_;
      filter(damped, trial_);
    } else {
      // The basis consists of eigenvectors of X, so ρX only shifts each.
      shifts_ = arma::conv_to<Vector>::from(penalty * ritz.weights - damped.centre);
      trial_.set_size(arma::size(vectors_));
      part_.apply<T>(workers_, ahead, whole(vectors_), whole(trial_), {.shifts = shifts_.memptr()});
    }
    if (!factor_gram()) {
      return false;
    }
    rayleigh_ritz(penalty);
    return true;
  }

  void decompose(double penalty) override {
    small_.zeros(part_.size(), part_.size());
    if (penalty > 0.0) {
      const SerialBlas serial;
      Blas<T>::square(static_cast<T>(penalty), whole(factor_), Form::transposed, 0, whole(small_));
    }
    part_.add_to(ahead, whole(small_));
    if (part_.centred) {
      sink_constant_vector();
    }
    decompose_small();
    ritz.values.resize(part_.dimension());
    vectors_ = small_.head_cols(part_.dimension()).t();
  }

  double update_factor() override {
    part_.make_factor(workers_, vectors_, ritz.weights.head(ritz.rank), factor_);
    overlap_.zeros(factor_.n_rows, probe_count);
    Products::inner(workers_, whole(factor_), whole(probes_), whole(overlap_));
    last_image_.swap(image_);
    image_.zeros(arma::size(probes_));
    Products::combine(workers_, 1, whole(overlap_), whole(factor_), 0, whole(image_));
    return arma::accu(arma::square(image_ - last_image_)) / static_cast<double>(probe_count);
  }

  [[nodiscard]] double dot_input() const override {
    return part_.dot_input<T>(workers_, whole(factor_));
  }

  Shortfall step_multipliers(const DualStep& step) override {
    workers_.run(part_.tiles.size(), [&](std::size_t number, std::size_t member) {
      Tile& tile = part_.tiles[number];
      const Patch<T> entries = workers_.scratch<T>(member, tile.height, tile.width);
      tile.evaluate<T>(whole(factor_), entries);
      const Shortfall found = detail::step_multipliers(tile, entries, step, spares_[member]);
      squares_.col(number) = arma::vec2{found.enforced, found.ignored};
    });
    return {arma::accu(squares_.row(0)), arma::accu(squares_.row(1))};
  }

  void step_listed(const DualStep& step) override {
    workers_.run(part_.tiles.size(), [&](std::size_t number, std::size_t /*member*/) {
      detail::step_listed(part_.tiles[number], whole(std::as_const(factor_)), step);
    });
  }

 private:
  using Matrix = arma::Mat<T>;
  using Vector = arma::Col<T>;
  using Products = RowProducts<T>;

  /// Multiplies the rows by a Chebyshev polynomial of S.
  void filter(const Damped& damped, Matrix& rows) {
    products_.set_size(arma::size(rows));
    shifts_.set_size(rows.n_rows);
    for (int step = 0; step < damped.degree(ritz.range.upper); ++step) {
      const double scale = (step == 0 ? 1 : 2) / damped.radius;
      shifts_.fill(static_cast<T>(-scale * damped.centre));
      part_.apply<T>(workers_, ahead, whole(rows), whole(products_),
                     {static_cast<T>(scale), shifts_.memptr(), step == 0 ? T{0} : T{-1}});
      rows.swap(products_);
    }
  }

  /// Orthogonal to the basis, and leaning towards the eigenvectors just below it.
  Matrix new_vectors(arma::uword count, boost::random::mt19937& engine) {
    boost::random::uniform_real_distribution<T> uniform(-1, 1);
    Matrix rows(count, part_.size(), arma::fill::none);
    rows.imbue([&] { return uniform(engine); });
    if (part_.centred) {
      rows.each_col() -= arma::mean(rows, 1);
    }
    overlap_.set_size(vectors_.n_rows, count);
    for (int round = 0; round < 3 && !vectors_.is_empty(); ++round) {
      if (round == 1) {
        filter(Damped(ritz), rows);
      }
      Products::inner(workers_, whole(vectors_), whole(rows), whole(overlap_));
      Products::combine(workers_, -1, whole(overlap_), whole(vectors_), 1, whole(rows));
    }
    return rows;
  }

  /// Sets `gram_` to the Cholesky factor of the trial vectors' inner products, after mixing the
  /// vectors if that is ill-conditioned.
  bool factor_gram() {
    const SerialBlas serial;
    gram_.zeros(trial_.n_rows, trial_.n_rows);
    for (int attempt = 0; attempt < 5; ++attempt) {
      Products::symmetric_inner(workers_, whole(trial_), whole(trial_), whole(gram_));
      small_ = gram_;
      if (Blas<T>::cholesky(whole(gram_)) &&
          arma::all(arma::square(gram_.diag()) > T{0.01} * small_.diag())) {
        return true;
      }
      small_.diag() *= 1 + (1'000 * arma::Datum<T>::eps);
      if (!Blas<T>::cholesky(whole(small_))) {
        return false;
      }
      Products::divide(workers_, whole(small_), whole(trial_));
    }
    return false;
  }

  void rayleigh_ritz(double penalty) {
    products_.set_size(arma::size(trial_));
    part_.apply<T>(workers_, ahead, whole(trial_), whole(products_));
    Products::symmetric_inner(workers_, whole(trial_), whole(products_), whole(small_));
    if (penalty > 0.0) {
      const SerialBlas serial;
      overlap_.set_size(trial_.n_rows, factor_.n_rows);
      Products::inner(workers_, whole(trial_), whole(factor_), whole(overlap_));
      Blas<T>::square(static_cast<T>(penalty), whole(overlap_), Form::plain, 1, whole(small_));
    }
    solve_small(penalty);
    Products::combine(workers_, 1, whole(small_), whole(trial_), 0, whole(vectors_));
  }

  /// The same two steps in the other order, so that one product with S serves both. The new vectors
  /// are orthonormal only up to the square of their move, which the next step allows for.
  bool follow(double penalty, const Damped& damped) {
    const SerialBlas serial;
    const arma::uword width = vectors_.n_rows;
    const arma::uword rank = std::min(ritz.rank, width);
    shifts_.set_size(width);
    shifts_.fill(static_cast<T>(-damped.centre));
    products_.set_size(arma::size(vectors_));
    part_.apply<T>(workers_, ahead, whole(vectors_), whole(products_),
                   {.shifts = shifts_.memptr()});
    gram_.set_size(width, width);
    small_.set_size(width, width);
    Products::symmetric_inner(workers_, whole(vectors_), whole(vectors_), whole(gram_));
    Products::symmetric_inner(workers_, whole(vectors_), whole(products_), whole(small_));

    add_pull(arma::conv_to<Vector>::from(penalty * ritz.weights.head(rank)));
    if (!Blas<T>::cholesky(whole(gram_))) {
      return false;
    }
    solve_small(penalty);

    small_.each_row() /= arma::conv_to<arma::Row<T>>::from(
        arma::clamp(ritz.values, damped.radius / 2, arma::datum::inf));
    ritz.values += damped.centre;
    Products::combine(workers_, 1, whole(pull_), whole(vectors_).some_rows(0, rank), 1,
                      whole(products_));
    Products::combine(workers_, 1, whole(small_), whole(products_), 0, whole(vectors_));
    return true;
  }

  /// ρX maps the basis to `pull_`ᵀ times its first vectors. This adds that to `small_`, up to the
  /// square of the basis's departure from orthonormal.
  void add_pull(const Vector& weights) {
    gram_ = arma::symmatl(gram_);
    pull_ = gram_.head_rows(weights.n_elem);
    pull_.each_col() %= weights;
    small_.head_rows(weights.n_elem) += pull_;
    for (arma::uword k = 0; k < weights.n_elem; ++k) {
      small_.col(k) += weights[k] * gram_.col(k);
      small_.at(k, k) -= weights[k];
    }
  }

  /// Solves the eigenproblem of `small_` for the inner product whose Cholesky factor is `gram_`.
  void solve_small(double penalty) {
    small_ = arma::symmatl(small_);
    Products::divide(workers_, whole(gram_), whole(small_));
    arma::inplace_trans(small_);
    Products::divide_upper(workers_, whole(gram_), whole(small_));
    small_ = arma::symmatu(small_);
    // The vectors near the threshold are the ones that mix.
    const arma::uword width = small_.n_rows;
    const arma::uword tail = width - std::min(ritz.rank, width) + 16;
    if (penalty == 0.0 || 2 * tail > width ||
        !near_diagonal_.decompose(workers_, small_, tail, ritz.values)) {
      decompose_small();
    }
    workers_.share_out(
        small_.n_cols, [&](std::size_t first, std::size_t count, std::size_t /*share*/) {
          Blas<T>::divide(whole(gram_), Form::transposed, whole(small_).some_columns(first, count));
        });
  }

  /// Leaves the eigenvectors in `small_`, the largest first.
  void decompose_small() {
    std::optional<SerialBlas> serial;
    if (small_.n_rows < least_threaded_size) {
      serial.emplace();
    }
    small_ *= -1;
    shifts_.set_size(small_.n_rows);
    blas_.decompose(whole(small_), shifts_.memptr());
    ritz.values = -arma::conv_to<arma::vec>::from(shifts_);
  }

  /// Makes the constant vector the last eigenvector of `small_`, and leaves the rest of it alone.
  void sink_constant_vector() {
    small_ = arma::symmatl(small_);
    const T depth = 1 + (2 * arma::norm(small_, "fro"));
    const Vector means = arma::mean(small_, 1);
    small_.each_col() -= means;
    small_.each_row() -= means.t();
    small_ += arma::mean(means) - (depth / static_cast<T>(part_.size()));
  }

  SparsePart& part_;
  Workers& workers_;
  // These have a column for each point.
  Matrix vectors_;
  Matrix factor_;
  Matrix trial_;
  Matrix products_;
  Matrix probes_;
  Matrix image_;
  Matrix last_image_;

  /// Whether the basis has vectors that no step has seen.
  bool grown_ = false;
  Matrix gram_;
  Matrix pull_;
  Matrix small_;
  Matrix overlap_;
  Vector shifts_;
  Blas<T> blas_;
  NearDiagonal<T> near_diagonal_;
  std::vector<TileEntries> spares_;
  arma::mat squares_;
};

}  // namespace

std::unique_ptr<Subspace> make_subspace(SparsePart& part, Workers& workers, bool single_precision) {
  if (single_precision) {
    return std::make_unique<SubspaceIn<float>>(part, workers);
  }
  return std::make_unique<SubspaceIn<double>>(part, workers);
}

}  // namespace gramsmith::detail
