#include "examples/scenes/track_props.h"

#include "examples/scenes/errors.h"
#include "examples/scenes/try.h"

#include <cglm/cglm.h>
#include <stdlib.h>
#include <string.h>

static constexpr int SPANS_BETWEEN_PIERS = 5;

// In metres.
static constexpr float SPAN_LENGTH = 2;
static constexpr float MAX_EMBANKMENT_HEIGHT = 2;
static constexpr float SIGNAL_OFFSET = 2.3F;
static constexpr float PLATFORM_OFFSET = 3.2F;

typedef struct track_prop {
    thl_prop handle;
    thl_prop_desc desc;
    thl_piece signal_piece; ///< The null handle unless this prop is a signal.
    bool at_end;
} track_prop;

typedef struct track_prop_builder {
    track_props *track;
    render_target *target;
    thl_world *world;
    thl_error *error;
} track_prop_builder;

static thl_status add_prop(track_prop_builder *builder, track_prop prop) {
    track_props *track = builder->track;
    if (track->count == track->capacity) {
        track_prop *resized = realloc(track->props, (2 * track->capacity + 256) * sizeof *resized);
        if (!resized) {
            return set_memory_error(builder->error, "the track's props");
        }
        track->props = resized;
        track->capacity = 2 * track->capacity + 256;
    }
    TRY(thl_renderer_add_prop(builder->target->renderer, &prop.desc, &prop.handle, builder->error));
    track->props[track->count++] = prop;
    return THL_OK;
}

/// Returns a prop that faces along the track, or against it if `backward`, and stands
/// `lateral_offset` metres to its own right.
static thl_prop_desc get_trackside_prop(const track_prop_builder *builder, prop_kind kind,
                                        const thl_track_shape *shape, float distance, bool backward,
                                        float lateral_offset) {
    thl_track_point point = shape->start;
    (void)thl_track_sample(shape, distance, &point, nullptr);
    const float heading = point.heading + (backward ? GLM_PIf : 0);
    const thl_point position = {point.position.x - lateral_offset * cosf(heading),
                                point.position.z + lateral_offset * sinf(heading)};
    return get_upright_prop_desc(builder->target->prop_meshes[kind], position, point.height,
                                 heading, 1);
}

static thl_status add_span(track_prop_builder *builder, const thl_piece_desc *piece, int index,
                           int count) {
    const thl_track_shape *shape = &piece->shape;
    const float length = shape->length / (float)count;
    const thl_prop_desc upright =
        get_trackside_prop(builder, piece->level_crossing ? PROP_CROSSING : PROP_TRACK, shape,
                           ((float)index + 0.5F) * length, false, 0);
    const float pitch = -atan2f(shape->rise, shape->length);
    const float *yaw = upright.rotation;
    thl_prop_desc span = upright;
    glm_vec4_ucopy((vec4){yaw[3] * sinf(pitch / 2), yaw[1] * cosf(pitch / 2),
                          -yaw[1] * sinf(pitch / 2), yaw[3] * cosf(pitch / 2)},
                   span.rotation);
    // Lengthen a span on a curve, so that the outer edge has no gap.
    span.scale[2] = (length + 2 * fabsf(shape->turn) / (float)count) / SPAN_LENGTH / cosf(pitch);
    TRY(add_prop(builder, (track_prop){.desc = span}));

    thl_ground_sample ground_sample;
    TRY(thl_ground_sample_at(thl_world_ground(builder->world), (thl_point){span.x, span.z},
                             THL_LEVEL_GROUND, &ground_sample, builder->error));
    const float elevation = span.y - ground_sample.height;
    thl_prop_desc support = elevation > MAX_EMBANKMENT_HEIGHT ? upright : span;
    support.mesh =
        builder->target
            ->prop_meshes[elevation > MAX_EMBANKMENT_HEIGHT ? PROP_PIER : PROP_EMBANKMENT];
    support.scale[1] = fmaxf(elevation, 0) + 1;
    return elevation <= MAX_EMBANKMENT_HEIGHT || index % SPANS_BETWEEN_PIERS == 0
               ? add_prop(builder, (track_prop){.desc = support})
               : THL_OK;
}

static thl_status add_piece(track_prop_builder *builder, thl_piece piece) {
    thl_piece_state state;
    TRY(thl_world_get_track(builder->world, piece, &state, builder->error));
    const thl_piece_desc *desc = &state.desc;
    const int count = (int)ceilf(desc->shape.length / SPAN_LENGTH);
    for (int i = 0; i < count; i++) {
        TRY(add_span(builder, desc, i, count));
    }
    for (int at_end = 0; at_end < 2; at_end++) {
        if (at_end ? desc->rules.signal_at_end : desc->rules.signal_at_start) {
            const thl_prop_desc signal =
                get_trackside_prop(builder, PROP_SIGNAL, &desc->shape,
                                   at_end ? desc->shape.length : 0, !at_end, SIGNAL_OFFSET);
            TRY(add_prop(builder,
                         (track_prop){.desc = signal, .signal_piece = piece, .at_end = at_end}));
        }
    }
    return THL_OK;
}

static thl_status add_platform(track_prop_builder *builder, thl_station station) {
    thl_track_place platforms[THL_MAX_PLATFORMS];
    thl_piece_state state;
    TRY(thl_world_get_station(builder->world, station, platforms, &(uint32_t){}, builder->error));
    if (thl_world_get_track(builder->world, platforms[0].piece, &state, nullptr) != THL_OK) {
        return THL_OK;
    }
    return add_prop(builder, (track_prop){.desc = get_trackside_prop(
                                              builder, PROP_PLATFORM, &state.desc.shape,
                                              platforms[0].distance, false, -PLATFORM_OFFSET)});
}

static thl_status add_pieces_and_stations(track_prop_builder *builder, thl_piece *pieces,
                                          uint32_t piece_count, thl_station *stations,
                                          uint32_t station_count) {
    TRY(thl_world_list_track(builder->world, pieces, piece_count, &piece_count, builder->error));
    TRY(thl_world_list_stations(builder->world, stations, station_count, &station_count,
                                builder->error));
    for (uint32_t i = 0; i < piece_count; i++) {
        TRY(add_piece(builder, pieces[i]));
    }
    for (uint32_t i = 0; i < station_count; i++) {
        TRY(add_platform(builder, stations[i]));
    }
    return THL_OK;
}

static thl_status rebuild_props(track_prop_builder *builder) {
    while (builder->track->count > 0) {
        TRY(thl_renderer_remove_prop(builder->target->renderer,
                                     builder->track->props[--builder->track->count].handle,
                                     builder->error));
    }
    uint32_t piece_count = 0;
    uint32_t station_count = 0;
    TRY(thl_world_list_track(builder->world, nullptr, 0, &piece_count, builder->error));
    TRY(thl_world_list_stations(builder->world, nullptr, 0, &station_count, builder->error));
    thl_piece *pieces = calloc(piece_count + 1, sizeof *pieces);
    thl_station *stations = calloc(station_count + 1, sizeof *stations);
    const thl_status status =
        pieces && stations
            ? add_pieces_and_stations(builder, pieces, piece_count, stations, station_count)
            : set_memory_error(builder->error, "the track's props");
    free(pieces);
    free(stations);
    return status;
}

thl_status track_props_update(track_props *track, render_target *target, thl_world *world,
                              thl_error *error) {
    if (!track->built || track->revision != thl_world_track_revision(world)) {
        TRY(rebuild_props(&(track_prop_builder){track, target, world, error}));
        track->built = true;
        track->revision = thl_world_track_revision(world);
    }
    for (uint32_t i = 0; i < track->count; i++) {
        track_prop *prop = &track->props[i];
        thl_piece_state state;
        if (prop->signal_piece.generation &&
            thl_world_get_track(world, prop->signal_piece, &state, nullptr) == THL_OK) {
            const thl_look look = get_tinted_look(
                (prop->at_end ? state.clear_at_end : state.clear_at_start) ? 0x20D048 : 0xE01810);
            if (memcmp(&look, &prop->desc.look, sizeof look) != 0) {
                prop->desc.look = look;
                TRY(thl_renderer_set_prop(target->renderer, prop->handle, &prop->desc, error));
            }
        }
    }
    return THL_OK;
}

void track_props_release(track_props *track) {
    free(track->props);
}
