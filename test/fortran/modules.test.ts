import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import type { Procedure, Variable } from "../../src/fortran/model/index.ts";
import { folderWith } from "../support/cli.ts";
import { llvm, llvmTest } from "../support/llvm.ts";
import { analyse, initialOf } from "./support.ts";

const library = `module library
  use iso_c_binding
  implicit none
  private :: hidden
  integer :: hidden
  character(*), parameter :: text = 'a\\n"\xe9' // achar(10)
  integer, parameter :: table(0:1) = [4, 5]
  real, allocatable :: field(:)
  !$acc declare create(field)
  type shape
    type(c_ptr) :: handle = c_null_ptr
  contains
    procedure :: padded
    generic :: operator(.pad.) => padded
  end type
contains
  function padded(self, values) result(r)
    use iso_fortran_env, only: real64
    !$acc routine vector
    integer, parameter :: unused = 9, halo = 2, wp = real64
    class(shape), intent(in) :: self
    real(kind(1.5e0_wp)), intent(in) :: values(:)
    real :: scratch(unused), r(size(values) + halo)
    r = 0
  end function
  subroutine apply(f)
    call f
  end subroutine
end module
`;

const user = `use library, only: shape, text, table, data => field, widen => padded, apply
  character(*), parameter :: copy = text
  integer, parameter :: last = table(1)
  type(shape) :: s
  external abort
  print *, s .pad. [1d0], data
  call apply(abort)
end
`;

function expectUsable(moduleFile: string) {
  const { program, findings } = analyse(user, { files: { "library.mod": moduleFile } });
  const { scope } = program.units[0];
  expect([findings, initialOf(program, "copy"), initialOf(program, "last")]).toEqual([[], 'a\\n"\xe9\n', 5]);
  expect((scope.find("data") as Variable).declared?.name).toBe("create");
  expect((scope.find("widen") as Procedure).routines.map(({ clauses }) => clauses[0].name)).toEqual(["vector"]);
}

const ours = () => analyse(library).moduleFiles!()[0].text;

test("a module file keeps interfaces and directives, and leaves out local names", () => {
  expectUsable(ours());
  expect(ours()).not.toMatch(/scratch|unused/);
  expect(analyse("use library, only: hidden\nend", { files: { "library.mod": ours() } }).findings).toEqual([
    "1:20: 'hidden' is private to the module 'library' [undeclared]",
  ]);
});

test("a module file made from fixed form can be read", () => {
  const lines = [
    "module m",
    "double precision x",
    "parameter (x = 2)",
    "contains",
    "pure real*8 function f(a)",
    "real*8, value :: a",
    "f = a",
    "end",
    "end",
  ];
  const [{ text }] = analyse(lines.map((line) => `      ${line}\n`).join(""), { path: "m.f" }).moduleFiles!();
  const { program, findings } = analyse("use m\ninteger :: k = x * kind(f(x))\nend", { files: { "m.mod": text } });
  expect([findings, initialOf(program, "k")]).toEqual([[], 16]);
});

llvmTest("Flang reads our module files, and we read Flang's", () => {
  const cwd = folderWith({
    "user.f90": user,
    "library.f90": Buffer.from(library.replace("    call f", "    external f"), "latin1"),
  });
  const check = (file: string) => llvm("flang", ["-fc1", "-fopenacc", "-fsyntax-only", "-w", file], { cwd });
  writeFileSync(join(cwd, "library.mod"), ours(), "latin1");
  expect(check("user.f90")).toMatchObject({ status: 0, stderr: "" });
  expect(check("library.f90")).toMatchObject({ status: 0, stderr: "" });
  expectUsable(readFileSync(join(cwd, "library.mod"), "latin1"));
});

test("default kinds follow the flags, and a module keeps its own", () => {
  const [{ text }] = analyse("module m\nreal :: wide = 0.1\nend", { defaultReal8: true }).moduleFiles!();
  const kinds =
    "use m\ninteger :: x(7) = [kind(wide), kind(1.), kind((1, 2)), kind(real(1)), kind(1), kind(len('')), kind(1 > 0)]\nend";
  const kindsWith = (flags: object) => initialOf(analyse(kinds, { files: { "m.mod": text }, ...flags }).program, "x");
  expect(kindsWith({ defaultInteger8: true })).toEqual([8, 4, 4, 4, 8, 8, 8]);
  expect(kindsWith({ defaultReal8: true })).toEqual([8, 8, 8, 8, 4, 4, 4]);
});

test("a module that a module file takes names from is needed only for those names", () => {
  const [, { text }] = analyse("module a\nreal x\nend\nmodule b\nuse a, only: x\nreal y\nend").moduleFiles!();
  const findingsFor = (name: string) => analyse(`use b\n${name} = 1\nend`, { files: { "b.mod": text } }).findings;
  expect([findingsFor("y"), findingsFor("x")]).toEqual([[], [expect.stringContaining("cannot find the module 'a'")]]);
});

test("a missing module says where we looked, and gfortran's is named as such", () => {
  expect(analyse("use grid\nend", { includeFolders: ["inc"] }).findings).toEqual([
    expect.stringContaining("'grid.mod' in ., inc;"),
  ]);
  expect(analyse("use grid\nend", { files: { "grid.mod": "\x1f\x8b" } }).findings).toEqual([
    expect.stringContaining("written by gfortran"),
  ]);
});

test("'use mpi' reads the library's header where its module file is gfortran's", () => {
  const files = { "inc/mpi.mod": "\x1f\x8b", "inc/mpif.h": "      integer mpi_sum\n      parameter (mpi_sum = 3)" };
  const { program, findings } = analyse("use mpi\ninteger :: x = mpi_sum\nend", { files, includeFolders: ["inc"] });
  expect([findings, initialOf(program, "x")]).toEqual([[], 3]);
});

test("an interface may have a kind that the target lacks, as those of Open MPI's header do", () => {
  const body = "interface\nsubroutine s(x)\nuse iso_fortran_env\ncomplex(real128) x\nend\nend interface";
  expect(analyse(`${body}\nend`).findings).toEqual([]);
});

test("a bound that a missing include would give is no fault in a common block", () => {
  const { findings } = analyse("include 'SIZE'\ncommon /c/ a(n)\nend", { tolerateMissingIncludes: true });
  expect(findings).toEqual([expect.stringContaining("[missing-include]")]);
});
