# Finds every library but LibTorch, and names all that are missing in one message.
set(missing "")

# WHAT is for people. DEBIAN and CONDA are the packages that have it.
macro(crnn_require condition what debian conda)
  if(NOT (${condition}))
    string(APPEND missing "\n  ${what} (apt: ${debian}; conda-forge: ${conda})")
  endif()
endmacro()

# crnn_find_package(NAME LEAST_VERSION DEBIAN CONDA [FIND_PACKAGE_OPTION...])
# The version is compared here, since some packages would turn down a later major one.
macro(crnn_find_package name least debian conda)
  find_package(${name} QUIET ${ARGN})
  crnn_require(${name}_FOUND "${name} ${least} or later" ${debian} ${conda})
  if(${name}_FOUND AND ${name}_VERSION AND ${name}_VERSION VERSION_LESS ${least})
    crnn_require(FALSE "${name} ${least} or later, not ${${name}_VERSION}" ${debian} ${conda})
  endif()
endmacro()

# Makes crnn::NAME for a library that has no CMake package, or one that asks for more than it needs.
macro(crnn_find_library name header debian conda)
  find_library(${name}_LIBRARY ${name})
  find_path(${name}_INCLUDE_DIR ${header} PATH_SUFFIXES opencv4 fribidi openjpeg-2.5 openjpeg-2.4)
  if(${name}_LIBRARY AND ${name}_INCLUDE_DIR)
    add_library(crnn::${name} INTERFACE IMPORTED)
    target_link_libraries(crnn::${name} INTERFACE ${${name}_LIBRARY})
    target_include_directories(crnn::${name} INTERFACE ${${name}_INCLUDE_DIR})
  endif()
  crnn_require("TARGET;crnn::${name}" lib${name} ${debian} ${conda})
endmacro()

# What libcrnn needs.
find_package(Threads REQUIRED)
crnn_find_package(fmt 9.1 libfmt-dev fmt)
crnn_find_package(hwy 1.0 libhwy-dev libhwy CONFIG)
crnn_find_package(nlohmann_json 3.11 nlohmann-json3-dev nlohmann_json)
crnn_find_package(TIFF 4.5 libtiff-dev libtiff)
crnn_find_package(yaml-cpp 0.7 libyaml-cpp-dev yaml-cpp)
crnn_find_package(ZLIB 1.2 zlib1g-dev zlib)
crnn_find_library(fribidi fribidi.h libfribidi-dev fribidi)
crnn_find_library(gif gif_lib.h libgif-dev giflib)
crnn_find_library(jpeg jpeglib.h libjpeg-dev libjpeg-turbo)
crnn_find_library(md md5.h libmd-dev libmd)
crnn_find_library(openjp2 openjpeg.h libopenjp2-7-dev openjpeg)
crnn_find_library(png png.h libpng-dev libpng)
crnn_find_library(utf8proc utf8proc.h libutf8proc-dev libutf8proc)
crnn_find_library(webpdemux webp/demux.h libwebp-dev libwebp-base)

if(CRNN_PROGRAM)
  find_package(OpenMP REQUIRED COMPONENTS CXX)
  crnn_find_package(CLI11 2.1 libcli11-dev cli11)
  crnn_find_package(Fontconfig 2.13 libfontconfig-dev fontconfig)
  crnn_find_package(Freetype 2.10 libfreetype-dev freetype)
  crnn_find_package(ICU 70 libicu-dev icu COMPONENTS uc i18n data)
  crnn_find_package(pugixml 1.12 libpugixml-dev pugixml)
  crnn_find_package(spdlog 1.10 libspdlog-dev spdlog)
  crnn_find_library(lmdb lmdb.h liblmdb-dev lmdb)
  crnn_find_library(raqm raqm.h libraqm-dev libraqm)
  foreach(part core imgproc) # Debian's CMake package of OpenCV brings Qt and VTK along.
    crnn_find_library(opencv_${part} opencv2/${part}.hpp libopencv-${part}-dev libopencv)
  endforeach()
  if(opencv_core_INCLUDE_DIR)
    file(STRINGS ${opencv_core_INCLUDE_DIR}/opencv2/core/version.hpp numbers REGEX "define CV_VERSION_M")
    string(REGEX REPLACE "[^0-9]+([0-9]+)[^0-9]+([0-9]+)" "\\1.\\2" found "${numbers}")
    crnn_require("found;VERSION_GREATER_EQUAL;4.6" "OpenCV 4.6 or later, not ${found}"
      libopencv-core-dev libopencv)
  endif()
  # It only draws the progress bar, and Debian does not have it.
  find_package(indicators QUIET)
endif()
if(CRNN_TESTS)
  crnn_find_package(GTest 1.12 libgtest-dev gtest CONFIG)
  crnn_find_package(rapidcheck 0 librapidcheck-dev rapidcheck CONFIG)
  crnn_find_library(opencv_imgcodecs opencv2/imgcodecs.hpp libopencv-imgcodecs-dev libopencv)
endif()

if(missing)
  message(FATAL_ERROR "These libraries are missing or too old:${missing}\n"
    "Install them, add their folder to CMAKE_PREFIX_PATH, or let scripts/setup.sh fetch them.")
endif()
if(NOT TARGET yaml-cpp::yaml-cpp) # Its name before 0.8.
  add_library(yaml-cpp::yaml-cpp ALIAS yaml-cpp)
endif()
