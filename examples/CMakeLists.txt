add_subdirectory(command_line)
add_subdirectory(scenes)
add_subdirectory(demo)
add_subdirectory(sprites)

find_package(OpenGL REQUIRED COMPONENTS OpenGL)
find_package(SDL2 2.0.18 REQUIRED)

# Builds some_name.c as tidehaul-some-name, linked to the libraries in the remaining arguments.
function(tidehaul_add_example name)
    string(REPLACE "_" "-" target tidehaul-${name})
    add_executable(${target} ${name}.c)
    tidehaul_configure(${target})
    target_link_libraries(${target} PRIVATE ${ARGN})
endfunction()

tidehaul_add_example(own_poses tidehaul::context)
tidehaul_add_example(fleet tidehaul::context tidehaul::reference)
tidehaul_add_example(own_water tidehaul::assets tidehaul::context OpenGL::OpenGL)
tidehaul_add_example(server tidehaul::reference)
tidehaul_add_example(sdl_host tidehaul::gpu OpenGL::OpenGL SDL2::SDL2)
