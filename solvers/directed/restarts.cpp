#include <algorithm>
#include <cmath>
#include <utility>

#include <gramsmith/solvers/directed/restarts.hpp>

namespace gramsmith::detail {
namespace {

/// A restart comes when the error has fallen to the first share, or to the second and rises again,
/// or when the steps since the last are the third share of all.
constexpr double sufficient_fall = 0.2;
constexpr double necessary_fall = 0.6;
constexpr double longest_run = 0.2;
constexpr std::size_t shortest_run = 3;

/// How far a penalty goes towards its target, as a power, and the most that it changes at once.
constexpr double common_pull = 0.7;
constexpr double own_pull = 0.4;
constexpr double largest_change = 30.0;
/// How far a piece's penalty may be from what its map suggests, and the common one from the first.
constexpr double largest_share = 100.0;
constexpr double penalty_range = 1e40;
/// A larger penalty makes the multipliers travel further, which would raise it without end. So
/// neither residual is let fall this far behind the other.
constexpr double lagging_residual = 10.0;
constexpr double resting_move = 0.02;

double change_towards(double ratio, double pull) {
  return std::isnan(ratio) ? 1.0
                           : std::clamp(std::pow(ratio, pull), 1 / largest_change, largest_change);
}

}  // namespace

void Restarts::set_penalty(double penalty) {
  penalty_ = penalty;
  for (PieceCopy& copy : copies_) {
    copy.penalty = penalty * copy.share;
  }
}

void Restarts::start(double penalty) {
  first_penalty_ = first_penalty_ > 0.0 ? first_penalty_ : penalty;
  set_penalty(std::clamp(penalty, first_penalty_ / penalty_range, first_penalty_ * penalty_range));
  for (PieceCopy& copy : copies_) {
    copy.first_image = copy.image;
    copy.first_multiplier = copy.multiplier;
  }
  since_restart_ = 0;
}

void Restarts::advance_plainly(double penalty) {
  for (PieceCopy& copy : copies_) {
    copy.multiplier += copy.penalty * (copy.next - copy.copy);
    copy.image.swap(copy.next);
  }
  set_penalty(penalty);
}

void Restarts::advance(double move, double residual) {
  const double error = std::hypot(move, residual);
  const double before = std::exchange(last_error_, error);
  first_error_ = since_restart_ == 0 ? error : first_error_;
  ++steps_;
  const auto run = static_cast<double>(++since_restart_);
  if (since_restart_ >= shortest_run &&
      (error <= sufficient_fall * first_error_ ||
       (error <= necessary_fall * first_error_ && error > before) ||
       run >= longest_run * static_cast<double>(steps_))) {
    advance_plainly(penalty_);
    resting_ = move < resting_move * residual;
    balance_penalties(move, residual);
  } else if (resting_) {
    advance_plainly(penalty_);
  } else {
    const double anchor = 1.0 / (run + 1.0);
    for (PieceCopy& copy : copies_) {
      copy.multiplier =
          (anchor * copy.first_multiplier) +
          ((1 - anchor) * (copy.multiplier + (2 * copy.penalty * (copy.next - copy.copy))));
      copy.image = (anchor * copy.first_image) + ((1 - anchor) * ((2 * copy.next) - copy.image));
    }
  }
}

void Restarts::balance_penalties(double move, double residual) {
  arma::vec primal(copies_.size());
  arma::vec dual(copies_.size());
  for (std::size_t b = 0; b < copies_.size(); ++b) {
    const PieceCopy& copy = copies_[b];
    primal[b] = copy.penalty * arma::accu(arma::square(copy.image - copy.first_image));
    dual[b] = arma::accu(arma::square(copy.multiplier - copy.first_multiplier)) / copy.penalty;
  }
  const double ratio = std::sqrt(arma::accu(dual) / arma::accu(primal));
  for (std::size_t b = 1; b < copies_.size(); ++b) {
    const double usual = std::pow(pieces_.all[b].gain, -2);
    const double change = change_towards(std::sqrt(dual[b] / primal[b]) / ratio, own_pull);
    copies_[b].share =
        std::clamp(copies_[b].share * change, usual / largest_share, usual * largest_share);
  }
  double change = change_towards(ratio, common_pull);
  if (move > lagging_residual * residual) {
    change = std::min(change, 1.0);
  } else if (residual > lagging_residual * move) {
    change = std::max(change, 1.0);
  }
  start(penalty_ * change);
}

}  // namespace gramsmith::detail
