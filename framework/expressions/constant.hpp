#pragma once

#include <concepts>
#include <memory>
#include <type_traits>
#include <utility>

#include <armadillo>

namespace gramsmith::detail::expr {

struct Shape {
  arma::uword rows;
  arma::uword columns;

  bool operator==(const Shape&) const = default;
};

/// Refuses `what` if it is not of the wanted shape.
void require_shape(Shape given, Shape wanted, const char* what);

/// A number that stands for every entry, or a multiple of a matrix. Copies share the matrix.
class Constant {
 public:
  explicit Constant(double number = 0.0);
  explicit Constant(arma::mat matrix);
  explicit Constant(arma::sp_mat matrix);
  // These refer to a matrix that outlives them.
  explicit Constant(const arma::mat* matrix);
  explicit Constant(const arma::sp_mat* matrix);

  // Out of line, since expressions copy it often and users' programs are to compile quickly.
  Constant(const Constant& other);
  Constant& operator=(const Constant& other);
  ~Constant();

  [[nodiscard]] Constant times(double factor) const;
  [[nodiscard]] Constant over(double divisor) const;
  [[nodiscard]] Constant plus(const Constant& other, Shape shape) const;

  /// A number has every shape.
  void require(Shape shape, const char* what) const;

  /// The first entry.
  [[nodiscard]] double front() const;
  /// A copy of the entries.
  [[nodiscard]] arma::mat entries(Shape shape) const;

  // The same value in a form that `dense` or `sparse` can return. They copy only if they must.
  [[nodiscard]] Constant made_dense(Shape shape) const;
  [[nodiscard]] Constant made_sparse() const;
  [[nodiscard]] const arma::mat& dense() const { return *dense_; }
  [[nodiscard]] const arma::sp_mat& sparse() const { return *sparse_; }

 private:
  double factor_ = 1.0;
  std::shared_ptr<const arma::mat> dense_;
  std::shared_ptr<const arma::sp_mat> sparse_;
};

template <class T>
concept DenseOperand = arma::is_arma_type<std::remove_cvref_t<T>>::value;

template <class T>
concept SparseOperand = arma::is_arma_sparse_type<std::remove_cvref_t<T>>::value;

template <class T>
concept MatrixOperand = DenseOperand<T> || SparseOperand<T>;

template <class T>
concept NumberOperand = std::is_arithmetic_v<std::remove_cvref_t<T>>;

/// Refers to a named matrix. A temporary is kept, and an Armadillo expression is evaluated, since
/// it refers to temporaries itself.
template <class T>
Constant capture(T&& value) {
  using Plain = std::remove_cvref_t<T>;
  if constexpr (NumberOperand<T>) {
    return Constant(static_cast<double>(value));
  } else if constexpr (std::is_lvalue_reference_v<T> && (std::derived_from<Plain, arma::mat> ||
                                                         std::derived_from<Plain, arma::sp_mat>)) {
    return Constant(&value);
  } else if constexpr (SparseOperand<T>) {
    return Constant(arma::sp_mat(std::forward<T>(value)));
  } else if constexpr (std::same_as<typename Plain::elem_type, double>) {
    return Constant(arma::mat(std::forward<T>(value)));
  } else {
    return Constant(arma::conv_to<arma::mat>::from(value));
  }
}

/// What the type of a constant says about it. `ones` is `arma::ones(n)`, and `identity` a multiple
/// of `arma::eye(n, n)`.
enum class Offset : unsigned char { none, number, ones, identity, dense, sparse };

template <class T>
inline constexpr bool is_identity = std::same_as<T, arma::Gen<arma::mat, arma::gen_eye>>;

template <class T, class Operation>
inline constexpr bool is_identity<arma::eOp<T, Operation>> =
    is_identity<T> &&
    (std::same_as<Operation, arma::eop_scalar_times> ||
     std::same_as<Operation, arma::eop_scalar_div_post> || std::same_as<Operation, arma::eop_neg>);

template <class T>
constexpr Offset offset_of() {
  using Plain = std::remove_cvref_t<T>;
  if (NumberOperand<T>) {
    return Offset::number;
  }
  if (std::same_as<Plain, arma::Gen<arma::vec, arma::gen_ones>>) {
    return Offset::ones;
  }
  if (is_identity<Plain>) {
    return Offset::identity;
  }
  return SparseOperand<T> ? Offset::sparse : Offset::dense;
}

}  // namespace gramsmith::detail::expr
