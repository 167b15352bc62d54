#include "sim/sea/weather_schedule.h"

#include "sim/core/error.h"
#include "sim/sea/sea.h"
#include "sim/sea/spectrum.h"
#include "sim/sea/weather.h"

#include <math.h>

static constexpr double MAX_CHANGE_SECONDS = 1e6;
static constexpr float MAX_TIDE = 100;

/// If fewer of a weather's long waves fit in the first cascade, part of the wave height is lost.
static constexpr double MIN_WAVES_IN_FIRST_CASCADE = 2;

static int64_t get_range_end(thl_keyframe_range range) {
    return range.start + range.count;
}

static float get_progress(thl_keyframe_range transition, int64_t keyframe) {
    if (keyframe >= get_range_end(transition)) {
        return 1;
    }
    return keyframe > transition.start
               ? (float)(keyframe - transition.start) / (float)transition.count
               : 0;
}

thl_weather_change thl_create_weather_change(const thl_weather *weather, float depth,
                                             thl_keyframe_range transition) {
    const thl_spectrum spectrum = thl_spectrum_from_weather(weather, depth);
    return (thl_weather_change){transition, *weather, thl_spectrum_get_variance(&spectrum)};
}

thl_weather_mix thl_weather_schedule_get_mix(const thl_weather_schedule *schedule,
                                             int64_t keyframe) {
    uint32_t index = schedule->count - 1;
    while (index > 0 && keyframe <= schedule->changes[index].transition.start) {
        index--;
    }
    const thl_keyframe_range transition = schedule->changes[index].transition;
    if (index == 0 || keyframe >= get_range_end(transition)) {
        return (thl_weather_mix){index, index, 0};
    }
    // Amplitude is the square root of energy, so it starts smoothly only if the energy is eased in.
    return (thl_weather_mix){index - 1, index,
                             thl_smoothstep(0, 1, get_progress(transition, keyframe))};
}

float thl_weather_schedule_get_foam_threshold(const thl_weather_schedule *schedule,
                                              int64_t keyframe) {
    const thl_weather_mix mix = thl_weather_schedule_get_mix(schedule, keyframe);
    return thl_mix(thl_get_foam_threshold(&schedule->changes[mix.from].weather),
                   thl_get_foam_threshold(&schedule->changes[mix.to].weather), mix.blend);
}

float thl_weather_schedule_get_tide(const thl_weather_schedule *schedule, int64_t keyframe) {
    const thl_tide_change *tide = &schedule->tides[keyframe > schedule->tides[1].transition.start];
    const float progress = get_progress(tide->transition, keyframe);
    return progress == 1 ? tide->to : thl_mix(tide->from, tide->to, progress);
}

void thl_weather_schedule_copy(thl_weather_schedule *target, const thl_weather_schedule *source) {
    memcpy(target, source,
           offsetof(thl_weather_schedule, changes) + source->count * sizeof *source->changes);
}

thl_stale_keyframes thl_weather_schedule_compare(const thl_weather_schedule *older,
                                                 const thl_weather_schedule *newer) {
    thl_stale_keyframes stale = THL_NO_STALE_KEYFRAMES;
    const uint32_t dropped_count = newer->first_serial - older->first_serial;
    if (dropped_count > 0) {
        stale.before = get_range_end(newer->changes[0].transition);
    }
    if (dropped_count >= older->count) {
        stale.after = INT64_MIN;
    } else if (older->count - dropped_count < newer->count) {
        stale.after = newer->changes[older->count - dropped_count].transition.start;
    }
    return stale;
}

static int64_t get_keyframe_at_or_after(const thl_sea *sea, int64_t tick) {
    const int64_t period = sea->desc.keyframe_ticks;
    return tick / period + (tick % period > 0);
}

/// Validates a command's `tick` and `seconds`, and converts them to keyframes, before any delay.
static thl_status get_transition(const thl_sea *sea, int64_t tick, double seconds,
                                 thl_keyframe_range *transition, thl_error *error) {
    THL_REQUIRE_POINTER(sea, error);
    THL_REQUIRE(tick >= -THL_MAX_TICK && tick <= THL_MAX_TICK, error,
                "tick must be within 2^53 of 0");
    THL_TRY(thl_check_range("seconds", seconds, 0, MAX_CHANGE_SECONDS, error));
    const uint32_t keyframe_count =
        thl_round_wrapping(seconds / thl_get_keyframe_seconds(&sea->desc));
    *transition =
        (thl_keyframe_range){get_keyframe_at_or_after(sea, tick), THL_MAX(keyframe_count, 1)};
    return THL_OK;
}

static thl_status check_weather_for_sea(const thl_sea *sea, const thl_weather *weather,
                                        thl_error *error) {
    THL_TRY(thl_weather_check(weather, sea->desc.depth, error));
    const thl_spectrum spectrum = thl_spectrum_from_weather(weather, sea->desc.depth);
    const double wavelength = thl_spectrum_get_long_wavelength(&spectrum);
    THL_REQUIRE(MIN_WAVES_IN_FIRST_CASCADE * wavelength <= sea->cascades[0].length, error,
                "waves of %.3g m are too long for a cascade of %.3g m: create the sea with this "
                "weather as its strongest",
                wavelength, sea->cascades[0].length);
    return THL_OK;
}

/// Returns the earliest start of change `index`: after the previous change, and late enough for a
/// lift to build both their tables in turn.
static int64_t get_earliest_start(const thl_weather_schedule *schedule, uint32_t index) {
    const thl_keyframe_range previous = schedule->changes[index - 1].transition;
    return index == 1 && schedule->first_serial == 0
               ? INT64_MIN
               : previous.start + THL_MAX(previous.count, THL_WEATHER_LEAD_KEYFRAMES);
}

/// If the queue is full, drops the oldest weather, unless foam with the maximum lifetime could
/// still depend on it.
static thl_status reserve_change(thl_weather_schedule *schedule, int64_t now, thl_error *error) {
    if (schedule->count < THL_MAX_WEATHER_CHANGES) {
        return THL_OK;
    }
    if (get_range_end(schedule->changes[1].transition) + THL_MAX_FOAM_KEYFRAMES +
            THL_WEATHER_LEAD_KEYFRAMES >
        now) {
        return THL_FAIL(error, THL_ERROR_LIMIT,
                        "the queue is full: %d weather changes are pending or recently finished",
                        THL_MAX_WEATHER_CHANGES - 1);
    }
    schedule->count--;
    schedule->first_serial++;
    memmove(schedule->changes, schedule->changes + 1, schedule->count * sizeof *schedule->changes);
    return THL_OK;
}

thl_status thl_sea_change_weather(thl_sea *sea, int64_t tick, const thl_weather *weather,
                                  double seconds, thl_error *error) {
    thl_keyframe_range transition;
    THL_TRY(get_transition(sea, tick, seconds, &transition, error));
    THL_TRY(check_weather_for_sea(sea, weather, error));
    thl_weather_schedule *schedule = &sea->schedule;
    THL_TRY(reserve_change(schedule, transition.start, error));
    const int64_t earliest = get_earliest_start(schedule, schedule->count);
    transition.start = THL_MAX(transition.start + THL_WEATHER_LEAD_KEYFRAMES, earliest);
    schedule->changes[schedule->count++] =
        thl_create_weather_change(weather, sea->desc.depth, transition);
    schedule->revision++;
    return THL_OK;
}

thl_status thl_sea_change_tide(thl_sea *sea, int64_t tick, float tide, double seconds,
                               thl_error *error) {
    thl_keyframe_range transition;
    THL_TRY(get_transition(sea, tick, seconds, &transition, error));
    THL_TRY(thl_check_range("tide", tide, -MAX_TIDE, MAX_TIDE, error));
    thl_weather_schedule *schedule = &sea->schedule;
    const float from = thl_weather_schedule_get_tide(schedule, transition.start);
    if (transition.start > schedule->tides[1].transition.start) {
        schedule->tides[0] = schedule->tides[1];
    }
    schedule->tides[1] = (thl_tide_change){transition, from, tide};
    schedule->revision++;
    return THL_OK;
}

thl_sea_conditions thl_sea_get_conditions(const thl_sea *sea, int64_t tick) {
    const thl_weather_schedule *schedule = &sea->schedule;
    const int64_t keyframe = get_keyframe_at_or_after(sea, tick);
    const thl_weather_mix mix = thl_weather_schedule_get_mix(schedule, keyframe);
    const double variance = schedule->changes[mix.from].variance * (1 - mix.blend) +
                            schedule->changes[mix.to].variance * mix.blend;
    return (thl_sea_conditions){
        .significant_height = 4 * sqrt(variance),
        .wind_speed = thl_mix(schedule->changes[mix.from].weather.wind_speed,
                              schedule->changes[mix.to].weather.wind_speed, mix.blend),
        .tide = thl_weather_schedule_get_tide(schedule, keyframe),
        .settled = mix.from == schedule->count - 1,
    };
}

static void serialize_transition(thl_keyframe_range *transition, thl_serializer *serializer) {
    THL_SERIALIZE(serializer, transition->start);
    THL_SERIALIZE(serializer, transition->count);
    if (!thl_serializer_expect(serializer,
                               transition->start >= -2 * THL_MAX_TICK &&
                                   transition->start <= 2 * THL_MAX_TICK,
                               "time")) {
        transition->start = 0;
    }
}

void thl_serialize_weather_schedule(thl_sea *sea, thl_serializer *serializer) {
    thl_weather_schedule *schedule = &sea->schedule;
    for (int i = 0; i < 2; i++) {
        serialize_transition(&schedule->tides[i].transition, serializer);
        thl_serialize_float(serializer, &schedule->tides[i].from, MAX_TIDE);
        thl_serialize_float(serializer, &schedule->tides[i].to, MAX_TIDE);
    }
    THL_SERIALIZE(serializer, schedule->first_serial);
    (void)thl_serializer_expect(serializer, schedule->first_serial <= INT32_MAX, "weather count");
    schedule->count =
        1 + thl_serialize_count(serializer, schedule->count - 1, THL_MAX_WEATHER_CHANGES - 1, 0);
    // The initial weather is serialized with the sea's descriptor.
    for (uint32_t i = schedule->first_serial == 0; i < schedule->count; i++) {
        thl_weather_change *change = &schedule->changes[i];
        serialize_transition(&change->transition, serializer);
        thl_serialize_weather(&change->weather, serializer);
        if (thl_is_loading(serializer) &&
            thl_serializer_expect(
                serializer,
                check_weather_for_sea(sea, &change->weather, nullptr) == THL_OK &&
                    (i == 0 || change->transition.start >= get_earliest_start(schedule, i)),
                "weather change")) {
            *change =
                thl_create_weather_change(&change->weather, sea->desc.depth, change->transition);
        }
    }
}
