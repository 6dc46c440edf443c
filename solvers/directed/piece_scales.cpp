#include <cmath>
#include <vector>

#include <gramsmith/solvers/directed/pieces.hpp>

namespace gramsmith::detail {

PieceScales scales_of(const SplitModel& pieces) {
  const arma::mat unit =
      arma::normalise(
          (arma::eye(pieces.size()) + (1.0 / std::sqrt(pieces.size().n_cols))).as_col().eval())
          .eval();
  const arma::mat direction = arma::reshape(unit, pieces.size());
  std::vector<double> lengths;
  for (const Piece& piece : pieces.all) {
    // A spectral piece is probed on its values, which is far cheaper.
    const bool spectral = piece.on_spectrum.prox != nullptr;
    const arma::mat image = spectral ? arma::mat(arma::normalise(arma::ones(pieces.size().n_cols)))
                                     : piece.image_of(direction);
    const auto reached = [&](double distance, double step) {
      arma::mat point = distance * image;
      (spectral ? piece.on_spectrum : piece.function).prox(point, step);
      return arma::norm(point, "fro") / piece.gain;
    };
    const auto add_if_limit = [&](double near, double far) {
      if (near > 1e-50 && far < 2 * near && near < 2 * far) {
        lengths.push_back(near);
      }
    };
    // Its nearest point, its own minimiser, and the edge of its sets.
    add_if_limit(reached(0.0, domain_step), reached(0.0, domain_step * 1e-20));
    add_if_limit(reached(0.0, 1e24), reached(0.0, 1e26));
    if (!piece.group.sets.empty()) {
      add_if_limit(reached(1e9, domain_step), reached(1e10, domain_step));
    }
  }
  PieceScales scales;
  if (!lengths.empty()) {
    const arma::vec all(lengths);
    scales = {all.min(), all.max(), std::exp(arma::mean(arma::log(all)))};
  }
  double force = 0.0;
  for (const Piece& piece : pieces.all) {
    const arma::mat image = scales.length * piece.image_of(direction);
    const double work = std::abs(piece.function.value(2 * image) - piece.function.value(image));
    force += std::isfinite(work) ? work / scales.length : 0.0;
  }
  scales.force = force > 0.0 ? force : scales.length;
  return scales;
}

}  // namespace gramsmith::detail
