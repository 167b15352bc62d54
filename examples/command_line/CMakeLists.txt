file(GLOB sources CONFIGURE_DEPENDS *.c)
add_library(tidehaul_command_line STATIC ${sources})
tidehaul_configure(tidehaul_command_line)
target_link_libraries(tidehaul_command_line PUBLIC tidehaul::sim)
