// A haul job: a vehicle shuttles between two sites, each with a row of docks.
#ifndef SCENES_HAUL_JOBS_H
#define SCENES_HAUL_JOBS_H

#include <tidehaul/orders.h>

static constexpr int DOCKS_PER_SITE = 3;

/// The tile corner at the centre of a row of docks. Both coordinates are from 0 to 32,767.
typedef struct dock_site {
    int32_t column, row;
} dock_site;

typedef struct haul_job {
    dock_site ends[2]; ///< The loading site, then the unloading site.
    bool loaded;
} haul_job;

/// Returns the distance in metres between neighbouring docks for `kind`.
double job_get_dock_spacing(uint16_t kind);

/// Returns the position of one dock of `site`; `dock_index` is below DOCKS_PER_SITE.
thl_place job_get_dock(thl_world *world, uint16_t kind, dock_site site, int dock_index);

/// Assigns `job` to `vehicle` and orders it to the job's next site.
[[nodiscard]] thl_status job_start(thl_world *world, thl_vehicle vehicle, haul_job job,
                                   thl_error *error);

/// Gives the event's vehicle its next order.
[[nodiscard]] thl_status job_handle_event(thl_world *world, const thl_event *event,
                                          thl_error *error);

#endif
