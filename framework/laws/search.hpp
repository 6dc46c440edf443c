#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include <armadillo>

#include <gramsmith/framework/laws/laws.hpp>

// Looks for points at which a law fails, and makes them simple enough to read.
namespace gramsmith::detail {

enum class Shape : unsigned char { spectrum, symmetric, square };

/// Where a law is tried. Only objectives have a use for the step.
struct Sample {
  arma::mat x;
  arma::mat y;
  double step = 1.0;
};

/// Nothing if the law holds at the sample, and else how it fails.
using Breach = std::optional<std::string>;

struct Law {
  std::string name;
  bool uses_y;
  std::function<Breach(const Sample&)> breach;
};

/// A projection P, or a prox.
struct Subject {
  Shape shape;
  arma::uword n;
  bool is_prox;
  std::function<arma::mat(const arma::mat& point, double step)> map;
};

/// Tries first that the map gives finite values of the right size and, if it does, each law.
LawReport try_laws(const std::string& name, const Subject& subject, const std::vector<Law>& laws,
                   const LawOptions& options);

/// The law that projections onto convex sets and proxes of convex functions share.
Law non_expansiveness(const Subject& subject, double tolerance);

/// A line for each point of a sample, and for what the subject makes of it.
std::string display_sample(const Subject& subject, const Sample& sample, bool with_y,
                           bool with_images);

inline double size_of(const arma::mat& point) { return arma::norm(point, "fro"); }

}  // namespace gramsmith::detail
