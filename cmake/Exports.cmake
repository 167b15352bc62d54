# Limits what a shared library exports to the functions that the public headers declare, and those in
# internal_exports.txt. The linker gets the list, so declarations need no export macro.

# Sets `result` to the thl_ functions whose declaration or definition starts a line of the files that
# follow. Editing one of those files reruns CMake.
function(tidehaul_list_functions result)
    set(functions "")
    foreach(path IN LISTS ARGN)
        cmake_path(ABSOLUTE_PATH path)
        file(READ ${path} text)
        string(REPLACE "[[nodiscard]] " "" text "${text}")
        string(REGEX MATCHALL "\n([a-z][a-z0-9_ *]*[ *])?thl_[a-z0-9_]+\\(" matches "${text}")
        list(APPEND functions ${matches})
    endforeach()
    list(TRANSFORM functions REPLACE "^.*[\n *](thl_[a-z0-9_]+)\\($" "\\1")
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${ARGN})
    set(${result} ${functions} PARENT_SCOPE)
endfunction()

# Gives `target` a module-definition file on Windows, and a version script for ELF.
function(tidehaul_limit_exports target)
    set(internal_list ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/internal_exports.txt)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${internal_list})
    file(STRINGS ${internal_list} internal REGEX "^thl_")
    file(GLOB headers CONFIGURE_DEPENDS ${tidehaul_SOURCE_DIR}/include/tidehaul/*.h)
    tidehaul_list_functions(public ${headers})

    # Linkers reject a name that the library does not define.
    get_target_property(sources ${target} SOURCES)
    list(FILTER sources INCLUDE REGEX "\\.c$")
    tidehaul_list_functions(defined ${sources})
    set(exports "")
    foreach(name IN LISTS public internal)
        if(name IN_LIST defined)
            list(APPEND exports ${name})
        endif()
    endforeach()

    set(path ${CMAKE_CURRENT_BINARY_DIR}/${target})
    if(WIN32)
        list(JOIN exports "\n" names)
        file(CONFIGURE OUTPUT ${path}.def CONTENT "EXPORTS\n${names}\n")
        target_sources(${target} PRIVATE ${path}.def)
    elseif(CMAKE_EXECUTABLE_FORMAT STREQUAL "ELF")
        list(JOIN exports ";\n" names)
        file(CONFIGURE OUTPUT ${path}.map CONTENT "{\nglobal:\n${names};\nlocal: *;\n};\n")
        target_link_options(${target} PRIVATE "LINKER:--version-script=${path}.map")
        set_property(TARGET ${target} APPEND PROPERTY LINK_DEPENDS ${path}.map)
    endif()
endfunction()
