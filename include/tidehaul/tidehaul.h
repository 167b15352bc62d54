// Includes every header of tidehaul::sim. Also include gpu.h or reference.h for a back end.
#ifndef TIDEHAUL_TIDEHAUL_H
#define TIDEHAUL_TIDEHAUL_H

#include <tidehaul/cells.h>
#include <tidehaul/core.h>
#include <tidehaul/ground.h>
#include <tidehaul/lift.h>
#include <tidehaul/objects.h>
#include <tidehaul/orders.h>
#include <tidehaul/pose.h>
#include <tidehaul/queries.h>
#include <tidehaul/routes.h>
#include <tidehaul/save.h>
#include <tidehaul/sea.h>
#include <tidehaul/streaming.h>
#include <tidehaul/track.h>
#include <tidehaul/trains.h>
#include <tidehaul/vehicles.h>
#include <tidehaul/world.h>

#endif
