// Adds vehicles to the route request queue, which route_planning.c processes.
#include "sim/traffic/order_execution.h"

void thl_request_route(thl_traffic *traffic, uint32_t slot) {
    traffic->controllers.items[slot].order_state.needs_route = true;
    thl_enqueue_route_request(traffic, slot);
}

void thl_enqueue_route_request(thl_traffic *traffic, uint32_t slot) {
    uint32_t *next = traffic->next_request.items;
    if (next[slot] != THL_NO_SLOT) {
        return;
    }
    if (traffic->request_count++ == 0) {
        traffic->first_request = slot;
    } else {
        next[traffic->last_request] = slot;
    }
    traffic->last_request = next[slot] = slot;
}
