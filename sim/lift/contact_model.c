#include "sim/lift/contact_model.h"

#include "sim/core/error.h"

#include <math.h>

static constexpr float MAX_DRAFT = 100;

thl_pose_type thl_pose_type_box(float length, float width) {
    const float x = width / 2;
    const float z = length / 2;
    return (thl_pose_type){.contacts = {{-x, -z}, {x, -z}, {-x, z}, {x, z}}};
}

/// Solves the normal equations about the centroid of the points. Returns false if they are
/// collinear.
static bool compute_fit_weights(thl_contact_model *model) {
    double centre_x = 0;
    double centre_z = 0;
    for (int i = 0; i < 4; i++) {
        centre_x += model->x[i] / 4.0;
        centre_z += model->z[i] / 4.0;
    }
    double xx = 0;
    double xz = 0;
    double zz = 0;
    for (int i = 0; i < 4; i++) {
        xx += (model->x[i] - centre_x) * (model->x[i] - centre_x);
        xz += (model->x[i] - centre_x) * (model->z[i] - centre_z);
        zz += (model->z[i] - centre_z) * (model->z[i] - centre_z);
    }
    const double determinant = xx * zz - xz * xz;
    if (determinant <= 1e-6 * (xx + zz) * (xx + zz) || determinant < 1e-12) {
        return false;
    }
    for (int i = 0; i < 4; i++) {
        const double x = model->x[i] - centre_x;
        const double z = model->z[i] - centre_z;
        const double slope_x = (zz * x - xz * z) / determinant;
        const double slope_z = (xx * z - xz * x) / determinant;
        model->fit_slope_x[i] = (float)slope_x;
        model->fit_slope_z[i] = (float)slope_z;
        model->fit_height[i] = (float)(0.25 - slope_x * centre_x - slope_z * centre_z);
    }
    return true;
}

thl_status thl_contact_model_init(thl_contact_model *model, const thl_pose_type *type,
                                  uint32_t index, thl_error *error) {
    THL_REQUIRE(type->draft >= 0 && type->draft <= MAX_DRAFT, error,
                "the draft of type %u is %g, but must be from 0 to %g", index, (double)type->draft,
                (double)MAX_DRAFT);
    *model = (thl_contact_model){.draft = type->draft, .floats = type->floats};
    float rear = THL_MAX_CONTACT_REACH;
    float front = -THL_MAX_CONTACT_REACH;
    for (int i = 0; i < 4; i++) {
        const float x = model->x[i] = type->contacts[i][0];
        const float z = model->z[i] = type->contacts[i][1];
        THL_REQUIRE(fabsf(x) <= THL_MAX_CONTACT_REACH && fabsf(z) <= THL_MAX_CONTACT_REACH, error,
                    "contact %d of type %u is (%g, %g), but must be within %d m of the origin", i,
                    index, (double)x, (double)z, THL_MAX_CONTACT_REACH);
        rear = THL_MIN(rear, z);
        front = THL_MAX(front, z);
        model->radius = THL_MAX(model->radius, sqrtf(x * x + z * z));
    }
    THL_REQUIRE(compute_fit_weights(model), error,
                "the contacts of type %u lie on one line, so they define no plane", index);
    for (int i = 0; i < 4; i++) {
        model->front_weight[i] = (model->z[i] - rear) / (front - rear);
    }
    model->inverse_length = 1 / (front - rear);
    return THL_OK;
}

bool thl_pose_types_equal(const thl_pose_type *a, const thl_pose_type *b) {
    bool equal = a->floats == b->floats && a->draft == b->draft;
    for (int i = 0; i < 4; i++) {
        equal &= a->contacts[i][0] == b->contacts[i][0] && a->contacts[i][1] == b->contacts[i][1];
    }
    return equal;
}
