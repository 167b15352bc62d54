// Links only the simulation, and prints the world's hash.
#include "haul.h"

#include <inttypes.h>
#include <stdio.h>

int main(void) {
    thl_error error;
    thl_world *world = run_haul_scenario(&error);
    if (!world) {
        fprintf(stderr, "%s\n", error.message);
        return 1;
    }
    printf("%016" PRIx64 "\n", thl_world_hash(world));
    thl_world_destroy(world);
}
