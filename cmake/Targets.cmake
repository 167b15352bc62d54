# The settings that every target of the project shares.
function(tidehaul_configure target)
    set_target_properties(${target} PROPERTIES
        C_STANDARD 23 C_STANDARD_REQUIRED ON C_EXTENSIONS OFF UNITY_BUILD OFF
        CXX_STANDARD 23 CXX_STANDARD_REQUIRED ON CXX_EXTENSIONS OFF CXX_SCAN_FOR_MODULES OFF)
    target_include_directories(${target} PRIVATE ${tidehaul_SOURCE_DIR})
    if(MSVC) # clang-cl
        target_compile_definitions(${target} PRIVATE _CRT_SECURE_NO_WARNINGS)
        target_compile_options(${target} PRIVATE /fp:precise /clang:-ffp-contract=off)
    else()
        target_compile_options(${target} PRIVATE
            -Wall -Wextra -Wconversion -Wshadow -Wpedantic
            "$<$<COMPILE_LANGUAGE:C>:-Wstrict-prototypes;-Wmissing-prototypes>"
            # Integer constants are enumerators, as the public headers define no macros.
            $<$<COMPILE_LANG_AND_ID:C,Clang>:-Wno-enum-float-conversion>
            # MinGW's isfinite and isnan trigger this warning.
            $<$<BOOL:${MINGW}>:-Wno-float-conversion>
            $<$<BOOL:${TIDEHAUL_WERROR}>:-Werror>
            # A game's -ffast-math, or fused multiply-adds, would break determinism.
            -fno-fast-math -ffp-contract=off
            # Neither changes a result, and without them sqrtf and comparisons do not vectorise.
            -fno-math-errno -fno-trapping-math)
    endif()
endfunction()

# The settings for code that goes into one of the libraries.
function(tidehaul_configure_library_code target)
    # A static library may go into a game's shared one.
    set_target_properties(${target} PROPERTIES POSITION_INDEPENDENT_CODE ON)
    if(BUILD_SHARED_LIBS)
        # Exports.cmake chooses the exports, and cannot export a symbol that was compiled as hidden.
        set_target_properties(${target} PROPERTIES
            C_VISIBILITY_PRESET default WINDOWS_EXPORT_ALL_SYMBOLS OFF)
    endif()
    if(NOT TIDEHAUL_INSTALL AND NOT PROJECT_IS_TOP_LEVEL)
        # So it is built only if the game links it.
        set_target_properties(${target} PROPERTIES EXCLUDE_FROM_ALL ON)
    endif()
endfunction()

# Adds the library tidehaul::<name>, from the sources that follow. A public function in a source that
# is added later would not be exported.
function(tidehaul_add_library name)
    set(target tidehaul_${name})
    add_library(${target} ${ARGN})
    add_library(tidehaul::${name} ALIAS ${target})
    tidehaul_configure(${target})
    tidehaul_configure_library_code(${target})
    target_include_directories(${target} PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
    # Before 1.0, any minor version may change the interface.
    set_target_properties(${target} PROPERTIES EXPORT_NAME ${name}
        VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
    if(BUILD_SHARED_LIBS)
        tidehaul_limit_exports(${target})
    endif()
    # Stack use must not depend on input, since the libraries run on the game's threads.
    target_compile_options(${target} PRIVATE -Wvla)
    if(CMAKE_C_COMPILER_ID STREQUAL "GNU" AND NOT WIN32)
        # Or position-independent code would inline no global function.
        target_compile_options(${target} PRIVATE -fno-semantic-interposition)
    endif()
endfunction()
