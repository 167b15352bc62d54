#include <tidehaul/core.h>

const char *thl_version(void) {
    return THL_BUILT_VERSION;
}
