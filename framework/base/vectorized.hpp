#pragma once

// Marks a function, not a template, to be compiled for several instruction sets, of which the
// loader picks the best that the processor has. What it calls must be inlined to gain from that.
#if !defined(__x86_64__) || !defined(__gnu_linux__)
#define GRAMSMITH_VECTORIZED
#elif defined(__clang__)
#define GRAMSMITH_VECTORIZED \
  __attribute__((target_clones("arch=x86-64-v4", "arch=x86-64-v3", "default")))
#else
#define GRAMSMITH_VECTORIZED \
  __attribute__((target_clones("arch=x86-64-v4", "arch=x86-64-v3", "default"), flatten))
#endif
