// Computes the poses of a train's sections. A section's body is the chord between its bogies, and
// its couplers form a rigid bar between its pivot and the next section's. On a curve or ramp, the
// spacing along the track therefore differs slightly from the sections' lengths. The solver starts
// from the positions on a straight, and slides each section along its own axis until its bar fits.
// If that would take a bogie off the rails, it moves the sections along the track instead, and
// iterates.
#include "sim/rail/path.h"
#include "sim/rail/sections.h"

static constexpr uint32_t BATCH_SIZE = 16;
static constexpr uint32_t SIMD_WIDTH = 4;
static constexpr int MAX_BATCH_ITERATIONS = 5;
static constexpr int MAX_SINGLE_ITERATIONS = 16;
static constexpr int FRONT = 0;
static constexpr int REAR = 1;

/// The solver has converged when no bogie is farther off the rails than this, in metres.
static constexpr float MAX_SLIDE = 0.03F;

/// On a tight curve a section rotates as it moves, so a correction that overshoots is damped.
static constexpr float DAMPING = 0.6F;

typedef struct vector_batch {
    float x[BATCH_SIZE + 1], y[BATCH_SIZE + 1], z[BATCH_SIZE + 1];
} vector_batch;

/// One bogie of each section.
typedef struct bogie_batch {
    float forward_x[BATCH_SIZE], forward_z[BATCH_SIZE], curvature[BATCH_SIZE], distance[BATCH_SIZE];
    vector_batch point; ///< Before compute_chords, x and z are those of the arc's start.
    const thl_path_segment *segment[BATCH_SIZE];
} bogie_batch;

/// Sections that are solved together, as a structure of arrays for SIMD. Positions and points are
/// relative to the start of `base`, which preserves float precision.
typedef struct section_batch {
    const thl_directed_edge *edges;
    const thl_path_segment *first, *base;
    uint32_t count;
    float half_spacing[BATCH_SIZE], to_pivot[BATCH_SIZE], overhang[BATCH_SIZE],
        bar_length[BATCH_SIZE];
    float position[BATCH_SIZE]; ///< The position of the front bogie.
    float spacing[BATCH_SIZE];  ///< From the front bogie to the rear one.
    bogie_batch ends[2];
    vector_batch centre, axis;
    vector_batch pivot; ///< The rear pivot of the preceding section.
    float chord_error[BATCH_SIZE], slide[BATCH_SIZE];
} section_batch;

/// The last section of the previous batch.
typedef struct previous_section {
    double end; ///< The path position of its rear.
    const thl_path_segment *segment;
    thl_point pivot;
    float pivot_height;
    float coupler; ///< 0 before the first section.
} previous_section;

static const thl_arc *get_segment_arc(const section_batch *batch, const thl_path_segment *segment) {
    return &batch->edges[segment->edge].arc;
}

static void init_batch(const thl_rail *rail, const thl_section *sections,
                       const previous_section *previous, section_batch *batch) {
    const thl_vector pivot =
        thl_get_point_offset(get_segment_arc(batch, previous->segment)->start, previous->pivot);
    batch->base = previous->segment;
    batch->pivot.x[0] = pivot.x;
    batch->pivot.y[0] = previous->pivot_height;
    batch->pivot.z[0] = pivot.z;
    float coupler = previous->coupler;
    float end = (float)(previous->end - batch->base->start);
    for (uint32_t i = 0; i < batch->count; i++) {
        const thl_section_type *type = &rail->types.items[sections[i].type];
        batch->half_spacing[i] = 0.5F * type->bogie_spacing;
        batch->to_pivot[i] = 0.5F * type->length - type->coupler;
        batch->overhang[i] = 0.5F * (type->length - type->bogie_spacing);
        batch->bar_length[i] = coupler + type->coupler;
        batch->position[i] = end - batch->overhang[i];
        batch->spacing[i] = type->bogie_spacing;
        coupler = type->coupler;
        end -= type->length;
    }
}

static void find_arcs(section_batch *batch) {
    const thl_path_segment *segment = batch->base;
    const thl_arc *arc = get_segment_arc(batch, segment);
    const thl_point base = arc->start;
    thl_vector origin = {};
    float start = 0;
    for (uint32_t i = 0; i < batch->count; i++) {
        for (int end = FRONT; end <= REAR; end++) {
            const float position =
                end == FRONT ? batch->position[i] : batch->position[i] - batch->spacing[i];
            while (position < start && segment > batch->first) {
                arc = get_segment_arc(batch, --segment);
                origin = thl_get_point_offset(base, arc->start);
                start -= segment->length;
            }
            bogie_batch *bogies = &batch->ends[end];
            bogies->segment[i] = segment;
            bogies->forward_x[i] = arc->forward.x;
            bogies->forward_z[i] = arc->forward.z;
            bogies->curvature[i] = arc->curvature;
            bogies->distance[i] = position - start;
            bogies->point.x[i] = origin.x;
            bogies->point.y[i] = thl_get_arc_height(arc, position - start);
            bogies->point.z[i] = origin.z;
        }
    }
}

/// Lanes after the last section compute from zeros or stale data, and are ignored.
static void compute_chords(section_batch *batch, uint32_t lane_count) {
    for (bogie_batch *bogies = batch->ends; bogies <= &batch->ends[REAR]; bogies++) {
        for (uint32_t i = 0; i < lane_count; i++) {
            const thl_vector offset =
                thl_get_arc_offset((thl_vector){bogies->forward_x[i], bogies->forward_z[i]},
                                   bogies->curvature[i], bogies->distance[i]);
            bogies->point.x[i] += offset.x;
            bogies->point.z[i] += offset.z;
        }
    }
    const vector_batch *front = &batch->ends[FRONT].point;
    const vector_batch *rear = &batch->ends[REAR].point;
    for (uint32_t i = 0; i < lane_count; i++) {
        const float x = front->x[i] - rear->x[i];
        const float y = front->y[i] - rear->y[i];
        const float z = front->z[i] - rear->z[i];
        const float length = sqrtf(x * x + y * y + z * z + 1e-12F);
        const float inverse_length = 1 / length;
        batch->chord_error[i] = 2 * batch->half_spacing[i] - length;
        batch->axis.x[i] = x * inverse_length;
        batch->axis.y[i] = y * inverse_length;
        batch->axis.z[i] = z * inverse_length;
        // If the chord is too short, the front bogie stays on the rails.
        batch->centre.x[i] = front->x[i] - batch->axis.x[i] * batch->half_spacing[i];
        batch->centre.y[i] = front->y[i] - batch->axis.y[i] * batch->half_spacing[i];
        batch->centre.z[i] = front->z[i] - batch->axis.z[i] * batch->half_spacing[i];
        batch->pivot.x[i + 1] = batch->centre.x[i] - batch->axis.x[i] * batch->to_pivot[i];
        batch->pivot.y[i + 1] = batch->centre.y[i] - batch->axis.y[i] * batch->to_pivot[i];
        batch->pivot.z[i + 1] = batch->centre.z[i] - batch->axis.z[i] * batch->to_pivot[i];
    }
}

/// Computes how far forward each section must slide, relative to the preceding one.
static void compute_slides(section_batch *batch, uint32_t lane_count) {
    for (uint32_t i = 0; i < lane_count; i++) {
        const float x = batch->pivot.x[i] - batch->centre.x[i];
        const float y = batch->pivot.y[i] - batch->centre.y[i];
        const float z = batch->pivot.z[i] - batch->centre.z[i];
        const float longitudinal =
            x * batch->axis.x[i] + y * batch->axis.y[i] + z * batch->axis.z[i];
        const float squared_remainder = batch->bar_length[i] * batch->bar_length[i] -
                                        (x * x + y * y + z * z - longitudinal * longitudinal);
        batch->slide[i] = longitudinal - batch->to_pivot[i] - sqrtf(THL_MAX(squared_remainder, 0));
    }
}

static bool has_converged(const section_batch *batch) {
    float slide = 0;
    float max_error = 0;
    for (uint32_t i = 0; i < batch->count; i++) {
        slide += batch->slide[i];
        max_error = THL_MAX(max_error, fabsf(slide) + fabsf(batch->chord_error[i]));
    }
    return max_error <= MAX_SLIDE;
}

/// Returns false if the solver does not converge, as with mixed section lengths on a very tight
/// curve.
static bool solve_batch(section_batch *batch, bool is_first_batch) {
    const uint32_t lane_count = (batch->count + SIMD_WIDTH - 1) / SIMD_WIDTH * SIMD_WIDTH;
    float gain = 1;
    float previous_slide = 0;
    for (int iterations_left = batch->count > 1 ? MAX_BATCH_ITERATIONS : MAX_SINGLE_ITERATIONS;;) {
        find_arcs(batch);
        compute_chords(batch, lane_count);
        compute_slides(batch, lane_count);
        batch->slide[0] = is_first_batch ? 0 : batch->slide[0];
        const bool converged = has_converged(batch);
        if (converged || --iterations_left == 0) {
            return converged;
        }
        gain *= batch->slide[0] * previous_slide < -0.25F * previous_slide * previous_slide
                    ? DAMPING
                    : 1;
        previous_slide = batch->slide[0];
        float moved = 0;
        for (uint32_t i = 0; i < batch->count; i++) {
            moved += gain * batch->slide[i];
            batch->position[i] += moved;
            batch->spacing[i] += batch->chord_error[i];
        }
    }
}

static thl_angle get_section_heading(const section_batch *batch, uint32_t i) {
    // Within one arc, a chord is parallel to the tangent at its midpoint.
    const bogie_batch *front = &batch->ends[FRONT];
    return front->segment[i] == batch->ends[REAR].segment[i]
               ? thl_get_arc_heading(get_segment_arc(batch, front->segment[i]),
                                     front->distance[i] - 0.5F * batch->spacing[i])
               : thl_direction_to_heading(batch->axis.x[i], batch->axis.z[i]);
}

static void store_poses(const thl_rail *rail, const section_batch *batch, thl_train_data *train,
                        thl_section *sections, previous_section *previous) {
    const thl_point base = get_segment_arc(batch, batch->base)->start;
    const thl_scale scale = rail->sim->scale;
    const float front = (float)(train->front - batch->base->start);
    float slide = 0;
    float slope_mass = train->slope_mass;
    for (uint32_t i = 0; i < batch->count; i++) {
        slide += batch->slide[i];
        thl_section *section = &sections[i];
        section->position = thl_to_fixed(
            &scale, (thl_point){base.x + (batch->centre.x[i] + batch->axis.x[i] * slide),
                                base.z + (batch->centre.z[i] + batch->axis.z[i] * slide)});
        section->height = batch->centre.y[i] + batch->axis.y[i] * slide;
        section->heading = get_section_heading(batch, i);
        section->slope_sine = batch->axis.y[i];
        section->front_offset = front - (batch->position[i] + slide + batch->overhang[i]);
        slope_mass += section->mass * section->slope_sine;
    }
    const uint32_t i = batch->count - 1;
    const float rear_bogie = batch->position[i] + slide - batch->spacing[i] - batch->chord_error[i];
    train->slope_mass = slope_mass;
    previous->end = batch->base->start + (rear_bogie - batch->overhang[i]);
    previous->coupler = rail->types.items[sections[i].type].coupler;
    previous->segment = batch->ends[REAR].segment[i];
    previous->pivot = (thl_point){base.x + (batch->pivot.x[i + 1] + batch->axis.x[i] * slide),
                                  base.z + (batch->pivot.z[i + 1] + batch->axis.z[i] * slide)};
    previous->pivot_height = batch->pivot.y[i + 1] + batch->axis.y[i] * slide;
}

void thl_update_section_poses(const thl_rail *rail, thl_train_data *train) {
    section_batch batch = {.edges = rail->network.edges.items,
                           .first = &train->segments.items[train->first_segment]};
    previous_section previous = {.end = train->front,
                                 .segment = &train->segments.items[thl_find_front_segment(train)]};
    train->slope_mass = 0;
    for (uint32_t done_count = 0, batch_size = BATCH_SIZE; done_count < train->section_count;) {
        batch.count = THL_MIN(train->section_count - done_count, batch_size);
        init_batch(rail, &train->sections.items[done_count], &previous, &batch);
        if (solve_batch(&batch, done_count == 0) || batch.count == 1) {
            store_poses(rail, &batch, train, &train->sections.items[done_count], &previous);
            done_count += batch.count;
        } else {
            batch_size = 1;
        }
    }
    train->rear = previous.end;
    train->poses_dirty = true;
}
