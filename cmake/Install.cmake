# The libraries with their CMake package and pkg-config files, and an archive of all that. No file
# holds the prefix, so an installation can be moved.
include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/tidehaul)
set(staging ${PROJECT_BINARY_DIR}/package)
if(BUILD_SHARED_LIBS)
    set(tidehaul_linkage shared)
else()
    set(tidehaul_linkage static)
endif()

# Each library's external link flags. Naming their pkg-config modules instead would add
# their compiler flags to the game's, and KissFFT's define its data type.
set(pc_libs_sim $<$<BOOL:${UNIX}>:-lm>)
set(pc_libs_reference -L$<TARGET_LINKER_FILE_DIR:kissfft::kissfft-float> -lkissfft-float)
set(pc_libs_assets ${tidehaul_formats_LDFLAGS})
set(pc_libs_context ${tidehaul_egl_LDFLAGS} "$<$<BOOL:${WIN32}>:-lopengl32 -lgdi32 -luser32>")

file(RELATIVE_PATH pc_prefix ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_PREFIX})
file(RELATIVE_PATH pc_libdir ${CMAKE_INSTALL_PREFIX} ${CMAKE_INSTALL_FULL_LIBDIR})
file(RELATIVE_PATH pc_includedir ${CMAKE_INSTALL_PREFIX} ${CMAKE_INSTALL_FULL_INCLUDEDIR})

foreach(part IN LISTS tidehaul_libraries)
    set(target tidehaul_${part})
    # Header-only dependencies are not needed after the build.
    get_target_property(links ${target} INTERFACE_LINK_LIBRARIES)
    list(FILTER links EXCLUDE REGEX "tidehaul_(cglm|glad|xxhash)")
    set_target_properties(${target} PROPERTIES INTERFACE_LINK_LIBRARIES "${links}"
        INSTALL_RPATH $<IF:$<PLATFORM_ID:Darwin>,@loader_path,$ORIGIN>)
    install(TARGETS ${target} EXPORT tidehaul-${part} INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
    install(EXPORT tidehaul-${part} NAMESPACE tidehaul:: DESTINATION ${package_dir})

    list(FILTER links INCLUDE REGEX "^tidehaul::")
    list(TRANSFORM links REPLACE "tidehaul::(.+)" "tidehaul-\\1 = ${PROJECT_VERSION}")
    list(JOIN links ", " pc_requires)
    set(pc_libs "")
    if(NOT BUILD_SHARED_LIBS)
        list(JOIN pc_libs_${part} " " pc_libs)
    endif()
    file(READ ${CMAKE_CURRENT_LIST_DIR}/tidehaul.pc.in pc_text)
    string(CONFIGURE "${pc_text}" pc_text @ONLY)
    set(pc_file ${staging}/$<CONFIG>/tidehaul-${part}.pc)
    file(GENERATE OUTPUT ${pc_file} CONTENT "${pc_text}")
    install(FILES ${pc_file} DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
endforeach()

configure_file(${CMAKE_CURRENT_LIST_DIR}/tidehaul-config.cmake.in ${staging}/tidehaul-config.cmake @ONLY)
write_basic_package_version_file(${staging}/tidehaul-config-version.cmake
    COMPATIBILITY SameMinorVersion)
install(FILES ${staging}/tidehaul-config.cmake ${staging}/tidehaul-config-version.cmake
    ${CMAKE_CURRENT_LIST_DIR}/Linked.cmake DESTINATION ${package_dir})

install(DIRECTORY ${PROJECT_SOURCE_DIR}/include/tidehaul TYPE INCLUDE)
install(DIRECTORY ${PROJECT_BINARY_DIR}/share/tidehaul TYPE DATA OPTIONAL)
install(FILES ${PROJECT_SOURCE_DIR}/LICENSE ${PROJECT_SOURCE_DIR}/README.md
    DESTINATION ${CMAKE_INSTALL_DATADIR}/doc/tidehaul)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/docs DESTINATION ${CMAKE_INSTALL_DATADIR}/doc/tidehaul)

if(PROJECT_IS_TOP_LEVEL)
    set(CPACK_GENERATOR TGZ)
    set(CPACK_SYSTEM_NAME ${CMAKE_SYSTEM_NAME}-${CMAKE_SYSTEM_PROCESSOR}-${tidehaul_linkage})
    include(CPack)
endif()
