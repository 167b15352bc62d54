// The sea: a table of wave modes from which either back end computes the FFT ocean surface at any
// time. A cascade is a periodic patch that covers one band of wavelengths. Keyframes are the times
// at which the surface is computed; frames interpolate between them.
//
// Threads: calls that take a const sea, and hand-overs that read it, may run concurrently. A change
// needs exclusive access.
#ifndef TIDEHAUL_SEA_H
#define TIDEHAUL_SEA_H

#include <tidehaul/core.h>

#ifdef __cplusplus
extern "C" {
#endif

enum {
    THL_MIN_SEA_SIZE = 64,
    THL_MAX_SEA_SIZE = 1024,
    THL_MAX_CASCADES = 4,
    THL_MAX_SPECTRUM_ROWS = 256,
    THL_MAX_SPECTRUM_FREQUENCY = 100,  ///< Hz.
    THL_MAX_SPECTRUM_DENSITY = 100000, ///< m^2/Hz.
    THL_MAX_WEATHER_CHANGES = 32,      ///< Per sea, including past changes.
    THL_WEATHER_LEAD_KEYFRAMES = 12,   ///< The delay from a command to the start of its change.
};

typedef struct thl_sea thl_sea;

typedef enum thl_spectrum_kind {
    THL_SPECTRUM_JONSWAP = 0,       ///< A growing sea.
    THL_SPECTRUM_TMA,               ///< JONSWAP limited by thl_sea_desc.depth, which must be set.
    THL_SPECTRUM_PIERSON_MOSKOWITZ, ///< A fully developed sea, for the wind speed at 19.5 m.
    THL_SPECTRUM_TABLE,             ///< A measured sea.
} thl_spectrum_kind;

typedef struct thl_spectrum_row {
    float frequency; ///< Hz.
    float density;   ///< m^2/Hz.
} thl_spectrum_row;

/// At least two rows, in ascending frequency. Density is interpolated linearly between them, and is
/// zero outside.
typedef struct thl_spectrum_table {
    uint32_t count;
    thl_spectrum_row rows[THL_MAX_SPECTRUM_ROWS];
} thl_spectrum_table;

/// Long-crested waves from a distant storm, added to the wind waves.
typedef struct thl_swell {
    float height;  ///< Significant height, 0 (none) to 50 m.
    float period;  ///< As thl_weather.peak_period.
    float heading; ///< The direction of travel.
} thl_swell;

/// All zero is a flat sea.
typedef struct thl_weather {
    thl_spectrum_kind spectrum;
    /// 0 to 100 m/s. If `wave_height` or `table` defines the waves, it affects only foam.
    float wind_speed;
    float wind_heading; ///< The direction in which wind and waves travel; 0 is along +z.
    /// The length of open water upwind, at least 1 m, for JONSWAP and TMA. Values beyond a fully
    /// developed sea have no further effect.
    float fetch;
    /// Significant height, up to 50 m. If not 0, it overrides `wind_speed` and `fetch`.
    float wave_height;
    /// Used with `wave_height`: 0.1 to 40 s, or 0 for the typical period at that height.
    float peak_period;
    /// Directional spreading: from -1 (isotropic) through 0 (natural wind waves) to 1 (as
    /// long-crested as a swell).
    float alignment;
    thl_swell swell;
    thl_spectrum_table table; ///< For THL_SPECTRUM_TABLE; otherwise empty.
} thl_weather;

typedef struct thl_sea_desc {
    uint64_t seed; ///< Selects the random wave pattern. It does not affect the wave height.
    /// The FFT size, in texels per cascade side: a power of two from 64 to 1024. A larger size adds
    /// detail to the same sea. Default 256.
    uint32_t size;
    /// 1 to 4 periodic patches, each with its own wavelength band. Default 3.
    uint32_t cascade_count;
    /// The side length of each patch: 0.05 m to 100 km, each at most half the previous. All zero,
    /// the default, selects 503, 97, 19 and 3.7 m, scaled for `weather` or `strongest`, whichever
    /// has the longer waves.
    double cascade_lengths[THL_MAX_CASCADES];
    /// The uniform water depth that sets wave speed (dispersion) and limits a TMA spectrum. 0.1 to
    /// 11,000 m, or 0, the default, for deep water.
    float depth;
    /// The scale of the horizontal displacement that sharpens crests. 0 to 2. Default 1.
    float choppiness;
    float foam_seconds;  ///< Foam decay time: at most 256 keyframes. Default 3.
    double tick_seconds; ///< The game's tick duration, 0.001 to 1 s. Default 0.1.
    /// The keyframe interval in ticks, at most 1 s. The default, 0, selects the nearest to 10 Hz.
    uint32_t keyframe_ticks;
    thl_weather weather; ///< The initial weather. Default: JONSWAP, 8 m/s along +z, 100 km fetch.
    /// The roughest weather expected. Used only for the default `cascade_lengths`.
    thl_weather strongest;
    thl_allocator allocator;
} thl_sea_desc;

/// Properties fixed at creation. The last two describe the initial weather.
typedef struct thl_sea_info {
    uint32_t size;
    uint32_t cascade_count;
    uint32_t keyframe_ticks;
    double cascade_lengths[THL_MAX_CASCADES];
    /// Four standard deviations of the surface height that the modes produce.
    double significant_height;
    double peak_period; ///< The peak period of the spectrum; 0 for a flat sea.
} thl_sea_info;

typedef struct thl_sea_conditions {
    double significant_height; ///< From the spectrum's integral.
    float wind_speed;
    float tide;   ///< Metres above the ground's sea level.
    bool settled; ///< No weather change is in progress or queued.
} thl_sea_conditions;

/// One texel of one cascade at one keyframe. Texel (i, j) describes the water whose rest position
/// is (i, j) * length / size.
typedef struct thl_wave_texel {
    float displacement[3]; ///< From the rest position, in metres along x, y and z.
    float foam;            ///< 0 to 1.
    float slope[2];        ///< Derivative of the y displacement along x and z.
    float stretch[2];      ///< Derivative of the x displacement along x, and of z along z.
} thl_wave_texel;

/// Returns the default sea descriptor.
thl_sea_desc thl_sea_defaults(void);

/// Creates a sea, and generates the wave modes of `desc->weather`. Returns NULL on failure. Free
/// the result with thl_sea_destroy.
thl_sea *thl_sea_create(const thl_sea_desc *desc, thl_error *error);

/// Destroys a sea. Accepts NULL.
void thl_sea_destroy(thl_sea *sea);

/// Returns the properties that were fixed at creation, with defaults resolved.
thl_sea_info thl_sea_get_info(const thl_sea *sea);

/// Writes to `weather` the open-sea conditions of Beaufort `force` (0 to 12): its wind speed and
/// probable wave height, heading along +z.
thl_status thl_weather_from_beaufort(float force, thl_weather *weather, thl_error *error);

/// Queues a transition to `weather`, which is copied, lasting 0 to 1,000,000 `seconds`. It starts
/// THL_WEATHER_LEAD_KEYFRAMES after `tick`, or when the previous change ends. Lifts receive it with
/// their next hand-over. Fails if its waves are too long for the sea's cascades, and with
/// THL_ERROR_LIMIT if the queue is full.
thl_status thl_sea_change_weather(thl_sea *sea, int64_t tick, const thl_weather *weather,
                                  double seconds, thl_error *error);

/// Changes the water level linearly, starting at `tick` and lasting 0 to 1,000,000 `seconds`, to
/// `tide` metres (-100 to 100) above the ground's sea level. A lift clamps the level to its
/// ground's high-water mark. Wet flags and routes are unaffected.
thl_status thl_sea_change_tide(thl_sea *sea, int64_t tick, float tide, double seconds,
                               thl_error *error);

/// Returns the conditions at the first keyframe at or after `tick`. They are deterministic across
/// platforms, so game rules may use them.
thl_sea_conditions thl_sea_get_conditions(const thl_sea *sea, int64_t tick);

#ifdef __cplusplus
}
#endif
#endif
