# Rejects a compiler that is not known to build the C23 sources.
if(NOT (CMAKE_C_COMPILER_ID STREQUAL "GNU" AND CMAKE_C_COMPILER_VERSION VERSION_GREATER_EQUAL 16)
    AND NOT (CMAKE_C_COMPILER_ID STREQUAL "Clang" AND CMAKE_C_COMPILER_VERSION VERSION_GREATER_EQUAL 22))
    message(FATAL_ERROR "tidehaul requires GCC 16 or Clang 22, or later, but ${CMAKE_C_COMPILER} is \
${CMAKE_C_COMPILER_ID} ${CMAKE_C_COMPILER_VERSION}. Configure again with --fresh and \
-DCMAKE_C_COMPILER=<compiler>.")
endif()

if(CMAKE_C_BYTE_ORDER STREQUAL "BIG_ENDIAN")
    message(FATAL_ERROR "tidehaul supports only little-endian machines")
endif()
