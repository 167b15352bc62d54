# Finds the external dependencies of the enabled libraries.

# Only the header is used, so nothing is linked.
function(tidehaul_find_headers name header)
    find_path(TIDEHAUL_${name}_DIR ${header} REQUIRED)
    add_library(tidehaul_${name} INTERFACE)
    target_include_directories(tidehaul_${name} SYSTEM INTERFACE ${TIDEHAUL_${name}_DIR})
endfunction()

tidehaul_find_headers(xxhash xxhash.h)
block()
    # XXH3's output is stable from 0.8. Save checksums, world hashes and wave phases depend on it.
    set(header ${TIDEHAUL_xxhash_DIR}/xxhash.h)
    file(STRINGS ${header} version REGEX "^#define XXH_VERSION_(MAJOR|MINOR) ")
    list(TRANSFORM version REPLACE "^[^0-9]+([0-9]+).*" "\\1")
    list(JOIN version . version)
    if(NOT version VERSION_GREATER_EQUAL 0.8)
        message(FATAL_ERROR "tidehaul requires xxHash 0.8 or later, but ${header} is version \
${version}. Set TIDEHAUL_xxhash_DIR to the directory of a newer xxhash.h.")
    endif()
endblock()

if(TIDEHAUL_RENDER)
    tidehaul_find_headers(cglm cglm/cglm.h)
endif()

include(${CMAKE_CURRENT_LIST_DIR}/Linked.cmake)
foreach(part IN ITEMS reference assets context)
    string(TOUPPER ${part} name)
    if(TIDEHAUL_${name})
        tidehaul_find_linked(${part} REQUIRED)
    endif()
endforeach()

if(TIDEHAUL_GPU)
    find_program(TIDEHAUL_GLAD glad REQUIRED)
    set(glad_dir ${PROJECT_BINARY_DIR}/glad)
    add_custom_command(
        OUTPUT ${glad_dir}/src/gl.c ${glad_dir}/include/glad/gl.h
        COMMAND ${TIDEHAUL_GLAD} --api gl:core=4.5 --extensions= --reproducible --quiet
            --out-path ${glad_dir} c --mx
        COMMENT "Generating the OpenGL loader"
        CODEGEN VERBATIM)
    # The loader's code goes into tidehaul::gpu, and tidehaul_glad is only its header.
    add_library(tidehaul_glad_code OBJECT ${glad_dir}/src/gl.c)
    tidehaul_configure_library_code(tidehaul_glad_code)
    add_library(tidehaul_glad INTERFACE)
    add_dependencies(tidehaul_glad tidehaul_glad_code)
    # Games have their own glad, so these two get the library's prefix.
    set(renames gladLoadGLContext=thl_glad_load gladLoadGLContextUserPtr=thl_glad_load_with)
    target_include_directories(tidehaul_glad SYSTEM INTERFACE ${glad_dir}/include)
    target_compile_definitions(tidehaul_glad INTERFACE ${renames})
    target_include_directories(tidehaul_glad_code PRIVATE ${glad_dir}/include)
    target_compile_definitions(tidehaul_glad_code PRIVATE ${renames})
endif()
