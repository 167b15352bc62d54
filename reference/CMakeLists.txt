tidehaul_add_library(reference
    wave_fields.c point_queries.c raycast.c reference.c sampling.c height_bounds.c pose_history.c parallel_for.c water.c)
target_link_libraries(tidehaul_reference PUBLIC tidehaul::sim PRIVATE kissfft::kissfft-float)
