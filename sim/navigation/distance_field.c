#include "sim/navigation/distance_field.h"

#include "sim/core/compiler_hints.h"

static constexpr int32_t LOAD_WORK = 32;
static constexpr int32_t WAVEFRONT_ROWS_PER_WORK_UNIT = 4;
static constexpr int32_t SWEEP_WORK = 2 * THL_CLUSTER_AREA;
static constexpr int32_t TRACE_STEP_WORK = 6;
static constexpr int32_t MOVE_COUNT = 8;

/// The first four moves lead to preceding cells. The last four are their reverses, in the same
/// order.
static constexpr int32_t MOVE_X[MOVE_COUNT] = {-1, -1, 0, 1, 1, 1, 0, -1};
static constexpr int32_t MOVE_Z[MOVE_COUNT] = {0, -1, -1, -1, 0, 1, 1, 1};

/// The wavefront moves diagonally on alternate steps, so it is an octagon whose radius grows by
/// about this much per step.
static constexpr float WAVEFRONT_STEP_LENGTH = 1.04F;
static constexpr float DIAGONAL_LENGTH = 1.41421356F;

static inline float min_float(float a, float b) {
    return THL_MIN(a, b);
}

/// Returns false for a cell just outside the window.
static inline bool has_cell(const uint64_t *rows, int32_t x, int32_t z) {
    return (rows[z + 1] >> (x & THL_CHUNK_MASK)) & ((uint32_t)x < THL_CHUNK_TILES);
}

static inline const uint64_t *get_wavefront_rows(const thl_distance_field *field, uint32_t step) {
    return &field->reached[(size_t)step * (size_t)(field->size + 2)];
}

static inline int32_t get_cell_index(int32_t x, int32_t z) {
    return (z + 1) * THL_FIELD_STRIDE + x + 1;
}

static inline int32_t get_move_offset(int32_t move) {
    return MOVE_Z[move] * THL_FIELD_STRIDE + MOVE_X[move];
}

/// The chunks under a window's corners, by z and then x. Entries may be NULL or repeated.
typedef struct window_chunks {
    thl_nav_chunk *corners[2][2];
} window_chunks;

/// Returns whether `cell` lies in the chunk after that of `origin`, along one axis.
static inline bool is_in_next_chunk(int32_t origin, int32_t cell) {
    return (origin & THL_CHUNK_MASK) + cell >= THL_CHUNK_TILES;
}

static void compute_move_costs(thl_distance_field *field, const thl_nav_grid *grid,
                               const window_chunks *chunks) {
    const thl_grid_node origin = field->origin;
    float half_costs[THL_FIELD_CELL_COUNT];
    for (int32_t i = 0; i < THL_FIELD_CELL_COUNT; i++) {
        half_costs[i] = INFINITY;
    }
    for (int32_t z = 0; z < THL_CLUSTER_TILES; z++) {
        for (uint64_t row = field->node_rows[z + 1]; row; row &= row - 1) {
            const int32_t x = thl_find_lowest_bit(row);
            const thl_nav_chunk *chunk =
                chunks->corners[is_in_next_chunk(origin.z, z)][is_in_next_chunk(origin.x, x)];
            half_costs[get_cell_index(x, z)] =
                0.5F * (float)thl_get_tile_cost(grid, chunk, origin.x + x, origin.z + z);
        }
    }
    for (int32_t i = get_cell_index(0, 0); i < THL_FIELD_CELL_COUNT - 1; i++) {
        const float *above = &half_costs[i - THL_FIELD_STRIDE];
        const float left_corner =
            half_costs[i - 1] + above[0] < INFINITY ? DIAGONAL_LENGTH : INFINITY;
        const float right_corner =
            half_costs[i + 1] + above[0] < INFINITY ? DIAGONAL_LENGTH : INFINITY;
        field->move_costs[i][0] = half_costs[i] + half_costs[i - 1];
        field->move_costs[i][1] = (half_costs[i] + above[-1]) * left_corner;
        field->move_costs[i][2] = half_costs[i] + above[0];
        field->move_costs[i][3] = (half_costs[i] + above[1]) * right_corner;
    }
    for (int32_t move = 0; move < 4; move++) {
        field->move_costs[THL_FIELD_CELL_COUNT - 1][move] = INFINITY;
    }
}

uint32_t thl_get_window_cost(const thl_nav_grid *grid, thl_grid_node origin, int32_t size) {
    uint32_t min_cost = UINT8_MAX;
    uint32_t max_cost = 0;
    for (int32_t z = origin.z & ~THL_CLUSTER_MASK; z < origin.z + size; z += THL_CLUSTER_TILES) {
        for (int32_t x = origin.x & ~THL_CLUSTER_MASK; x < origin.x + size;
             x += THL_CLUSTER_TILES) {
            thl_grid_layer *grid_layer =
                thl_get_grid_layer(thl_nav_grid_get_chunk_at(grid, x, z), origin.layer);
            const uint32_t cost =
                grid_layer ? thl_get_cluster_at(grid_layer, x, z)->cost : THL_PLAIN_COST;
            min_cost = THL_MIN(min_cost, cost);
            max_cost = THL_MAX(max_cost, cost);
        }
    }
    return min_cost == max_cost ? min_cost : THL_MIXED_COST;
}

static inline uint64_t get_node_row(thl_nav_chunk *chunk, thl_layer layer, int32_t z) {
    const thl_grid_layer *grid_layer = thl_get_grid_layer(chunk, layer);
    return grid_layer ? grid_layer->node_bits[z & THL_CHUNK_MASK] : 0;
}

void thl_field_load_window(thl_distance_field *field, thl_cost_evaluator *evaluator,
                           thl_grid_node origin, int32_t size) {
    window_chunks chunks;
    for (int32_t corner = 0; corner < 4; corner++) {
        chunks.corners[corner >> 1][corner & 1] =
            thl_nav_grid_get_chunk_at(evaluator->grid, origin.x + (corner & 1) * (size - 1),
                                      origin.z + (corner >> 1) * (size - 1));
    }
    field->origin = origin;
    field->size = size;
    field->max_steps = (uint32_t)(THL_WAVEFRONT_MAX_ROWS / (size + 2)) - 1;
    field->cost = thl_get_window_cost(evaluator->grid, origin, size);
    const int32_t shift = origin.x & THL_CHUNK_MASK;
    const uint64_t column_mask = thl_get_range_mask(0, size - 1);
    uint64_t common_columns = column_mask;
    for (int32_t z = 0; z < size; z++) {
        thl_nav_chunk *const *pair = chunks.corners[is_in_next_chunk(origin.z, z)];
        uint64_t row = get_node_row(pair[0], origin.layer, origin.z + z) >> shift;
        if (is_in_next_chunk(origin.x, size - 1)) {
            row |= get_node_row(pair[1], origin.layer, origin.z + z) << (THL_CHUNK_TILES - shift);
        }
        field->node_rows[z + 1] = row & column_mask;
        common_columns &= row;
    }
    field->node_rows[size + 1] = 0;
    field->kind = common_columns == column_mask ? THL_FIELD_UNOBSTRUCTED : THL_FIELD_WAVEFRONT;
    evaluator->work += LOAD_WORK;
    if (field->cost == THL_MIXED_COST) {
        field->kind = THL_FIELD_SWEPT;
        compute_move_costs(field, evaluator->grid, &chunks);
        evaluator->work += SWEEP_WORK;
    }
}

/// Writes the next step of the wavefront to `to`. Returns whether it reached a new cell.
static inline bool step_wavefront(const uint64_t *restrict node_rows, const uint64_t *restrict from,
                                  uint64_t *restrict to, int32_t size, bool diagonally) {
    uint64_t growth = 0;
    for (int32_t z = 1; z <= size; z++) {
        const uint64_t up = from[z - 1] & node_rows[z];
        const uint64_t down = from[z + 1] & node_rows[z];
        const uint64_t diagonal = (((up << 1) | (up >> 1)) & node_rows[z - 1]) |
                                  (((down << 1) | (down >> 1)) & node_rows[z + 1]);
        to[z] =
            (from[z] | (from[z] << 1) | (from[z] >> 1) | up | down | (diagonally ? diagonal : 0)) &
            node_rows[z];
        growth |= to[z] ^ from[z];
    }
    to[0] = to[size + 1] = 0;
    return growth;
}

static void propagate_wavefront(thl_distance_field *field, thl_cost_evaluator *evaluator) {
    const int32_t size = field->size;
    const ptrdiff_t stride = size + 2;
    uint64_t *rows = field->reached;
    memset(rows, 0, (size_t)stride * sizeof *rows);
    rows[field->sources[0].z + 1] = UINT64_C(1) << field->sources[0].x;

    uint32_t step = 0;
    while (step < field->max_steps &&
           (step % 2 ? step_wavefront(field->node_rows, rows, rows + stride, size, false)
                     : step_wavefront(field->node_rows, rows, rows + stride, size, true))) {
        rows += stride;
        step++;
    }
    field->step_count = step;
    evaluator->work += step * (uint32_t)size / WAVEFRONT_ROWS_PER_WORK_UNIT;
}

/// Relaxes a cell's `costs` from four neighbours, and flags in `improved` each lane that decreased.
/// `previous_costs` holds the costs of the preceding cell on entry, and those of this cell on
/// return.
static inline void relax_cell(float *restrict costs, float *restrict previous_costs,
                              const float *restrict row, ptrdiff_t stride,
                              const float move_costs[4], int32_t *restrict improved) {
    const float horizontal_cost = move_costs[0];
    const float back_diagonal_cost = move_costs[1];
    const float vertical_cost = move_costs[2];
    const float forward_diagonal_cost = move_costs[3];
    THL_NO_UNROLL
    for (ptrdiff_t lane = 0; lane < THL_FIELD_MAX_SOURCES; lane++) {
        const float diagonal = min_float(row[lane - stride] + back_diagonal_cost,
                                         row[lane + stride] + forward_diagonal_cost);
        // The preceding cell comes last, which shortens the loop-carried dependency.
        const float best =
            min_float(min_float(diagonal, min_float(row[lane] + vertical_cost, costs[lane])),
                      previous_costs[lane] + horizontal_cost);
        // A decrease due only to rounding must not count, or it would cause further sweeps.
        improved[lane] |= -(best + 0.25F < costs[lane]);
        costs[lane] = previous_costs[lane] = best;
    }
}

/// Relaxes every cell from the neighbours that precede it in `direction`. Returns whether any
/// improved.
static inline bool sweep_cells(thl_distance_field *field, int32_t direction) {
    int32_t improved[THL_FIELD_MAX_SOURCES] = {};
    for (int32_t line = 0; line < THL_CLUSTER_TILES; line++) {
        const int32_t z = direction > 0 ? line : THL_CLUSTER_MASK - line;
        const uint64_t row = field->node_rows[z + 1];
        if (!row) {
            continue;
        }
        const int32_t first = get_cell_index(thl_find_lowest_bit(row), z);
        const int32_t last = get_cell_index(thl_find_highest_bit(row), z);
        const int32_t start = direction > 0 ? first : last;
        float previous_costs[THL_FIELD_MAX_SOURCES];
        memcpy(previous_costs, field->costs[start - direction], sizeof previous_costs);
        for (int32_t i = start; i >= first && i <= last; i += direction) {
            float move_costs[4];
            for (int32_t move = 0; move < 4; move++) {
                move_costs[move] =
                    field->move_costs[direction > 0 ? i : i - get_move_offset(move)][move];
            }
            relax_cell(field->costs[i], previous_costs,
                       &field->costs[0][0] +
                           (ptrdiff_t)(i - direction * THL_FIELD_STRIDE) * THL_FIELD_MAX_SOURCES,
                       (ptrdiff_t)direction * THL_FIELD_MAX_SOURCES, move_costs, improved);
        }
    }
    int32_t any_improved = 0;
    for (int32_t lane = 0; lane < THL_FIELD_MAX_SOURCES; lane++) {
        any_improved |= improved[lane];
    }
    return any_improved;
}

static void propagate_sweeps(thl_distance_field *field, thl_cost_evaluator *evaluator,
                             uint32_t count) {
    for (int32_t i = 0; i < THL_FIELD_CELL_COUNT; i++) {
        for (int32_t lane = 0; lane < THL_FIELD_MAX_SOURCES; lane++) {
            field->costs[i][lane] = INFINITY;
        }
    }
    for (uint32_t lane = 0; lane < count; lane++) {
        field->costs[get_cell_index(field->sources[lane].x, field->sources[lane].z)][lane] = 0;
    }
    sweep_cells(field, 1);
    do {
        evaluator->work += 2 * SWEEP_WORK;
    } while (sweep_cells(field, -1) && sweep_cells(field, 1));
}

uint32_t thl_field_propagate(thl_distance_field *field, thl_cost_evaluator *evaluator,
                             const thl_local_cell *sources, uint32_t count) {
    count = THL_MIN(count, field->kind == THL_FIELD_WAVEFRONT ? 1U : THL_FIELD_MAX_SOURCES);
    memcpy(field->sources, sources, count * sizeof *sources);
    if (field->kind == THL_FIELD_WAVEFRONT) {
        propagate_wavefront(field, evaluator);
    } else if (field->kind == THL_FIELD_SWEPT) {
        propagate_sweeps(field, evaluator, count);
    }
    return count;
}

bool thl_field_is_reachable(const thl_distance_field *field, uint32_t source, thl_local_cell cell) {
    if (field->kind == THL_FIELD_SWEPT) {
        return field->costs[get_cell_index(cell.x, cell.z)][source] < INFINITY;
    }
    return field->kind == THL_FIELD_UNOBSTRUCTED ||
           has_cell(get_wavefront_rows(field, field->step_count), cell.x, cell.z);
}

static uint32_t find_arrival_step(const thl_distance_field *field, thl_local_cell cell) {
    uint32_t first = 0;
    for (uint32_t count = field->step_count + 1; count > 1; count -= count / 2) {
        first += has_cell(get_wavefront_rows(field, first + count / 2 - 1), cell.x, cell.z)
                     ? 0
                     : count / 2;
    }
    return first;
}

float thl_field_get_cost(const thl_distance_field *field, uint32_t source, thl_local_cell cell) {
    if (field->kind == THL_FIELD_SWEPT) {
        return field->costs[get_cell_index(cell.x, cell.z)][source];
    }
    if (!thl_field_is_reachable(field, source, cell)) {
        return INFINITY;
    }
    const thl_local_cell from = field->sources[source];
    const float straight_length = thl_hypot(cell.x - from.x, cell.z - from.z);
    const float wavefront_length =
        field->kind == THL_FIELD_WAVEFRONT
            ? WAVEFRONT_STEP_LENGTH * (float)find_arrival_step(field, cell)
            : 0;
    return THL_MAX(straight_length, wavefront_length) * (float)field->cost;
}

/// Returns the 3 by 3 cells around (x, z) as 9 bits, ordered by z and then x.
static inline uint32_t get_neighbourhood_bits(const uint64_t *rows, int32_t x, int32_t z) {
    uint32_t cells = 0;
    for (int32_t row = 0; row < 3; row++) {
        cells |= (uint32_t)((x > 0 ? rows[z + row] >> (x - 1) : rows[z + row] << 1) & 7U)
                 << (3 * row);
    }
    return cells;
}

/// Of the moves to a cell that the wavefront reached earlier, returns the one best aligned with the
/// direction to the source. Updates `step` to that cell's arrival step.
static int32_t find_move_against_wavefront(const thl_distance_field *field, int32_t x, int32_t z,
                                           uint32_t *step) {
    const uint32_t reached_before =
        get_neighbourhood_bits(get_wavefront_rows(field, *step - 1), x, z);
    const uint32_t nodes = get_neighbourhood_bits(field->node_rows, x, z);
    const int32_t to_x = field->sources[0].x - x;
    const int32_t to_z = field->sources[0].z - z;
    int32_t best = 0;
    for (int32_t move = 0; move < MOVE_COUNT; move++) {
        const int32_t dx = MOVE_X[move];
        const int32_t dz = MOVE_Z[move];
        const uint32_t is_legal = (reached_before >> (4 + dx + 3 * dz)) & (nodes >> (4 + dx)) &
                                  (nodes >> (4 + 3 * dz)) & 1U;
        const int32_t alignment = (dx * to_x + dz * to_z) * (move & 1 ? 5 : 7);
        const int32_t score =
            (int32_t)is_legal * ((alignment + THL_CLUSTER_AREA) * MOVE_COUNT + move);
        best = THL_MAX(best, score);
    }
    const int32_t move = best % MOVE_COUNT;
    do {
        --*step;
    } while (*step > 0 &&
             has_cell(get_wavefront_rows(field, *step - 1), x + MOVE_X[move], z + MOVE_Z[move]));
    return move;
}

static int32_t find_cheapest_move(const thl_distance_field *field, uint32_t source, int32_t x,
                                  int32_t z) {
    const int32_t index = get_cell_index(x, z);
    float min_cost = INFINITY;
    int32_t best = 0;
    for (int32_t move = 0; move < MOVE_COUNT; move++) {
        const int32_t next = index + get_move_offset(move);
        const float cost =
            field->costs[next][source] + field->move_costs[move < 4 ? index : next][move & 3];
        best = cost < min_cost ? move : best;
        min_cost = min_float(cost, min_cost);
    }
    return best;
}

uint32_t thl_field_trace_path(const thl_distance_field *field, thl_cost_evaluator *evaluator,
                              uint32_t source, thl_local_cell cell, thl_grid_node *corners) {
    const thl_local_cell end = field->sources[source];
    uint32_t count = 0;
    corners[count++] = thl_field_cell_to_node(field, cell);
    uint32_t step = field->kind == THL_FIELD_WAVEFRONT ? find_arrival_step(field, cell) : 0;
    int32_t previous = -1;
    while (field->kind != THL_FIELD_UNOBSTRUCTED && (cell.x != end.x || cell.z != end.z)) {
        const int32_t move = field->kind == THL_FIELD_WAVEFRONT
                                 ? find_move_against_wavefront(field, cell.x, cell.z, &step)
                                 : find_cheapest_move(field, source, cell.x, cell.z);
        corners[count] = thl_field_cell_to_node(field, cell);
        count += previous >= 0 && move != previous;
        previous = move;
        cell = (thl_local_cell){(uint8_t)(cell.x + MOVE_X[move]), (uint8_t)(cell.z + MOVE_Z[move])};
        evaluator->work += TRACE_STEP_WORK;
    }
    corners[count++] = thl_field_cell_to_node(field, end);
    return count;
}
