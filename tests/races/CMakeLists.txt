# This directory is also a standalone project, since ThreadSanitizer cannot share a build with the
# other sanitizers.
cmake_minimum_required(VERSION 4.4)

if(CMAKE_SOURCE_DIR STREQUAL CMAKE_CURRENT_SOURCE_DIR)
    project(tidehaul_races LANGUAGES C)
    string(APPEND CMAKE_C_FLAGS " -fsanitize=thread -O1 -g")
    set(TIDEHAUL_CONTEXT ON)
    add_subdirectory(../.. tidehaul)
    find_package(Threads REQUIRED)
    add_executable(test-races)
else()
    add_test(NAME races/thread-sanitizer COMMAND ${CMAKE_CTEST_COMMAND}
        --build-and-test ${CMAKE_CURRENT_SOURCE_DIR} ${CMAKE_CURRENT_BINARY_DIR}/sanitized
        --build-generator ${CMAKE_GENERATOR} --build-noclean
        --build-options -DCMAKE_C_COMPILER=${CMAKE_C_COMPILER}
        # Older sanitizers fail under the address randomisation of newer kernels.
        --test-command setarch --addr-no-randomize ./test-races)
    # The library has no mutex, so any mutex report is about the driver.
    set(options halt_on_error=1:report_mutex_bugs=0)
    set_tests_properties(races/thread-sanitizer PROPERTIES LABELS "gl;release-only" TIMEOUT 600
        ENVIRONMENT TSAN_OPTIONS=${options}:suppressions=${CMAKE_CURRENT_SOURCE_DIR}/drivers.supp)
    # Never built here: it gives clang-tidy its compile command.
    add_executable(test-races EXCLUDE_FROM_ALL)
endif()

target_sources(test-races PRIVATE races.c ../support/task_system.c)
tidehaul_configure(test-races)
target_link_libraries(test-races PRIVATE tidehaul::context tidehaul::reference Threads::Threads)
