#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include <armadillo>

#include <gramsmith/framework/laws/laws.hpp>

// Looks for points at which a law fails, and makes them simple enough to read.
namespace gramsmith::detail {

/// A spectrum is a column in ascending order.
enum class Shape : unsigned char { spectrum, symmetric, any };

/// The points that a part acts on.
struct Points {
  Shape shape;
  arma::SizeMat size;
};

inline Points graphs_of(arma::uword n, bool directed) {
  return {directed ? Shape::any : Shape::symmetric, arma::size(n, n)};
}
inline Points spectra_of(arma::uword n) { return {Shape::spectrum, arma::size(n, 1)}; }
inline Points row_sums_of(arma::uword n) { return {Shape::any, arma::size(n, 1)}; }

/// For a map that obeys its laws. They are symmetric if all its images are.
Points images_of(const AnyMap& map, arma::uword n, bool directed);

/// Sorts a spectrum, and mirrors the lower triangle of a symmetric matrix.
arma::mat in_shape(Shape shape, const arma::mat& point);

/// One with normal entries.
arma::mat random_point(const Points& points, std::uint64_t seed);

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

enum class Operation : unsigned char { projection, prox, linear_map };

/// What the laws are about.
struct Subject : Points {
  Operation operation;
  std::function<arma::mat(const arma::mat& point, double step)> map;
};

/// Tries first that the map gives finite values of the right size and, if it does, each law.
LawReport try_laws(const std::string& name, const Subject& subject, const std::vector<Law>& laws,
                   const LawOptions& options);

/// The law that projections onto convex sets and proxes of convex functions share. Rounding is
/// relative to the points, and to data of size `offset` that they are shifted by.
Law non_expansiveness(const Subject& subject, double tolerance, double offset);

/// The law that spectral sets and terms share.
Law equivariance(const Subject& subject, bool convex, double tolerance);

/// The law of spectral parts that declare `singular_values`.
Law sign_equivariance(const Subject& subject, double tolerance);

/// Adds the failures of `other`, and the laws that `report` does not list yet.
void merge(LawReport& report, const LawReport& other);

/// A line for each point of a sample, and for what the subject makes of it.
std::string display_sample(const Subject& subject, const Sample& sample, bool with_y,
                           bool with_images);

/// "[1, 2]", or the nonzero entries of a large matrix.
std::string display_point(const arma::mat& point);

inline double size_of(const arma::mat& point) { return arma::norm(point, "fro"); }

}  // namespace gramsmith::detail
