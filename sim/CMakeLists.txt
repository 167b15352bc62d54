file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
tidehaul_add_library(sim ${sources})
target_link_libraries(tidehaul_sim PUBLIC $<$<BOOL:${UNIX}>:m> PRIVATE tidehaul_xxhash)
set_source_files_properties(core/version.c PROPERTIES
    COMPILE_DEFINITIONS THL_BUILT_VERSION="${PROJECT_VERSION}")
