find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)
pkg_check_modules(criterion REQUIRED IMPORTED_TARGET criterion)
pkg_check_modules(spng REQUIRED IMPORTED_TARGET spng)

set(TIDEHAUL_TEST_DATA ${PROJECT_SOURCE_DIR}/../shared/data CACHE PATH
    "Directory of real data for the tests. Tests that need it are skipped if it is absent.")

# Registers a script. It compiles what it needs itself, so the sanitizer build skips it.
function(tidehaul_add_script_test name label script)
    add_test(NAME ${name} COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/${script} ${ARGN})
    set_tests_properties(${name} PROPERTIES LABELS "${label};release-only" TIMEOUT 900
        ENVIRONMENT CC=${CMAKE_C_COMPILER})
endfunction()

add_subdirectory(support)
add_subdirectory(determinism)
add_subdirectory(fuzz)
add_subdirectory(packaging)
add_subdirectory(races)
tidehaul_add_script_test(docs/code cpu docs/compile.sh)
tidehaul_add_script_test(architecture/check cpu architecture/test_check.py)

add_custom_target(check-architecture VERBATIM
    COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/architecture/check.py ${PROJECT_SOURCE_DIR} ${PROJECT_BINARY_DIR})
list(TRANSFORM tidehaul_libraries PREPEND tidehaul_ OUTPUT_VARIABLE library_targets)
add_dependencies(check-architecture ${library_targets})

# Each directory that has C files and no CMakeLists.txt becomes the executable test-DIRECTORY.
file(GLOB subsystems CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */*.c)
list(TRANSFORM subsystems REPLACE "/.*" "")
list(REMOVE_DUPLICATES subsystems)
set(registration "include([[${CMAKE_CURRENT_SOURCE_DIR}/RegisterSuites.cmake]])\n")
foreach(subsystem IN LISTS subsystems)
    if(EXISTS ${CMAKE_CURRENT_SOURCE_DIR}/${subsystem}/CMakeLists.txt)
        continue()
    endif()
    set(target test-${subsystem})
    file(GLOB sources ${subsystem}/*.c)
    add_executable(${target} ${sources})
    tidehaul_configure(${target})
    set_target_properties(${target} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
    target_link_libraries(${target} PRIVATE tidehaul_test_support)
    string(APPEND registration "tidehaul_register_suites(${subsystem} [[$<TARGET_FILE:${target}>]])\n")
endforeach()
file(GENERATE OUTPUT suites.cmake CONTENT "${registration}")
set_property(DIRECTORY APPEND PROPERTY TEST_INCLUDE_FILES ${CMAKE_CURRENT_BINARY_DIR}/suites.cmake)

# The libraries, programs and paths that a subsystem needs besides tests/support.
target_link_libraries(test-assets PRIVATE PkgConfig::tidehaul_formats)
target_compile_definitions(test-assets PRIVATE
    TEST_MAPS="${CMAKE_CURRENT_SOURCE_DIR}/assets/maps"
    BROWSE_SCRIPT="${CMAKE_CURRENT_SOURCE_DIR}/assets/browse.sh")
add_dependencies(test-assets tidehaul-demo)

target_link_libraries(test-bench PRIVATE tidehaul_bench_base)
target_compile_definitions(test-bench PRIVATE BENCH="'$<TARGET_FILE:tidehaul-bench>'")
add_dependencies(test-bench tidehaul-bench)

target_compile_definitions(test-examples PRIVATE
    NM="${CMAKE_NM}"
    PROGRAMS="$<TARGET_FILE_DIR:tidehaul-fleet>"
    FIRST_EXAMPLE_OBJECT="'$<TARGET_OBJECTS:tidehaul-own-poses>'")
add_dependencies(test-examples
    tidehaul-fleet tidehaul-own-poses tidehaul-own-water tidehaul-sdl-host tidehaul-server)

target_link_libraries(test-navigation PRIVATE tidehaul_grid_maps)

list(TRANSFORM library_targets REPLACE ".+" "'$<TARGET_FILE:\\0>'" OUTPUT_VARIABLE libraries)
list(JOIN libraries " " libraries)
target_compile_definitions(test-programs PRIVATE
    NM="${CMAKE_NM}"
    LIBRARIES="${libraries}"
    PLAY_SCRIPT="${CMAKE_CURRENT_SOURCE_DIR}/programs/play.sh")
add_dependencies(test-programs tidehaul-demo tidehaul-own-poses)

target_link_libraries(test-reference PRIVATE kissfft::kissfft-float)

add_dependencies(test-sprites tidehaul-colony)

target_compile_definitions(test-world PRIVATE OLD_SAVES="${CMAKE_CURRENT_SOURCE_DIR}/world")
