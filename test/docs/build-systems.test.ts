// The recipes for build systems in docs/integration.md.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { folderWith, read, shell } from "../support/cli.ts";
import { blocksOf } from "../support/docs.ts";
import { hasLlvm } from "../support/llvm.ts";
import { testWith } from "../support/tools.ts";

const page = "docs/integration.md";
const grid = (cells: number) => `module grid\n  integer, parameter :: cells = ${cells}\nend\n`;
const sources = {
  "main.c": `#include <stdio.h>
#include "my scale.h"
int total(void);
int main(void) { printf("%d\\n", SCALE * total()); }
`,
  "my scale.h": "#define SCALE 2\n",
  "grid.f90": grid(4),
  "solver.f90": `integer function total() bind(c)
  use grid
  integer :: s
  s = 0
  !$acc parallel loop reduction(+:s)
  do i = 1, cells
    s = s + i
  end do
  total = s
end
`,
};

/** Builds, then again after a change to a header and to a module. */
function expectRebuilds(cwd: string, first: string, again: string, program: string) {
  const build = (script: string) => {
    const { status, stdout, stderr } = shell(script, { cwd });
    expect(status, stdout + stderr).toBe(0);
    return [shell(program, { cwd }).stdout, /solver\.f90/.test(stdout)];
  };
  expect(build(first)).toEqual(["20\n", true]);
  writeFileSync(join(cwd, "my scale.h"), "#define SCALE 3\n");
  expect(build(again)).toEqual(["30\n", false]);
  writeFileSync(join(cwd, "grid.f90"), grid(5));
  expect(build(again)).toEqual(["45\n", true]);
}

testWith("make").runIf(hasLlvm)("the Makefile", () => {
  const cwd = folderWith({ ...sources, Makefile: blocksOf(page, "make")[0] });
  expectRebuilds(cwd, `${blocksOf(page, "sh")[0]} make check`, "make", "./app");
  expect(read(cwd, "main.d")).toBe("main.o: main.c \\\n  my\\ scale.h\n\nmy\\ scale.h:\n");
});

function expectOutput(cwd: string, script: string, output: string) {
  const { status, stdout, stderr } = shell(script, { cwd, env: MPI_IN_A_CONTAINER });
  expect([status, stdout.trimEnd().split("\n").at(-1)?.trim()], stdout + stderr).toEqual([0, output]);
}

const MPI_IN_A_CONTAINER = {
  ...{ OMPI_ALLOW_RUN_AS_ROOT: "1", OMPI_ALLOW_RUN_AS_ROOT_CONFIRM: "1", OMPI_MCA_rmaps_base_oversubscribe: "1" },
  ...{ OMPI_MCA_btl: "self,vader", OMPI_MCA_pml: "ob1", OMPI_MCA_btl_vader_single_copy_mechanism: "none" },
};
const recipe = (heading: string) => blocksOf(page, "sh", heading)[0];

testWith("cmake", "make").runIf(hasLlvm)("a project that has OpenACC only with NVIDIA's compilers", () => {
  const cwd = folderWith({
    "CMakeLists.txt": `cmake_minimum_required(VERSION 3.21)
      project(app C Fortran)
      add_executable(app main.F90)
      if(CMAKE_Fortran_COMPILER_ID STREQUAL NVHPC AND CMAKE_C_COMPILER_ID STREQUAL NVHPC)
        find_package(OpenACC REQUIRED)
        target_link_libraries(app OpenACC::OpenACC_Fortran)
      endif()`,
    "main.F90": "use openacc\n#ifdef _OPENACC\nprint *, acc_get_device_type() == acc_device_multicore\n#endif\nend\n",
  });
  expectOutput(cwd, `${recipe("Projects that ask for NVIDIA's compilers")} build/app`, "T");
  const { status, stderr } = shell("echo mine > nv/pgcc; acclower aliases nv", { cwd });
  expect([status, read(cwd, "nv/pgcc")], stderr).toEqual([1, "mine\n"]);
});

testWith("cmake", "ninja", "mpicc", "h5fc").runIf(hasLlvm)("CMake's packages, precompiled headers and C++20", () => {
  const cwd = folderWith({
    "CMakeLists.txt": `cmake_minimum_required(VERSION 3.21...3.30)
      project(app C CXX Fortran)
      find_library(MATH m REQUIRED)
      foreach(package OpenACC OpenMP MPI ZLIB)
        find_package(\${package} REQUIRED)
      endforeach()
      find_package(HDF5 REQUIRED COMPONENTS Fortran)
      add_library(part part.cpp)
      set_target_properties(part PROPERTIES CXX_STANDARD 20)
      target_precompile_headers(part PRIVATE <vector>)
      target_link_libraries(part PRIVATE OpenACC::OpenACC_CXX MPI::MPI_CXX ZLIB::ZLIB \${MATH})
      add_executable(app main.f90)
      target_link_libraries(app part OpenMP::OpenMP_Fortran HDF5::HDF5)
      set_target_properties(app PROPERTIES LINKER_LANGUAGE Fortran)
      add_custom_target(check)`,
    "part.cpp": `#include <mpi.h>
      #include <zlib.h>
      extern "C" int part_() { int is; MPI_Initialized(&is); return std::vector<int>(3).size() + is + !zlibVersion(); }`,
    "main.f90": "use hdf5\ninteger part\ncall h5open_f(i)\n!$ print *, part() + i\nend\n",
  });
  expectOutput(cwd, `export CMAKE_GENERATOR=Ninja\n${recipe("CMake")} build/app`, "3");
});

testWith("autoreconf", "make").runIf(hasLlvm)("Autoconf", () => {
  const cwd = folderWith({
    ...sources,
    "configure.ac": `AC_INIT([app], [1])
      AC_PROG_CC AC_PROG_CXX AC_PROG_FC
      AC_FC_LIBRARY_LDFLAGS
      AC_CHECK_HEADERS([openacc.h], [], [AC_MSG_ERROR([no header])])
      AC_CHECK_LIB([m], [cos], [], [AC_MSG_ERROR([no library])])
      AC_CHECK_FUNC([no_such_function], [AC_MSG_ERROR([a false find])])
      AC_CHECK_SIZEOF([long])
      AC_CONFIG_FILES([Makefile])
      AC_OUTPUT`.replaceAll(/^ +| (?=AC_PROG)/gm, "\n"),
    "Makefile.in":
      "app:\n\t@FC@ @FCFLAGS@ -c grid.f90 solver.f90\n\t@CC@ @CFLAGS@ @DEFS@ main.c *.o @FCLIBS@ @LIBS@ -o app\n",
  });
  expectOutput(cwd, `autoreconf --install\n${recipe("Autoconf")} grep -q SIZEOF_LONG=8 Makefile; ./app`, "20");
});

testWith("meson", "ninja").runIf(hasLlvm)("Meson", () => {
  const cwd = folderWith({
    ...sources,
    "meson.build": `project('app', 'c', 'cpp', 'fortran', default_options: ['warning_level=2', 'cpp_std=c++17'])
math = meson.get_compiler('c').find_library('m')
executable('app', 'main.c', 'solver.f90', 'grid.f90', dependencies: math, link_language: 'c')`,
  });
  expectOutput(cwd, `${recipe("Meson")} build/app`, "20");
});

testWith("fpm").runIf(hasLlvm)("fpm", () => {
  const cwd = folderWith({
    "fpm.toml":
      'name = "app"\n[fortran]\nimplicit-typing = true\nimplicit-external = true\n[build]\nmodule-naming = false\n',
    "src/grid.f90": sources["grid.f90"],
    "src/solver.f90": `module solver\ncontains\n${sources["solver.f90"]}end\n`,
    "app/main.f90": "program main\nuse solver\nprint *, total()\nend\n",
  });
  expectOutput(cwd, recipe("fpm"), "10");
});

testWith("ccache", "make").runIf(hasLlvm)("ccache", () => {
  const cwd = folderWith({ ...sources, Makefile: "main.o: main.c\n" });
  const hits = "ccache --print-stats | grep -c '_cache_hit.[1-9]'";
  expectOutput(cwd, `export CCACHE_DIR=$PWD/cache\n${recipe("ccache")} rm main.o\n${recipe("ccache")} ${hits}`, "1");
});

testWith("mpif90").runIf(hasLlvm)("MPI's wrappers", () => {
  const cwd = folderWith({
    "ranks.f90": `use mpi_f08
      integer rank, total
      call mpi_init()
      call mpi_comm_rank(mpi_comm_world, rank)
      !$acc serial copy(rank)
      rank = rank + 10
      !$acc end serial
      call mpi_allreduce(rank, total, 1, mpi_integer, mpi_sum, mpi_comm_world)
      if (rank == 10) print *, total
      call mpi_finalize()
      end`,
  });
  expectOutput(cwd, recipe("MPI"), "21");
});

testWith("cmake", "make", "ninja").runIf(hasLlvm).for(["Unix Makefiles", "Ninja"])("CMake with %s", (generator) => {
  const cwd = folderWith({ ...sources, "CMakeLists.txt": blocksOf(page, "cmake")[0] });
  const first = `export CMAKE_GENERATOR='${generator}'\n${blocksOf(page, "sh", "CMake")[0]}`;
  expectRebuilds(cwd, first, "cmake --build build", "build/app");
  writeFileSync(join(cwd, "grid.f90"), grid(5).replace("end", "!$acc declare copy(cells)\nend"));
  const { status, stdout, stderr } = shell("cmake --build build --target check", { cwd });
  expect([status === 0, stdout + stderr]).toEqual([false, expect.stringContaining("[declare-scope]")]);
});
