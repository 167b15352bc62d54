// The four points on which a vehicle rests, and the plane that is fitted through them.
#ifndef THL_LIFT_CONTACT_MODEL_H
#define THL_LIFT_CONTACT_MODEL_H

#include "sim/sea/sea.h"

#include <tidehaul/pose.h>

/// A thl_pose_type, precomputed for the pose solver. shaders/poses.comp reads the same layout.
typedef struct thl_contact_model {
    float x[4], z[4]; ///< The contact points.
    /// The least-squares plane is linear in the four heights. These weights give its height at the
    /// model's origin, and its slopes along the model's x and z.
    float fit_height[4], fit_slope_x[4], fit_slope_z[4];
    float front_weight[4]; ///< 0 at the rearmost point, 1 at the foremost.
    float draft;
    uint32_t floats;
    float radius;         ///< The distance from the origin to the farthest contact point.
    float inverse_length; ///< 1 / the distance along z from the rearmost point to the foremost.
} thl_contact_model;

/// Validates `type` and computes its model. `index` identifies the type in error messages.
[[nodiscard]] thl_status thl_contact_model_init(thl_contact_model *model, const thl_pose_type *type,
                                                uint32_t index, thl_error *error);

/// Returns how strongly a cascade moves the model: 0 for wavelengths up to a quarter of the model's
/// length, rising to 1 at its full length.
static inline float thl_get_cascade_weight(const thl_contact_model *model, float mean_wavelength) {
    return thl_smoothstep(0.25F, 1, mean_wavelength * model->inverse_length);
}

bool thl_pose_types_equal(const thl_pose_type *a, const thl_pose_type *b);

#endif
