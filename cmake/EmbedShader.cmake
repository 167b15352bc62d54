# Run by Shaders.cmake. GLSL has no #include, so each named file is expanded where it first appears.
cmake_minimum_required(VERSION 4.4)

file(READ ${ROOT}/${SHADER} text)
set(expanded_names "")
while(text MATCHES "#include \"([^\"]+)\"\r?\n")
    set(directive "${CMAKE_MATCH_0}")
    set(name "${CMAKE_MATCH_1}")
    set(contents "")
    if(NOT name IN_LIST expanded_names)
        list(APPEND expanded_names ${name})
        file(READ ${ROOT}/${name} contents)
    endif()
    string(FIND "${text}" "${directive}" start)
    string(LENGTH "${directive}" length)
    math(EXPR end "${start} + ${length}")
    string(SUBSTRING "${text}" 0 ${start} before)
    string(SUBSTRING "${text}" ${end} -1 after)
    set(text "${before}${contents}${after}")
endwhile()
if(SHADER MATCHES "\\.glsl$")
    file(WRITE ${STANDALONE} "${text}")
else()
    file(WRITE ${STANDALONE} "#version 450 core\n${text}")
endif()

file(WRITE ${EMBEDDED} "${text}")

# ccache 4.7 does not track the files of #embed, and would reuse a stale object if the header were
# unchanged. The hash makes the header change with the source.
string(SHA256 hash "${text}")
cmake_path(GET SHADER FILENAME file_name)
string(MAKE_C_IDENTIFIER ${file_name} symbol)
string(TOUPPER ${symbol} symbol)
file(WRITE ${EMBEDDED}.h "// SHA-256: ${hash}
static const char ${symbol}[] = {
#embed \"${file_name}\" suffix(, 0)
};
")
