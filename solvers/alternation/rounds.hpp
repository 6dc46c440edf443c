#pragma once

#include <functional>
#include <vector>

#include <gramsmith/solvers/alternation.hpp>

namespace gramsmith::detail {

/// A block with its type erased. `start` and `finish` may be empty.
struct AnyBlock {
  std::function<void(AlternatingState&, const Turn&)> start;
  std::function<BlockStep(AlternatingState&, const Turn&)> update;
  std::function<void(AlternatingState&, const Turn&)> finish;
};

AlternatingResult alternate(const std::vector<AnyBlock>& blocks, const KernelList& kernels,
                            const AlternatingOptions& options);

}  // namespace gramsmith::detail
