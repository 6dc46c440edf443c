#pragma once

#include <functional>
#include <memory>
#include <vector>

#include <gramsmith/solvers/alternation.hpp>

namespace gramsmith::detail {

/// A block with its type erased. All but `update` may be empty.
struct AnyBlock {
  std::function<void(AlternatingState&, const Turn&)> start;
  std::function<BlockStep(AlternatingState&, const Turn&)> update;
  std::function<void(AlternatingState&, const Turn&)> finish;
  std::function<double(const AlternatingState&)> value;
};

/// It owns a copy of the block.
template <AlternatingBlock Block>
AnyBlock erase_block(const Block& given) {
  const auto block = std::make_shared<Block>(given);
  AnyBlock erased;
  erased.update = [block](auto& state, const Turn& turn) { return block->update(state, turn); };
  if constexpr (requires(AlternatingState& state, Turn turn) { block->start(state, turn); }) {
    erased.start = [block](auto& state, const Turn& turn) { block->start(state, turn); };
  }
  if constexpr (requires(AlternatingState& state, Turn turn) { block->finish(state, turn); }) {
    erased.finish = [block](auto& state, const Turn& turn) { block->finish(state, turn); };
  }
  if constexpr (requires(const AlternatingState& state) { block->value(state); }) {
    erased.value = [block](const AlternatingState& state) { return block->value(state); };
  }
  return erased;
}

/// Gives each block its turn, until J settles. The blocks learn from the kernels or the inputs.
AlternatingResult alternate(const std::vector<AnyBlock>& blocks, const KernelList& kernels,
                            const Views& inputs, const AlternatingOptions& options);

}  // namespace gramsmith::detail
