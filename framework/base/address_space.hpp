#pragma once

#include <cstddef>

// The limits of `ulimit -v` and `ulimit -d`, which count what is mapped even if it is never used.
namespace gramsmith::detail {

/// OpenBLAS's BUFFER_SIZE on x86-64, and a margin.
constexpr std::size_t blas_buffer_bytes = std::size_t{130} << 20U;

/// The bytes that this process may still map. Infinite without a limit.
double address_space_left();

/// How many threads the limit has room for, at least one. It needs no library to be initialised.
std::size_t threads_in_address_space();

/// OpenBLAS maps a buffer for each thread that calls it, and tries for ever if that fails. Under a
/// limit, this maps them before our arrays take the room, or throws an InputError.
void reserve_blas_buffers(std::size_t threads);

}  // namespace gramsmith::detail
