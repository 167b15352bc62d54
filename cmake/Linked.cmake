# Finds what one library links. The build uses this, and so does the installed package of a static
# build. `mode` is REQUIRED or QUIET; it sets tidehaul_linked_FOUND.
macro(tidehaul_find_linked part mode)
    set(tidehaul_linked_FOUND TRUE)
    if("${part}" STREQUAL "reference")
        block(SCOPE_FOR VARIABLES)
            # The package file of KissFFT 131.1.0 asks for CMake 3.3, whose policies CMake 4 dropped.
            set(CMAKE_POLICY_VERSION_MINIMUM 3.10)
            # Naming no data type leaves the target kissfft::kissfft for the game to define.
            foreach(linkage IN ITEMS SHARED STATIC)
                if(NOT TARGET kissfft::kissfft-float)
                    find_package(kissfft CONFIG ${mode} COMPONENTS ${linkage})
                endif()
            endforeach()
        endblock()
        if(NOT TARGET kissfft::kissfft-float)
            set(tidehaul_linked_FOUND FALSE)
        endif()
    elseif("${part}" STREQUAL "assets")
        tidehaul_find_modules(formats ${mode} expat jansson libdeflate libzstd spng stringencoders)
    elseif("${part}" STREQUAL "context" AND NOT WIN32)
        tidehaul_find_modules(egl ${mode} egl)
    endif()
endmacro()

# Makes PkgConfig::tidehaul_<name> from the modules that follow.
macro(tidehaul_find_modules name mode)
    find_package(PkgConfig ${mode})
    if(PKG_CONFIG_FOUND)
        pkg_check_modules(tidehaul_${name} ${mode} IMPORTED_TARGET ${ARGN})
    endif()
    set(tidehaul_linked_FOUND ${tidehaul_${name}_FOUND})
endmacro()
