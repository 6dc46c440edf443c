#pragma once

#include <dlfcn.h>

namespace gramsmith::detail {

/// Null if no loaded library has it. Which BLAS is in use is only known at run time.
template <class Function>
Function* loaded_function(const char* name) {
  return reinterpret_cast<Function*>(dlsym(RTLD_DEFAULT, name));
}

}  // namespace gramsmith::detail
