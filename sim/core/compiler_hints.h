// Pragmas that guide the optimiser and change no result.
#ifndef THL_CORE_COMPILER_HINTS_H
#define THL_CORE_COMPILER_HINTS_H

/// Disables unrolling of the next loop. A short loop that is unrolled first is not vectorised.
#define THL_NO_UNROLL _Pragma("GCC unroll 1")

#endif
