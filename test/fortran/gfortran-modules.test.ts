// A program uses a library that gfortran built, through its module files.
import { spawnSync } from "node:child_process";
import { expect } from "vitest";
import { acclower, folderWith } from "../support/cli.ts";
import { llvmTest } from "../support/llvm.ts";

const operators = Object.fromEntries(
  "+ - * / ** // .and. .or. .eqv. .neqv. .ne. > .ge. .lt. <= .own.".split(" ").map((operator, at) => [operator, at]),
);

const library = String.raw`
module base
  use iso_c_binding
  integer, parameter :: wide = 8
  type handle
    integer :: id = -3
    real :: spare(2) = [1, 2]
    type(c_ptr) :: address = c_null_ptr
  end type
  integer :: calls(0:1) = 5
  real :: first, second
  common /shared/ first, second
  interface operator(==)
    module procedure same
  end interface
${Object.entries(operators)
  .map(([operator, code]) => `interface operator(${operator})\nmodule procedure f${code}\nend interface`)
  .join("\n")}
contains
${Object.values(operators)
  .map((code) => `integer function f${code}(a, b)\ntype(handle), intent(in) :: a, b\nf${code} = ${code}\nend`)
  .join("\n")}
  elemental logical function same(a, b)
    type(handle), intent(in) :: a, b
    same = a%id == b%id
  end function
end module

module library
  use base, long => wide
  real(long), parameter :: table(0:2) = [3.25d0, -1d-3, huge(1d0)]
  character(*), parameter :: motto = 'it''s a\b'
  complex, parameter :: turn = (0, -1)
  type(handle), parameter :: world = handle(7, 0.5)
  real, allocatable :: grown(:)
  real, pointer, private :: kept(:, :)
  interface total
    module procedure of_matrix, of_words, of_object
  end interface
  interface
    integer function outside(n)
    end function
  end interface
contains
  real function of_matrix(a, weights, shift)
    real, intent(in) :: a(0:, :)
    integer, optional :: weights(:), shift
    of_matrix = sum(a) + 100 * a(1, 2) + 1000 * size(a, 2)
    if (present(weights)) of_matrix = of_matrix + weights(2)
    if (present(weights)) weights = -weights
    if (present(shift)) of_matrix = of_matrix + shift
    calls(1) = calls(1) + 1
  end function
  real function of_words(words, last)
    character(*) :: words(:), last
    of_words = index(words(2), last) + 10 * len(words) + second
  end function
  real function of_object(object)
    class(handle) :: object
    of_object = object%id
  end function
  character(5) function label(n, text, apply)
    integer, value :: n
    character(*) :: text
    integer, external :: apply
    label = text // achar(48 + apply(n))
  end function
  subroutine keep(x)
    real, target :: x(:, :)
    kept => x
  end subroutine
  subroutine bump()
    kept(1, :) = kept(1, :) + 10
  end subroutine
  integer function rank_of(x)
    real :: x(..)
    rank_of = 10 * rank(x) + size(x)
  end function
end module

integer function outside(n)
  outside = n + 1
end function
`;

const user = String.raw`
use base
use library
type(handle) :: fresh
real, target :: a(4, 3) = 1
type(handle), target :: handles(2, 2)
integer :: weights(4) = [1, 2, 3, 4]
a(3, 2) = 2
second = 0.5
if (long /= wide .or. any(table /= [3.25d0, -1d-3, huge(1d0)]) .or. lbound(table, 1) /= 0) stop 1
if (motto /= 'it''s a\b' .or. turn /= (0, -1) .or. any(world%spare /= 0.5)) stop 2
if (fresh%id /= -3 .or. fresh%spare(2) /= 2 .or. c_associated(fresh%address)) stop 3
if (fresh == world .or. .not. world .eq. handle(7)) stop 4
if (total(a(1:4:2, :)) /= 3207 .or. total(a, weights(1::2), shift=1) /= 3117) stop 5
if (any(weights /= [-1, 2, -3, 4]) .or. any(calls /= [5, 7])) stop 6
if (total(["abc", "xyz"], "z") /= 33.5 .or. label(1, "ab", outside) /= "ab2") stop 7
if (rank_of(a) /= 32 .or. rank_of(1.0) /= 1) stop 8
call keep(a(4:1:-2, ::2))
call bump()
if (any(a(4, :) /= [11, 1, 11]) .or. count(a > 10) /= 2) stop 10
call keep(handles%spare(2))
call bump()
if (any(handles(1, :)%spare(2) /= 12) .or. any(handles%spare(1) /= 1)) stop 11
${Object.entries(operators)
  .map(([operator, code]) => `if ((fresh ${operator} world) /= ${code}) stop 9`)
  .join("\n")}
print '(a)', 'PASS'
end
`;

const hasGfortran = spawnSync("gfortran", ["--version"]).status === 0;

llvmTest("constants, variables, types and procedures work, and the rest is refused", ({ skip }) => {
  skip(!hasGfortran);
  const cwd = folderWith({
    "library.f90": library,
    "user.f90": user,
    "data.f90": "use library\ngrown = 1\nend\n",
    "call.f90": "use library\nx = total(world)\nend\n",
  });
  expect(spawnSync("gfortran", ["-c", "-O2", "-fPIC", "library.f90"], { cwd }).status).toBe(0);
  const libgfortran = spawnSync("gfortran", ["-print-file-name=libgfortran.so"], { encoding: "utf8" }).stdout.trim();
  const run = acclower(["run", "--device", "host", "user.f90", "library.o", libgfortran], {
    cwd,
  });
  expect(run.stdout, run.stderr).toBe("PASS\n");

  const { stderr } = acclower(["--out-dir", ".", "data.f90", "call.f90"], { cwd });
  expect(stderr).toContain(
    "data.f90:2:1: error: gfortran's 'grown', with a pointer or an allocatable, is not supported",
  );
  expect(stderr).toContain("call.f90:2:5: error: gfortran's 'of_object', with a polymorphic type, is not supported");
  expect(acclower(["-fno-gfortran-modules", "user.f90"], { cwd }).stderr).toContain("written by gfortran");
});
