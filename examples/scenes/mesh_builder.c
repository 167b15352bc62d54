#include "examples/scenes/mesh_builder.h"

#include "examples/scenes/errors.h"
#include "examples/scenes/random.h"
#include "examples/scenes/try.h"

#include <cglm/cglm.h>
#include <stdlib.h>

static constexpr int MAX_CORNERS = 16;
static constexpr int MAX_VERTICES = 16384;
/// A polygon needs fewer than three indices per corner.
static constexpr int MAX_INDICES = 3 * MAX_VERTICES;
static constexpr int LOD_COUNT = 3;

/// Coarsest first: the size in pixels below which the previous LOD is drawn, the fraction of the
/// model's size below which a solid is omitted, and the maximum sides of a cylinder.
static const struct {
    float coarser_below, min_solid_fraction;
    int max_sides;
} LODS[LOD_COUNT] = {{0, 0.26F, 4}, {16, 0.09F, 6}, {70, 0, MAX_CORNERS}};

struct mesh_builder {
    float min_solid_size;
    int max_sides;
    bool mirroring;
    bool overflowed;
    uint32_t vertex_count;
    thl_vertex vertices[MAX_VERTICES];
    uint32_t index_counts[FINISH_COUNT];
    uint32_t indices[FINISH_COUNT][MAX_INDICES];
};

thl_status create_finish_materials(thl_renderer *renderer, uint32_t materials[FINISH_COUNT],
                                   thl_error *error) {
    static const float GLOSS[FINISH_COUNT] = {[FINISH_PAINTED] = 0.4F, [FINISH_GLASS] = 0.95F};
    for (int i = 0; i < FINISH_COUNT; i++) {
        const thl_material material = {
            .colour = {1, 1, 1}, .gloss = GLOSS[i], .glow = i == FINISH_LAMP ? 1.5F : 0};
        TRY(thl_renderer_add_material(renderer, &material, &materials[i], error));
    }
    return THL_OK;
}

static thl_status create_lod_mesh(thl_renderer *renderer, const uint32_t materials[FINISH_COUNT],
                                  mesh_builder *builder, thl_mesh_desc desc, uint32_t *mesh,
                                  thl_error *error) {
    if (builder->overflowed) {
        return set_error(error, THL_ERROR_LIMIT, "cannot build a model",
                         "its vertex count exceeds MAX_VERTICES");
    }
    thl_mesh_part parts[FINISH_COUNT];
    for (int i = 0; i < FINISH_COUNT; i++) {
        const uint32_t count = builder->index_counts[i];
        memmove(&builder->indices[0][desc.index_count], builder->indices[i],
                count * sizeof(uint32_t));
        parts[desc.part_count] = (thl_mesh_part){count, materials[i]};
        desc.part_count += count > 0;
        desc.index_count += count;
    }
    desc.vertices = builder->vertices;
    desc.vertex_count = builder->vertex_count;
    desc.indices = builder->indices[0];
    desc.parts = parts;
    return desc.vertex_count ? thl_renderer_add_mesh(renderer, &desc, mesh, error) : THL_OK;
}

thl_status create_model_mesh(thl_renderer *renderer, const uint32_t materials[FINISH_COUNT],
                             build_model_fn *build, float size, bool occludes, uint32_t *mesh,
                             thl_error *error) {
    mesh_builder *builder = malloc(sizeof *builder);
    if (!builder) {
        return set_memory_error(error, "a model");
    }
    thl_status status = THL_OK;
    *mesh = 0;
    for (int level = 0; status == THL_OK && level < LOD_COUNT; level++) {
        builder->min_solid_size = LODS[level].min_solid_fraction * size;
        builder->max_sides = LODS[level].max_sides;
        builder->mirroring = builder->overflowed = false;
        builder->vertex_count = 0;
        memset(builder->index_counts, 0, sizeof builder->index_counts);
        build(builder);
        const thl_mesh_desc desc = {
            .coarser = *mesh, .coarser_below = LODS[level].coarser_below, .occludes = occludes};
        status = create_lod_mesh(renderer, materials, builder, desc, mesh, error);
    }
    free(builder);
    return status;
}

void mesh_set_mirroring(mesh_builder *builder, bool enabled) {
    builder->mirroring = enabled;
}

/// Adds a polygon, wound to face away from `interior_point`. Flat-shaded if `normals` is nullptr.
static void add_face(mesh_builder *builder, surface_paint paint, vec3 *corners, vec3 *normals,
                     int count, vec3 interior_point) {
    vec3 face_normal = {};
    vec3 outward = {};
    for (int i = 0; i < count; i++) {
        vec3 edge_cross;
        glm_vec3_cross(corners[i], corners[(i + 1) % count], edge_cross);
        glm_vec3_add(face_normal, edge_cross, face_normal);
        glm_vec3_muladds(corners[i], 1 / (float)count, outward);
    }
    glm_vec3_sub(outward, interior_point, outward);
    builder->overflowed |= builder->vertex_count + (uint32_t)count > MAX_VERTICES;
    if (builder->overflowed || glm_vec3_norm(face_normal) < 1e-5F) {
        return;
    }
    const bool reverse_winding = glm_vec3_dot(face_normal, outward) < 0;
    glm_vec3_scale_as(face_normal, reverse_winding ? -1.F : 1.F, face_normal);
    const uint32_t first = builder->vertex_count;
    for (int i = 0; i < count; i++) {
        const int corner = reverse_winding ? count - 1 - i : i;
        thl_vertex *vertex = &builder->vertices[builder->vertex_count++];
        *vertex = (thl_vertex){
            .colour = {(uint8_t)(paint.rgb >> 16), (uint8_t)(paint.rgb >> 8), (uint8_t)paint.rgb},
            .paint = paint.is_tinted ? UINT8_MAX : 0};
        glm_vec3_copy(corners[corner], vertex->position);
        glm_vec3_copy(normals ? normals[corner] : face_normal, vertex->normal);
    }
    uint32_t *indices = builder->indices[paint.finish];
    uint32_t *index_count = &builder->index_counts[paint.finish];
    for (uint32_t i = first + 2; i < builder->vertex_count; i++) {
        indices[(*index_count)++] = first;
        indices[(*index_count)++] = i - 1;
        indices[(*index_count)++] = i;
    }
}

/// Compares the largest face of the solid's AABB with the LOD's minimum size.
static bool is_too_small(const mesh_builder *builder, vec3 min, vec3 max) {
    vec3 size;
    glm_vec3_sub(max, min, size);
    const float area = fmaxf(size[0] * size[1], fmaxf(size[0], size[1]) * size[2]);
    return area < builder->min_solid_size * builder->min_solid_size;
}

/// `normals` holds the side's per-corner normals for smooth shading, or is nullptr.
static void add_solid(mesh_builder *builder, surface_paint paint, const point3 *const ends[2],
                      const point3 *normals, int count, float x_sign) {
    vec3 rings[2][MAX_CORNERS];
    vec3 interior_point = {};
    vec3 min = {INFINITY, INFINITY, INFINITY};
    vec3 max = {-INFINITY, -INFINITY, -INFINITY};
    for (int i = 0; i < 2 * count; i++) {
        const point3 point = ends[i / count][i % count];
        float *corner = rings[i / count][i % count];
        glm_vec3_copy((vec3){x_sign * point.x, point.y, point.z}, corner);
        glm_vec3_muladds(corner, 0.5F / (float)count, interior_point);
        glm_vec3_minv(min, corner, min);
        glm_vec3_maxv(max, corner, max);
    }
    if (is_too_small(builder, min, max)) {
        return;
    }
    add_face(builder, paint, rings[0], nullptr, count, interior_point);
    add_face(builder, paint, rings[1], nullptr, count, interior_point);
    for (int i = 0; i < count; i++) {
        vec3 quad[4];
        vec3 quad_normals[4];
        for (int corner = 0; corner < 4; corner++) {
            const int ring_index = (i + (corner == 1 || corner == 2)) % count;
            const point3 normal = normals ? normals[ring_index] : (point3){};
            glm_vec3_copy(rings[corner / 2][ring_index], quad[corner]);
            glm_vec3_copy((vec3){x_sign * normal.x, normal.y, normal.z}, quad_normals[corner]);
        }
        add_face(builder, paint, quad, normals ? quad_normals : nullptr, 4, interior_point);
    }
}

static void add_mirrored_solid(mesh_builder *builder, surface_paint paint, const point3 *first,
                               const point3 *second, const point3 *normals, int count) {
    const point3 *const ends[2] = {first, second};
    add_solid(builder, paint, ends, normals, count, 1);
    if (builder->mirroring) {
        add_solid(builder, paint, ends, normals, count, -1);
    }
}

void mesh_add_loft(mesh_builder *builder, surface_paint paint, const point3 *first,
                   const point3 *second, int count) {
    add_mirrored_solid(builder, paint, first, second, nullptr, count);
}

void mesh_add_box(mesh_builder *builder, surface_paint paint, point3 min, point3 max) {
    mesh_add_extrusion(builder, paint, min.x, max.x,
                       PROFILE_ZY({min.z, min.y}, {max.z, min.y}, {max.z, max.y}, {min.z, max.y}));
}

void mesh_add_extrusion(mesh_builder *builder, surface_paint paint, float left, float right,
                        const float (*profile)[2], int count) {
    point3 ends[2][MAX_CORNERS] = {};
    for (int i = 0; i < count; i++) {
        ends[0][i] = (point3){left, profile[i][1], profile[i][0]};
        ends[1][i] = (point3){right, profile[i][1], profile[i][0]};
    }
    mesh_add_loft(builder, paint, ends[0], ends[1], count);
}

static point3 add_scaled(point3 from, point3 direction, float distance) {
    return (point3){from.x + direction.x * distance, from.y + direction.y * distance,
                    from.z + direction.z * distance};
}

void mesh_add_cylinder(mesh_builder *builder, surface_paint paint, point3 from, point3 to,
                       float from_radius, float to_radius, int sides) {
    vec3 axis = {to.x - from.x, to.y - from.y, to.z - from.z};
    const float taper = (from_radius - to_radius) / glm_vec3_norm(axis);
    vec3 tangent;
    vec3 bitangent;
    glm_vec3_normalize(axis);
    glm_vec3_crossn(axis, fabsf(axis[0]) < 0.9F ? (vec3){1, 0, 0} : (vec3){0, 1, 0}, tangent);
    glm_vec3_cross(axis, tangent, bitangent);
    const int count = sides < builder->max_sides ? sides : builder->max_sides;
    point3 ends[2][MAX_CORNERS] = {};
    point3 normals[MAX_CORNERS] = {};
    for (int i = 0; i < count; i++) {
        const float angle = 2 * GLM_PIf * ((float)i + 0.5F) / (float)count;
        const point3 direction = add_scaled(
            add_scaled((point3){}, (point3){tangent[0], tangent[1], tangent[2]}, cosf(angle)),
            (point3){bitangent[0], bitangent[1], bitangent[2]}, sinf(angle));
        ends[0][i] = add_scaled(from, direction, from_radius);
        ends[1][i] = add_scaled(to, direction, to_radius);
        normals[i] = add_scaled(direction, (point3){axis[0], axis[1], axis[2]}, taper);
    }
    add_mirrored_solid(builder, paint, ends[0], ends[1], sides > 4 ? normals : nullptr, count);
}

void mesh_add_blob(mesh_builder *builder, surface_paint paint, point3 centre, point3 radii,
                   uint64_t seed) {
    const int segment_count = builder->max_sides < 7 ? builder->max_sides : 7;
    const int band_count = (segment_count + 1) / 2;
    vec3 interior_point = {centre.x, centre.y, centre.z};
    if (is_too_small(builder, (vec3){-radii.x, -radii.y, -radii.z},
                     (vec3){radii.x, radii.y, radii.z})) {
        return;
    }
    for (int triangle = 0; triangle < 2 * segment_count * band_count; triangle++) {
        static const int CORNERS[2][3][2] = {{{0, 0}, {1, 0}, {0, 1}}, {{1, 0}, {1, 1}, {0, 1}}};
        vec3 corners[3];
        for (int i = 0; i < 3; i++) {
            const int band = triangle / 2 / segment_count + CORNERS[triangle % 2][i][1];
            const int segment = band % band_count
                                    ? (triangle / 2 + CORNERS[triangle % 2][i][0]) % segment_count
                                    : 0;
            const float azimuth =
                2 * GLM_PIf * ((float)segment + 0.5F * (float)band) / (float)segment_count;
            const float polar_angle = GLM_PIf * (float)band / (float)band_count;
            const float radius_scale = 0.82F + 0.36F * (float)get_random_at(seed, band, segment);
            corners[i][0] = centre.x + radius_scale * radii.x * sinf(polar_angle) * cosf(azimuth);
            corners[i][1] = centre.y + radius_scale * radii.y * cosf(polar_angle);
            corners[i][2] = centre.z + radius_scale * radii.z * sinf(polar_angle) * sinf(azimuth);
        }
        add_face(builder, paint, corners, nullptr, 3, interior_point);
    }
}
