# One libFuzzer program for each file here. Without TIDEHAUL_FUZZ they are only compiled, so that
# they are linted and keep compiling as the library changes.
file(GLOB sources CONFIGURE_DEPENDS support/*.c)
add_library(tidehaul_fuzz_support STATIC ${sources})
tidehaul_configure(tidehaul_fuzz_support)
target_compile_definitions(tidehaul_fuzz_support
    PRIVATE TEST_MAPS="${PROJECT_SOURCE_DIR}/tests/assets/maps")
target_link_libraries(tidehaul_fuzz_support
    PUBLIC tidehaul_scenes tidehaul::assets tidehaul::reference)

file(GLOB sources CONFIGURE_DEPENDS *.c)
foreach(source IN LISTS sources)
    cmake_path(GET source STEM name)
    set(target fuzz-${name})
    if(TIDEHAUL_FUZZ)
        add_executable(${target} ${source})
        target_link_options(${target} PRIVATE -fsanitize=fuzzer)
    else()
        add_library(${target} OBJECT ${source})
    endif()
    tidehaul_configure(${target})
    target_link_libraries(${target} PRIVATE tidehaul_fuzz_support)
endforeach()
