# A toolchain file: cmake --toolchain "$(acclower-cc -print-file-name=acclower.cmake)"
get_filename_component(ACCLOWER_BIN "${CMAKE_CURRENT_LIST_DIR}/../../bin" ABSOLUTE)
set(CMAKE_C_COMPILER "${ACCLOWER_BIN}/acclower-cc")
set(CMAKE_CXX_COMPILER "${ACCLOWER_BIN}/acclower-c++")
set(CMAKE_Fortran_COMPILER "${ACCLOWER_BIN}/acclower-fortran")

# CMake takes these for Clang and Flang, for which its FindOpenACC knows no flag.
foreach(language C CXX Fortran)
  set(OpenACC_${language}_FLAGS -fopenacc CACHE STRING "${language} compiler flags for OpenACC")
endforeach()
