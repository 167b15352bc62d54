file(GLOB sources CONFIGURE_DEPENDS *.c gl/*.c scene/*.c)
tidehaul_add_library(gpu ${sources} $<TARGET_OBJECTS:tidehaul_glad_code>)
tidehaul_embed_shaders(tidehaul_gpu ${PROJECT_SOURCE_DIR}/shaders ocean.comp poses.comp
    point_queries.comp raycast.comp wave_mips.comp sampling.glsl)
target_link_libraries(tidehaul_gpu PUBLIC tidehaul::sim PRIVATE tidehaul_glad)
