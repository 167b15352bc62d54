// The mutable state of a sea: its queue of weather changes, and the tide. Time is in keyframes.
#ifndef THL_SEA_WEATHER_SCHEDULE_H
#define THL_SEA_WEATHER_SCHEDULE_H

#include "sim/core/serializer.h"

#include <tidehaul/sea.h>

typedef struct thl_keyframe_range {
    int64_t start;
    uint32_t count;
} thl_keyframe_range;

typedef struct thl_weather_change {
    /// The keyframes over which the previous weather blends into this one.
    thl_keyframe_range transition;
    thl_weather weather;
    /// The variance of the surface height. Caches a slow integral; not serialized.
    double variance;
} thl_weather_change;

typedef struct thl_tide_change {
    thl_keyframe_range transition;
    float from, to;
} thl_tide_change;

typedef struct thl_weather_schedule {
    uint64_t revision; ///< Incremented by each command. Not serialized.
    /// The last two changes, since frames are rendered at a time slightly before the last command.
    thl_tide_change tides[2];
    /// The sequence number of changes[0], which is the number of changes dropped so far.
    uint32_t first_serial;
    uint32_t count;
    /// Sorted and non-overlapping. The first applies to all earlier time, whatever its
    /// `transition`.
    thl_weather_change changes[THL_MAX_WEATHER_CHANGES];
} thl_weather_schedule;

/// The two weathers of a keyframe, as indices into `changes`. They are equal between transitions.
typedef struct thl_weather_mix {
    uint32_t from, to;
    float blend; ///< The fraction of the energy that comes from `to`.
} thl_weather_mix;

/// The keyframes whose waves a newer schedule invalidates: all before `before`, and all after
/// `after`.
typedef struct thl_stale_keyframes {
    int64_t before, after;
} thl_stale_keyframes;

static constexpr thl_stale_keyframes THL_NO_STALE_KEYFRAMES = {INT64_MIN, INT64_MAX};

static inline bool thl_has_stale_keyframe(thl_stale_keyframes stale, int64_t first, int64_t last) {
    return first < stale.before || last > stale.after;
}

thl_weather_change thl_create_weather_change(const thl_weather *weather, float depth,
                                             thl_keyframe_range transition);

thl_weather_mix thl_weather_schedule_get_mix(const thl_weather_schedule *schedule,
                                             int64_t keyframe);

float thl_weather_schedule_get_foam_threshold(const thl_weather_schedule *schedule,
                                              int64_t keyframe);

float thl_weather_schedule_get_tide(const thl_weather_schedule *schedule, int64_t keyframe);

void thl_weather_schedule_copy(thl_weather_schedule *target, const thl_weather_schedule *source);

/// Returns the keyframes that differ between two schedules of the same sea.
thl_stale_keyframes thl_weather_schedule_compare(const thl_weather_schedule *older,
                                                 const thl_weather_schedule *newer);

void thl_serialize_weather_schedule(thl_sea *sea, thl_serializer *serializer);

#endif
