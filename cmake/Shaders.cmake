# Embeds shaders in a target. For `directory/name.comp` under `root`, the target can include
# <directory/name.comp.h>, which defines the string NAME_COMP with #embed. The same source with a
# #version line is written under glsl/ in the build directory, for glslangValidator. A .glsl file is
# for games to include, so it is written under share/tidehaul/, without that line.
function(tidehaul_embed_shaders target root)
    set(script ${PROJECT_SOURCE_DIR}/cmake/EmbedShader.cmake)
    file(GLOB_RECURSE includes CONFIGURE_DEPENDS ${root}/*.glsl ${root}/*.h)
    foreach(shader IN LISTS ARGN)
        set(embedded ${CMAKE_CURRENT_BINARY_DIR}/embedded/${shader})
        set(standalone ${PROJECT_BINARY_DIR}/glsl/${shader})
        if(shader MATCHES "\\.glsl$")
            set(standalone ${PROJECT_BINARY_DIR}/share/tidehaul/${shader})
        endif()
        add_custom_command(
            OUTPUT ${embedded}.h ${embedded} ${standalone}
            COMMAND ${CMAKE_COMMAND} -DROOT=${root} -DSHADER=${shader} -DEMBEDDED=${embedded}
                -DSTANDALONE=${standalone} -P ${script}
            DEPENDS ${root}/${shader} ${includes} ${script}
            COMMENT "Embedding ${shader}"
            CODEGEN DEPENDS_EXPLICIT_ONLY VERBATIM)
        target_sources(${target} PRIVATE ${embedded}.h)
    endforeach()
    target_include_directories(${target} SYSTEM PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/embedded)
endfunction()
