cmake_minimum_required(VERSION 4.4)
project(tidehaul VERSION 0.1.0 LANGUAGES C
    DESCRIPTION "Vehicles, an FFT ocean and 3D poses for colony and logistics games")

include(CMakeDependentOption)
option(TIDEHAUL_GPU "Offer the OpenGL back end" ON)
option(TIDEHAUL_REFERENCE "Offer the CPU back end" ON)
option(TIDEHAUL_ASSETS "Offer the file readers" ${PROJECT_IS_TOP_LEVEL})
cmake_dependent_option(TIDEHAUL_RENDER "Offer the renderer" ${PROJECT_IS_TOP_LEVEL} TIDEHAUL_GPU OFF)
cmake_dependent_option(TIDEHAUL_CONTEXT "Offer OpenGL contexts for programs that have none"
    ${PROJECT_IS_TOP_LEVEL} TIDEHAUL_GPU OFF)
# The programs call internal functions, which shared libraries do not export.
cmake_dependent_option(TIDEHAUL_PROGRAMS "Build the examples, benchmarks and tests"
    ${PROJECT_IS_TOP_LEVEL}
    "TIDEHAUL_REFERENCE;TIDEHAUL_ASSETS;TIDEHAUL_RENDER;TIDEHAUL_CONTEXT;NOT BUILD_SHARED_LIBS" OFF)
cmake_dependent_option(TIDEHAUL_FUZZ "Link the fuzz targets with libFuzzer" OFF TIDEHAUL_PROGRAMS OFF)
option(TIDEHAUL_INSTALL "Add rules to install the libraries" ${PROJECT_IS_TOP_LEVEL})
option(TIDEHAUL_WERROR "Treat warnings as errors" OFF)

include(cmake/Compiler.cmake)

if(PROJECT_IS_TOP_LEVEL)
    set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
    if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
        set(CMAKE_BUILD_TYPE Release CACHE STRING "The kind of build" FORCE)
    endif()
endif()

# A game's include paths may contain another glad, KissFFT or xxHash, which would shadow ours.
set_property(DIRECTORY PROPERTY INCLUDE_DIRECTORIES "")

include(cmake/Exports.cmake)
include(cmake/Targets.cmake)
include(cmake/Dependencies.cmake)
include(cmake/Shaders.cmake)

# Each library comes after those that it uses.
set(tidehaul_libraries sim)
foreach(part IN ITEMS reference gpu render assets context)
    string(TOUPPER ${part} name)
    if(TIDEHAUL_${name})
        list(APPEND tidehaul_libraries ${part})
    endif()
endforeach()
foreach(part IN LISTS tidehaul_libraries)
    string(REPLACE context gpu/context directory ${part})
    add_subdirectory(${directory})
endforeach()

if(TIDEHAUL_INSTALL)
    include(cmake/Install.cmake)
endif()

if(TIDEHAUL_PROGRAMS)
    enable_testing()
    add_subdirectory(examples)
    add_subdirectory(bench)
    add_subdirectory(tests)
endif()
