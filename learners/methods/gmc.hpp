#pragma once

#include <gramsmith/learners/methods/can.hpp>
#include <gramsmith/learners/methods/clr.hpp>

// Wang, Yang and Liu, "GMC: Graph-Based Multi-View Clustering", IEEE Transactions on Knowledge and
// Data Engineering, 2020.
namespace gramsmith {

/// min Σ_v ⟨D_v, Z_v⟩ + β‖Z_v‖² + ‖Z − Z_v‖,  where all rows lie in the simplex and Z has exactly k
/// components.  The inputs D_v hold squared distances.
using GMC = Alternating<NearestWalk, SelfWeighted, EachView<AdaptiveNeighbors>, Components>;

}  // namespace gramsmith
