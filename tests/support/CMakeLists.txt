file(GLOB sources CONFIGURE_DEPENDS *.c)
add_library(tidehaul_test_support STATIC ${sources})
tidehaul_configure(tidehaul_test_support)
target_compile_definitions(tidehaul_test_support
    PUBLIC
        _XOPEN_SOURCE=700
        DEMO="$<TARGET_FILE:tidehaul-demo>"
        OWN_POSES="$<TARGET_FILE:tidehaul-own-poses>"
    PRIVATE TEST_DATA="${TIDEHAUL_TEST_DATA}")
target_link_libraries(tidehaul_test_support PUBLIC
    tidehaul_scenes tidehaul::assets tidehaul::context tidehaul::reference
    PkgConfig::criterion PkgConfig::spng Threads::Threads)
