tidehaul_add_script_test(packaging/static gl paths.sh static)
tidehaul_add_script_test(packaging/shared gl paths.sh shared)
tidehaul_add_script_test(packaging/headers cpu headers.sh)
tidehaul_add_script_test(packaging/requirements cpu requirements.sh)

# Never built: it gives these files the compile commands that clang-tidy needs.
add_library(tidehaul_packaging_lint OBJECT EXCLUDE_FROM_ALL
    game/game.c game/haul.c game/server.c own_kiss_fft.c)
tidehaul_configure(tidehaul_packaging_lint)
target_link_libraries(tidehaul_packaging_lint PRIVATE tidehaul::sim kissfft::kissfft-float)
