# A toolchain file: cmake --toolchain "$(acclower-cc -print-file-name=acclower.cmake)"
get_filename_component(ACCLOWER_BIN "${CMAKE_CURRENT_LIST_DIR}/../../bin" ABSOLUTE)
set(CMAKE_C_COMPILER "${ACCLOWER_BIN}/acclower-cc")
set(CMAKE_CXX_COMPILER "${ACCLOWER_BIN}/acclower-c++")
set(CMAKE_Fortran_COMPILER "${ACCLOWER_BIN}/acclower-fortran")

# CMake takes these for Clang and Flang. FindOpenACC looks here for a flag to try, and knows none for them.
set(ACC_FLAG_Clang -fopenacc)
set(ACC_FLAG_LLVMFlang -fopenacc)
