file(GLOB sources CONFIGURE_DEPENDS *.c)
add_library(tidehaul_scenes STATIC ${sources})
tidehaul_configure(tidehaul_scenes)
target_link_libraries(tidehaul_scenes
    PUBLIC tidehaul::render tidehaul_glad tidehaul_xxhash tidehaul_cglm)
