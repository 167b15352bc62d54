# Registers each Criterion suite with CTest, as SUBSYSTEM/SUITE.BACKEND for each of its back ends.
#
# CTest includes this file when it starts, and reads the SUITE lines from the sources. Unlike
# discover_tests, that works when only some of the executables have been built.

# support/lift_fixture.c and support/gl_context.c read the TIDEHAUL_ variables.
set(cpu_environment TIDEHAUL_TEST_REFERENCE=1)
set(gl_environment "")
set(zink_environment
    TIDEHAUL_TEST_RENDERER=zink
    LIBGL_ALWAYS_SOFTWARE=1 MESA_LOADER_DRIVER_OVERRIDE=zink GALLIUM_DRIVER=zink
    # Prevents other vendors' EGL devices from being selected first.
    __EGL_VENDOR_LIBRARY_FILENAMES=/usr/share/glvnd/egl_vendor.d/50_mesa.json
    # On a software device, Zink would recompile a shader for each value of its uniforms.
    ZINK_INLINE_UNIFORMS=0)
set(leak_options suppressions=${CMAKE_CURRENT_LIST_DIR}/leaks.supp:print_suppressions=0)

# Sets `result` to the flags of the suite in `source`, or to an empty list if it has no tests.
function(tidehaul_read_suite_flags source result)
    cmake_path(GET source STEM suite)
    file(READ ${source} text)
    # A test in any other suite would match no filter, and would never run.
    string(REGEX MATCHALL "\n(Test|SUITE)\\([a-z0-9_]+" declarations "${text}")
    set(mismatches ${declarations})
    list(FILTER mismatches EXCLUDE REGEX "\\(${suite}$")
    if(NOT declarations)
        set(${result} "" PARENT_SCOPE)
    elseif(NOT mismatches AND text MATCHES "\nSUITE\\(${suite},([A-Z_| \n]+)[,)]")
        string(REGEX MATCHALL "[A-Z_]+" flags "${CMAKE_MATCH_1}")
        set(${result} ${flags} PARENT_SCOPE)
    else()
        message(FATAL_ERROR "${source} must declare SUITE(${suite}, FLAGS), and use it in each Test")
    endif()
endfunction()

function(tidehaul_register_suites subsystem executable)
    cmake_path(GET executable PARENT_PATH binary_directory)
    file(GLOB sources ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/${subsystem}/*.c)
    foreach(source IN LISTS sources)
        cmake_path(GET source STEM suite)
        tidehaul_read_suite_flags(${source} flags)
        foreach(backend IN ITEMS cpu gl zink)
            string(TOUPPER ON_${backend} backend_flag)
            if(NOT backend_flag IN_LIST flags)
                continue()
            endif()
            set(labels ${backend})
            if("RELEASE_ONLY" IN_LIST flags OR (backend STREQUAL "zink" AND "ZINK_RELEASE_ONLY" IN_LIST flags))
                list(APPEND labels release-only)
            endif()
            set(environment ${${backend}_environment} LSAN_OPTIONS=${leak_options})
            if(backend STREQUAL "zink")
                list(APPEND environment XDG_RUNTIME_DIR=${binary_directory})
            endif()
            set(name ${subsystem}/${suite}.${backend})
            add_test(${name} ${executable} --filter ${suite}/* --jobs 1 --verbose)
            # Criterion counts a test as passed before its process cleans up and exits.
            set_tests_properties(${name} PROPERTIES
                LABELS "${labels}" ENVIRONMENT "${environment}" TIMEOUT 1200
                FAIL_REGULAR_EXPRESSION "Sanitizer;runtime error;OpenGL says;crashed during")
        endforeach()
    endforeach()
endfunction()
