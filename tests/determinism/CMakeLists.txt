# This directory is also a standalone project, which builds only the simulation with either compiler.
cmake_minimum_required(VERSION 4.4)
cmake_path(SET root NORMALIZE ${CMAKE_CURRENT_SOURCE_DIR}/../..)

if(CMAKE_SOURCE_DIR STREQUAL CMAKE_CURRENT_SOURCE_DIR)
    project(tidehaul_determinism LANGUAGES C)
    set(TIDEHAUL_GPU OFF)
    set(TIDEHAUL_REFERENCE OFF)
    add_subdirectory(${root} tidehaul)
    find_package(Threads REQUIRED)
else()
    # Each name is resolved when its tests run, so a missing compiler fails them.
    set(TIDEHAUL_TEST_GCC gcc CACHE STRING "The GCC that must reach the stored hash")
    set(TIDEHAUL_TEST_CLANG clang-22 CACHE STRING "The Clang that must reach the stored hash")
    foreach(compiler IN ITEMS gcc clang)
        string(TOUPPER TIDEHAUL_TEST_${compiler} compiler_variable)
        foreach(level IN ITEMS O0 O3)
            set(name determinism/${compiler}-${level})
            add_test(NAME ${name} COMMAND ${CMAKE_CTEST_COMMAND}
                --build-and-test
                    ${CMAKE_CURRENT_SOURCE_DIR} ${CMAKE_CURRENT_BINARY_DIR}/${compiler}-${level}
                --build-generator ${CMAKE_GENERATOR} --build-noclean
                --build-options -DCMAKE_C_COMPILER=${${compiler_variable}}
                    -DCMAKE_C_FLAGS=-${level} -DCMAKE_BUILD_TYPE=None
                --test-command test-stored-hash)
            set_tests_properties(${name} PROPERTIES LABELS "cpu;release-only" TIMEOUT 600)
        endforeach()
    endforeach()
endif()

set(scenes archipelago.c bridges.c fleet.c haul_jobs.c island.c railway.c scene_layout.c)
list(TRANSFORM scenes PREPEND ${root}examples/scenes/)
add_library(tidehaul_haul_scene STATIC ${scenes})
tidehaul_configure(tidehaul_haul_scene)
target_link_libraries(tidehaul_haul_scene PUBLIC tidehaul::sim tidehaul_xxhash)

add_executable(test-stored-hash stored_hash.c ../support/task_system.c)
tidehaul_configure(test-stored-hash)
set_target_properties(test-stored-hash PROPERTIES
    RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(test-stored-hash PRIVATE tidehaul_haul_scene Threads::Threads)
