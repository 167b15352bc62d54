// The directional wave spectrum: the distribution of a weather's energy over frequency and
// direction.
#ifndef THL_SEA_SPECTRUM_H
#define THL_SEA_SPECTRUM_H

#include <tidehaul/sea.h>

static constexpr double THL_GRAVITY = 9.81;

/// One component of the spectrum: wind sea or swell.
typedef struct thl_wave_system {
    /// NULL for a parametric spectrum, given by the next three fields.
    const thl_spectrum_table *table;
    double alpha;          ///< The Phillips constant, which scales the high-frequency tail.
    double log_gamma;      ///< The natural logarithm of the peak enhancement factor.
    double limiting_depth; ///< The depth for the TMA spectrum; 0 for none.
    double peak_frequency; ///< In rad/s; 0 where there are no waves.
    double x, z;           ///< The unit direction of travel.
    double alignment;
} thl_wave_system;

typedef struct thl_spectrum {
    thl_wave_system wind, swell;
    double depth; ///< 0 for deep water.
} thl_spectrum;

/// Height variance per unit area of wave-number space, for two opposite waves.
typedef struct thl_wave_density {
    double forward;  ///< The wave that travels along (kx, kz).
    double backward; ///< The wave that travels along (-kx, -kz).
} thl_wave_density;

/// The result points into `weather`, which must have passed thl_weather_check.
thl_spectrum thl_spectrum_from_weather(const thl_weather *weather, double depth);

/// Adds `area` times the density at (kx, kz) to sums[0], and at (kx, -kz) to sums[1], which shares
/// most of the computation. (kx, kz) is in rad/m and must not be (0, 0).
void thl_spectrum_add_densities(const thl_spectrum *spectrum, double kx, double kz, double area,
                                thl_wave_density sums[2]);

/// Returns the integral of the spectrum, in square metres.
double thl_spectrum_get_variance(const thl_spectrum *spectrum);

/// Returns the peak period of the wind sea or the swell, whichever is higher, or 0 for a flat sea.
double thl_spectrum_get_peak_period(const thl_spectrum *spectrum);

/// Returns the deep-water wavelength of the longest significant waves, or 0 for a flat sea.
double thl_spectrum_get_long_wavelength(const thl_spectrum *spectrum);

/// The dispersion relation: returns rad/s for the wave number `k` in rad/m. `depth` is 0 for deep
/// water.
double thl_get_wave_frequency(double k, double depth);

#endif
