find_package(glfw3 3.3 REQUIRED)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
add_executable(tidehaul-demo ${sources})
tidehaul_configure(tidehaul-demo)
target_compile_definitions(tidehaul-demo PRIVATE GLFW_INCLUDE_NONE _POSIX_C_SOURCE=200809L)
target_link_libraries(tidehaul-demo
    PRIVATE tidehaul_command_line tidehaul_scenes tidehaul::assets tidehaul::context
    tidehaul::reference glfw)

find_package(Freetype REQUIRED)
find_package(Fontconfig REQUIRED)
target_link_libraries(tidehaul-demo PRIVATE Freetype::Freetype Fontconfig::Fontconfig)
file(GLOB_RECURSE shaders CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.frag *.vert)
tidehaul_embed_shaders(tidehaul-demo ${CMAKE_CURRENT_SOURCE_DIR} ${shaders})
