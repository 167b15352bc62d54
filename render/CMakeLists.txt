file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
tidehaul_add_library(render ${sources})

set(root ${PROJECT_SOURCE_DIR}/shaders)
file(GLOB shaders CONFIGURE_DEPENDS RELATIVE ${root} ${root}/*/*.comp ${root}/*/*.vert ${root}/*/*.frag)
tidehaul_embed_shaders(tidehaul_render ${root} ${shaders})
target_link_libraries(tidehaul_render PUBLIC tidehaul::gpu PRIVATE tidehaul_glad tidehaul_cglm)
