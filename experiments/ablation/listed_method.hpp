#pragma once

#include <gramsmith/experiments/ablation/ablation.hpp>

namespace gramsmith::detail {

/// The ablation of a method that is chosen at run time. `terms` name the last of its listed parts,
/// and the whole method is also tried at each of `radii`.
Ablation ablation_of(const MethodConfig& whole, const Texts& terms, bool leave_one_out,
                     const Texts& radii);

}  // namespace gramsmith::detail
