#pragma once

#include <gramsmith/learners/methods/clr.hpp>

// Nie, Li and Li, "Self-weighted Multiview Clustering with Multiple Graphs", IJCAI 2017.
namespace gramsmith {

/// min Σ_v ‖Z − A_v‖  subject to  Z ≥ 0,  Z1 = 1,  exactly k components,  on the views' edges.
using SwMC = Alternating<NearestWalk, SelfWeighted, Components>;

}  // namespace gramsmith
