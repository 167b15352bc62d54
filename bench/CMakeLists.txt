# The harness, which needs no OpenGL without device.c. The tests and the cuFFT program link it too.
file(GLOB harness_sources CONFIGURE_DEPENDS harness/*.c)
list(FILTER harness_sources EXCLUDE REGEX "/device\\.c$")
add_library(tidehaul_bench_base STATIC ${harness_sources})
tidehaul_configure(tidehaul_bench_base)
target_compile_definitions(tidehaul_bench_base PUBLIC _POSIX_C_SOURCE=200809L)
target_link_libraries(tidehaul_bench_base PUBLIC tidehaul_command_line tidehaul::reference)

# Grid maps and route validation, shared with the tests.
file(GLOB grid_map_sources CONFIGURE_DEPENDS routes/*.c)
list(FILTER grid_map_sources EXCLUDE REGEX "_benchmarks?\\.c$")
add_library(tidehaul_grid_maps STATIC ${grid_map_sources})
tidehaul_configure(tidehaul_grid_maps)
target_link_libraries(tidehaul_grid_maps PUBLIC tidehaul::sim PRIVATE tidehaul_xxhash)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
list(REMOVE_ITEM sources
    ${harness_sources} ${grid_map_sources} ${CMAKE_CURRENT_SOURCE_DIR}/ocean/cufft_main.c)
add_executable(tidehaul-bench ${sources})
tidehaul_configure(tidehaul-bench)
file(GLOB_RECURSE shaders CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.comp *.frag *.vert)
tidehaul_embed_shaders(tidehaul-bench ${CMAKE_CURRENT_SOURCE_DIR} ${shaders})
target_link_libraries(tidehaul-bench
    PRIVATE tidehaul_bench_base tidehaul_grid_maps tidehaul_scenes tidehaul::assets tidehaul::context
    PkgConfig::tidehaul_formats)

# Detour is C++, which nothing else in the project needs.
include(CheckLanguage)
check_language(CXX)
find_path(TIDEHAUL_DETOUR_DIR DetourCrowd.h PATH_SUFFIXES recastnavigation)
find_library(TIDEHAUL_DETOUR Detour)
find_library(TIDEHAUL_DETOUR_CROWD DetourCrowd)
if(CMAKE_CXX_COMPILER AND TIDEHAUL_DETOUR_DIR AND TIDEHAUL_DETOUR AND TIDEHAUL_DETOUR_CROWD)
    enable_language(CXX)
    target_sources(tidehaul-bench PRIVATE traffic/detour.cpp)
    target_compile_definitions(tidehaul-bench PRIVATE HAVE_DETOUR)
    target_include_directories(tidehaul-bench SYSTEM PRIVATE ${TIDEHAUL_DETOUR_DIR})
    target_link_libraries(tidehaul-bench PRIVATE ${TIDEHAUL_DETOUR_CROWD} ${TIDEHAUL_DETOUR})
endif()

find_package(CUDAToolkit QUIET)
if(TARGET CUDA::cufft AND TARGET CUDA::cudart)
    add_executable(tidehaul-bench-cufft ocean/cufft_main.c ocean/scene.c)
    tidehaul_configure(tidehaul-bench-cufft)
    target_link_libraries(tidehaul-bench-cufft
        PRIVATE tidehaul_bench_base kissfft::kissfft-float CUDA::cufft CUDA::cudart)
    add_dependencies(tidehaul-bench tidehaul-bench-cufft)
endif()
target_compile_definitions(tidehaul-bench PRIVATE HAVE_CUFFT=$<TARGET_EXISTS:tidehaul-bench-cufft>)

# The program fails if any variant's output is wrong, and never because of a time.
add_test(NAME bench_outputs_match_the_reference COMMAND tidehaul-bench --quick)
set_tests_properties(bench_outputs_match_the_reference PROPERTIES LABELS release-only TIMEOUT 1800)
