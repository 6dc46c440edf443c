#pragma once

#include <memory>

#include <gramsmith/solvers/driver/iteration.hpp>
#include <gramsmith/solvers/driver/task.hpp>

// Minimises −w log det G + g(G), where g is all the terms and sets on the entries, as in the
// graphical lasso. It climbs the dual, w log det Y − g*(Y) + a constant, by proximal gradient
// steps:
//
//     X = w Y⁻¹,   G ← prox of g/t at X + Y/t,   Y ← Y + t (X − G).
//
// A step takes a Cholesky factorisation in place of an eigendecomposition, and every Y gives a
// lower bound. The step t is Barzilai and Borwein's, halved until the dual rises.
namespace gramsmith::detail {

/// Returns nothing unless the spectral term is a multiple of −log det, and a first Y is found.
/// `task` must outlive it.
std::unique_ptr<Iteration> make_dual_gradient(const Task& task, const ResultData* warm);

}  // namespace gramsmith::detail
