// xxHash, inlined into each file that uses it so that the library exports none of its symbols.
#ifndef THL_CORE_HASH_H
#define THL_CORE_HASH_H

#define XXH_INLINE_ALL
#include <xxhash.h>

#endif
