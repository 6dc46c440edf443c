#pragma once

#include <utility>

#include <gramsmith/framework/base/interval.hpp>
#include <gramsmith/framework/expressions/constraints.hpp>

// What the rewrites of terms and of sets both do with a linear argument.
namespace gramsmith::detail::expr {

/// The x for which scale·x − offset has this relation to zero.
Interval solutions(Relation relation, double scale, double offset);

/// Refuses zero, since the rewrites divide by it.
double checked_scale(double scale);

arma::mat offset_for_on(const Placement& placement, Offset kind);

/// The general form of a term or a set on an argument.
template <class Part, AffineNode Argument>
On<typename Argument::MapType, Part> on(const Argument& argument, Part part) {
  return {argument.map, std::move(part), offset_for_on(argument, Argument::offset_kind),
          argument.scale};
}

/// The C for which `factor` times a scalar argument is ⟨C, G⟩, apart from its offset.
template <AffineNode Argument>
arma::mat coefficients_of(const Argument& argument, double factor) {
  return argument.map.adjoint(Constant(factor * argument.scale).entries({1, 1}),
                              argument.variable.points);
}

}  // namespace gramsmith::detail::expr
