// Point queries on the CPU. The GPU counterpart is shaders/point_queries.comp.
#ifndef THL_REFERENCE_POINT_QUERIES_H
#define THL_REFERENCE_POINT_QUERIES_H

#include "reference/sampling.h"
#include "sim/lift/packed_query.h"

/// `count` is at most THL_WATER_SAMPLE_BLOCK_SIZE. `requested_fields` is a mask of thl_ask bits.
void thl_query_points(const thl_query_scene *scene, const thl_point *points, uint32_t count,
                      uint32_t requested_fields, thl_point_answer *answers);

#endif
