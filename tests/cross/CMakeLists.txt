# What run.sh builds for each platform.
cmake_minimum_required(VERSION 4.4)
project(tidehaul_cross LANGUAGES C)

set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(TIDEHAUL_REFERENCE OFF)
set(TIDEHAUL_RENDER ON)
set(TIDEHAUL_CONTEXT ${WIN32})
set(TIDEHAUL_INSTALL ON)
set(TIDEHAUL_WERROR ON)
add_subdirectory(../.. tidehaul)
find_package(Threads REQUIRED)

add_subdirectory(../determinism determinism)
target_sources(test-stored-hash PRIVATE save_exchange.c)
target_compile_definitions(test-stored-hash PRIVATE thl_world_load=load_exchanged_save)
set_target_properties(test-stored-hash PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

# Debian has no KissFFT or format libraries for other platforms, so their users are only compiled.
file(GLOB_RECURSE unlinked ../../assets/*.c ../../reference/*.c)
add_library(unlinked OBJECT ${unlinked})
tidehaul_configure(unlinked)
target_include_directories(unlinked SYSTEM PRIVATE ${CMAKE_INCLUDE_PATH}/kissfft)
target_link_libraries(unlinked PRIVATE tidehaul::sim tidehaul_xxhash)

if(WIN32)
    add_executable(test-contexts contexts.c)
    tidehaul_configure(test-contexts)
    target_link_libraries(test-contexts PRIVATE tidehaul::context Threads::Threads)
endif()
