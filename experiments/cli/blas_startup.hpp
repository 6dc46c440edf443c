#pragma once

namespace gramsmith::detail {

/// OpenBLAS maps a buffer for each core as it loads, and hangs if the address space is too small.
/// Only the environment can tell it otherwise, so in that case this restarts the program with fewer
/// threads. It is for `.preinit_array`, which runs before any library is initialised.
void fit_blas_to_address_space(int argc, char** argv, char** environment);

}  // namespace gramsmith::detail
