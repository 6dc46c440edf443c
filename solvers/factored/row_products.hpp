#pragma once

#include <gramsmith/solvers/factored/workers.hpp>

// Vectors are rows here, so that a point's entries lie together. The work is shared out by points.
namespace gramsmith::detail {

template <class T>
struct RowProducts {
  using In = Patch<const T>;
  using Out = Patch<T>;

  /// C ← A Bᵀ
  static void inner(Workers& workers, In a, In b, Out c);

  /// The same where C is known to be symmetric, and its lower triangle is enough.
  static void symmetric_inner(Workers& workers, In a, In b, Out c);

  /// B ← scale·Cᵀ A + keep·B
  static void combine(Workers& workers, T scale, In c, In a, T keep, Out b);

  /// A ← L⁻¹ A
  static void divide(Workers& workers, In l, Out a);

  /// The same for a square A, of which only the upper triangle is wanted.
  static void divide_upper(Workers& workers, In l, Out a);
};

extern template struct RowProducts<float>;
extern template struct RowProducts<double>;

}  // namespace gramsmith::detail
