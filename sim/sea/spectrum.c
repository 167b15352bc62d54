// The spectra of Pierson and Moskowitz (1964), JONSWAP (Hasselmann and others, 1973) and TMA (Bouws
// and others, 1985), or a table, with cosine-power spreading.
#include "sim/sea/spectrum.h"

#include "sim/core/deterministic_math.h"

#include <math.h>

/// The natural logarithm of JONSWAP's peak enhancement factor, 3.3.
static constexpr double LOG_GAMMA = 1.1939224684724346;

/// JONSWAP wave height grows without bound with fetch. It is capped at this value of g * fetch /
/// wind^2, where it equals that of the fully developed Pierson-Moskowitz sea.
static constexpr double FULLY_DEVELOPED_FETCH = 9775;

/// Slower winds raise waves of under a micrometre, whose wave numbers would overflow.
static constexpr double MIN_WIND_SPEED = 1e-3;

/// The peak period of a sea 1 m high whose dominant wavelength is 30 times its height.
static constexpr double DEFAULT_PERIOD_AT_1_M = 4.4;

static double compute_depth_tanh(double k, double depth) {
    if (depth == 0 || k * depth > 20) {
        return 1;
    }
    const double decay = thl_exp(-2 * k * depth);
    return (1 - decay) / (1 + decay);
}

double thl_get_wave_frequency(double k, double depth) {
    return sqrt(THL_GRAVITY * k * compute_depth_tanh(k, depth));
}

/// Returns Kitaigorodskii's factor: the fraction of the deep-water energy that remains at `depth`.
static double get_depth_attenuation(double frequency, double depth) {
    const double deep_kh = frequency * frequency * depth / THL_GRAVITY;
    if (depth == 0 || deep_kh > 20) {
        return 1;
    }
    // Newton's method on the dispersion relation, from an initial estimate within 5%.
    double kh = deep_kh / sqrt(compute_depth_tanh(deep_kh, 1));
    double tanh_kh = compute_depth_tanh(kh, 1);
    for (int step = 0; step < 2; step++) {
        kh -= (kh * tanh_kh - deep_kh) / (tanh_kh + kh * (1 - tanh_kh * tanh_kh));
        tanh_kh = compute_depth_tanh(kh, 1);
    }
    return tanh_kh * tanh_kh / (1 + kh * (1 / tanh_kh - tanh_kh));
}

static double interpolate_table(const thl_spectrum_table *table, double hertz) {
    uint32_t low = 0;
    uint32_t high = table->count - 1;
    if (hertz < table->rows[low].frequency || hertz > table->rows[high].frequency) {
        return 0;
    }
    while (high - low > 1) {
        const uint32_t middle = (low + high) / 2;
        *(table->rows[middle].frequency <= hertz ? &low : &high) = middle;
    }
    const thl_spectrum_row from = table->rows[low];
    const thl_spectrum_row to = table->rows[high];
    const double fraction = (hertz - from.frequency) / ((double)to.frequency - from.frequency);
    return from.density * (1 - fraction) + to.density * fraction;
}

/// Returns the spectral density in m^2 s / rad.
static double get_frequency_density(const thl_wave_system *wave_system, double frequency) {
    if (wave_system->table) {
        return interpolate_table(wave_system->table, frequency / (2 * THL_PI)) / (2 * THL_PI);
    }
    const double ratio = wave_system->peak_frequency / frequency;
    double exponent = -1.25 * (ratio * ratio) * (ratio * ratio);
    const double from_peak = (1 / ratio - 1) / (ratio > 1 ? 0.07 : 0.09);
    if (fabs(from_peak) < 8) {
        exponent += wave_system->log_gamma * thl_exp(-0.5 * from_peak * from_peak);
    }
    const double squared = frequency * frequency;
    return wave_system->alpha * THL_GRAVITY * THL_GRAVITY / (squared * squared * frequency) *
           thl_exp(exponent) * get_depth_attenuation(frequency, wave_system->limiting_depth);
}

/// Integrates the density from the previous row to `row`, by the trapezoid rule.
static double get_row_variance(const thl_spectrum_row *row) {
    return 0.5 * ((double)row[-1].density + row->density) *
           ((double)row->frequency - row[-1].frequency);
}

static double get_system_variance(const thl_wave_system *wave_system) {
    double sum = 0;
    for (uint32_t i = 1; wave_system->table && i < wave_system->table->count; i++) {
        sum += get_row_variance(&wave_system->table->rows[i]);
    }
    // Uniform steps in period cover the infinite high-frequency tail. The density is negligible
    // beyond twice the peak period.
    const double step = 0.01;
    for (int i = 0; !wave_system->table && wave_system->peak_frequency > 0 && i < 200; i++) {
        const double periods = (i + 0.5) * step;
        const double frequency = wave_system->peak_frequency / periods;
        sum += get_frequency_density(wave_system, frequency) * frequency / periods * step;
    }
    return sum;
}

static thl_wave_system create_wave_system(float heading, double alignment) {
    const thl_sincos forward = thl_angle_sincos(thl_angle_from_radians(heading));
    return (thl_wave_system){
        .log_gamma = LOG_GAMMA, .x = forward.sin, .z = forward.cos, .alignment = alignment};
}

static void fit_to_height(thl_wave_system *wave_system, double height, double period) {
    if (height > 0) {
        wave_system->peak_frequency =
            2 * THL_PI / (period > 0 ? period : DEFAULT_PERIOD_AT_1_M * sqrt(height));
        wave_system->alpha = 1;
        wave_system->alpha = height * height / 16 / get_system_variance(wave_system);
    }
}

static void fit_to_table(thl_wave_system *wave_system, const thl_spectrum_table *table) {
    wave_system->table = table;
    float max_density = 0;
    for (uint32_t i = 0; i < table->count; i++) {
        if (table->rows[i].density > max_density && table->rows[i].frequency > 0) {
            max_density = table->rows[i].density;
            wave_system->peak_frequency = 2 * THL_PI * table->rows[i].frequency;
        }
    }
}

static thl_wave_system create_wind_system(const thl_weather *weather, double depth) {
    thl_wave_system wave_system = create_wave_system(weather->wind_heading, weather->alignment);
    const bool is_fully_developed = weather->spectrum == THL_SPECTRUM_PIERSON_MOSKOWITZ;
    const double wind = weather->wind_speed;
    wave_system.log_gamma = is_fully_developed ? 0 : LOG_GAMMA;
    wave_system.limiting_depth = weather->spectrum == THL_SPECTRUM_TMA ? depth : 0;
    if (weather->spectrum == THL_SPECTRUM_TABLE) {
        fit_to_table(&wave_system, &weather->table);
    } else if (weather->wave_height > 0) {
        fit_to_height(&wave_system, weather->wave_height, weather->peak_period);
    } else if (wind >= MIN_WIND_SPEED && is_fully_developed) {
        wave_system.alpha = 0.0081;
        wave_system.peak_frequency = sqrt(sqrt(0.74 / 1.25)) * THL_GRAVITY / wind;
    } else if (wind >= MIN_WIND_SPEED) {
        const double fetch =
            THL_MIN(THL_GRAVITY * weather->fetch / (wind * wind), FULLY_DEVELOPED_FETCH);
        wave_system.alpha = 0.076 * thl_pow(fetch, -0.22);
        wave_system.peak_frequency = 22 * THL_GRAVITY / wind * thl_pow(fetch, -1.0 / 3);
    }
    return wave_system;
}

thl_spectrum thl_spectrum_from_weather(const thl_weather *weather, double depth) {
    thl_spectrum spectrum = {create_wind_system(weather, depth),
                             create_wave_system(weather->swell.heading, 1), depth};
    fit_to_height(&spectrum.swell, weather->swell.height, weather->swell.period);
    return spectrum;
}

/// Returns the fraction of energy per radian, at the angle from the direction of travel that has
/// this `cosine`. The base function blends cos^16 and cos^4 of the half angle, so that waves at the
/// peak follow the wind and ripples scatter. Positive `alignment` blends toward cos^128, and
/// negative toward a uniform distribution.
static double compute_spreading(double cosine, double narrowness, double alignment) {
    const double power_2 = 0.5 * (1 + cosine);
    const double power_4 = power_2 * power_2;
    const double power_16 = (power_4 * power_4) * (power_4 * power_4);
    const double power_64 = (power_16 * power_16) * (power_16 * power_16);
    // Each constant is the reciprocal of that power's mean over the circle.
    const double base_spreading =
        narrowness * power_16 * (32768.0 / 6435) + (1 - narrowness) * power_4 * (8.0 / 3);
    const double aligned_spreading = alignment > 0 ? power_64 * power_64 * 14.207352 : 1;
    return (base_spreading * (1 - fabs(alignment)) + aligned_spreading * fabs(alignment)) /
           (2 * THL_PI);
}

void thl_spectrum_add_densities(const thl_spectrum *spectrum, double kx, double kz, double area,
                                thl_wave_density sums[2]) {
    const double k = sqrt(kx * kx + kz * kz);
    const double tanh_kh = compute_depth_tanh(k, spectrum->depth);
    const double frequency = sqrt(THL_GRAVITY * k * tanh_kh);
    // The Jacobian from (frequency, angle) to (kx, kz): the group velocity divided by k.
    const double jacobian =
        0.5 * frequency / (k * k) * (1 + k * spectrum->depth * (1 / tanh_kh - tanh_kh));
    const thl_wave_system *wave_systems[2] = {&spectrum->wind, &spectrum->swell};
    for (int i = 0; i < 2; i++) {
        const thl_wave_system *wave_system = wave_systems[i];
        if (wave_system->peak_frequency > 0) {
            const double density = get_frequency_density(wave_system, frequency) * jacobian * area;
            const double narrowness = THL_MIN(wave_system->peak_frequency / frequency, 1);
            for (int side = 0; side < 2; side++) {
                const double cosine =
                    (kx * wave_system->x + (side ? -kz : kz) * wave_system->z) / k;
                sums[side].forward +=
                    density * compute_spreading(cosine, narrowness, wave_system->alignment);
                sums[side].backward +=
                    density * compute_spreading(-cosine, narrowness, wave_system->alignment);
            }
        }
    }
}

double thl_spectrum_get_variance(const thl_spectrum *spectrum) {
    return get_system_variance(&spectrum->wind) + get_system_variance(&spectrum->swell);
}

double thl_spectrum_get_peak_period(const thl_spectrum *spectrum) {
    const bool is_swell_higher =
        get_system_variance(&spectrum->swell) > get_system_variance(&spectrum->wind);
    const double peak = (is_swell_higher ? &spectrum->swell : &spectrum->wind)->peak_frequency;
    return peak > 0 ? 2 * THL_PI / peak : 0;
}

static double get_long_wavelength(const thl_wave_system *wave_system) {
    double frequency = wave_system->peak_frequency;
    // A table may contain a swell below its peak. JONSWAP has 5% of its energy below 0.8 of its
    // peak frequency, so the table's peak is capped at its own 5th percentile divided by 0.8.
    double remaining_variance = wave_system->table ? get_system_variance(wave_system) / 20 : 0;
    for (uint32_t i = 1; wave_system->table && remaining_variance > 0; i++) {
        remaining_variance -= get_row_variance(&wave_system->table->rows[i]);
        if (remaining_variance <= 0) {
            frequency =
                THL_MIN(frequency, 2 * THL_PI * wave_system->table->rows[i].frequency / 0.8);
        }
    }
    return frequency > 0 ? 2 * THL_PI * THL_GRAVITY / (frequency * frequency) : 0;
}

double thl_spectrum_get_long_wavelength(const thl_spectrum *spectrum) {
    const double wind = get_long_wavelength(&spectrum->wind);
    const double swell = get_long_wavelength(&spectrum->swell);
    return THL_MAX(wind, swell);
}
