file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
tidehaul_add_library(assets ${sources})
target_link_libraries(tidehaul_assets
    PUBLIC tidehaul::sim PRIVATE PkgConfig::tidehaul_formats tidehaul_xxhash)
