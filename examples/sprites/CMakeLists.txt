find_package(OpenGL REQUIRED COMPONENTS OpenGL)

file(GLOB sources CONFIGURE_DEPENDS *.c)
add_executable(tidehaul-colony ${sources})
tidehaul_configure(tidehaul-colony)
target_link_libraries(tidehaul-colony
    PRIVATE tidehaul::assets tidehaul::context tidehaul::render OpenGL::OpenGL)
