# Provides hwy::hwy. Someone who runs pip expects no C++ library to be asked for, so that build alone
# falls back on Highway's source, and links it statically.
if(NOT CRNN_PYTHON)
  find_package(hwy 1.0.3 CONFIG QUIET)
  if(NOT hwy_FOUND)
    message(FATAL_ERROR "Highway 1.0.3 or later is missing (apt: libhwy-dev; conda-forge: libhwy).")
  endif()
  return()
endif()

set(CRNN_HIGHWAY_ARCHIVE "" CACHE FILEPATH "Highway 1.2.0's source, to build in place of any installed")
set(url https://github.com/google/highway/archive/refs/tags/1.2.0.tar.gz)
set(sha256 7e0be78b8318e8bdbf6fa545d2ecb4c90f947df03f7aadc42c1967f019e63343)

set(archive "${CRNN_HIGHWAY_ARCHIVE}")
if(NOT archive)
  find_package(hwy 1.0.3 CONFIG QUIET)
  if(hwy_FOUND)
    return()
  endif()
  message(STATUS "Highway 1.0.3 or later is not installed; downloading ${url}")
  set(archive ${PROJECT_BINARY_DIR}/highway.tar.gz)
  file(DOWNLOAD ${url} ${archive} STATUS status INACTIVITY_TIMEOUT 30 TLS_VERIFY ON)
  message(STATUS "The download ended with: ${status}")
endif()

set(found_sha256 "")
if(EXISTS "${archive}")
  file(SHA256 "${archive}" found_sha256)
endif()
if(NOT found_sha256 STREQUAL sha256)
  message(FATAL_ERROR "The CPU kernels need the Highway library, and its source is missing or damaged:\n"
    "  ${archive}\n"
    "  Fetch ${url}\n"
    "  and set CMAKE_ARGS=-DCRNN_HIGHWAY_ARCHIVE=/its/path, or install Highway 1.0.3 or later\n"
    "  (libhwy-dev from apt, libhwy from conda-forge).")
endif()

file(ARCHIVE_EXTRACT INPUT "${archive}" DESTINATION ${PROJECT_BINARY_DIR})
foreach(part CONTRIB EXAMPLES INSTALL TESTS)
  set(HWY_ENABLE_${part} OFF CACHE BOOL "")
endforeach()
add_subdirectory(${PROJECT_BINARY_DIR}/highway-1.2.0 highway EXCLUDE_FROM_ALL SYSTEM)
add_library(hwy::hwy ALIAS hwy)
