// An assignment that would reallocate where nothing can must stop the program.
import { join } from "node:path";
import { expect } from "vitest";
import { acclower, folderWith, read, runProgram } from "../support/cli.ts";
import { llvmTest } from "../support/llvm.ts";

const source = `
integer, allocatable :: a(:), none(:)
character(:), allocatable :: word
character(9) :: which
integer :: b(6) = [1, 2, 3, 4, 5, 6]
a = [1, 2]
word = 'ab'
call get_command_argument(1, which)
!$acc data copy(a) if(which == 'present')
if (which == 'present') then
  !$acc kernels
  a = b
  !$acc end kernels
end if
!$acc end data
!$acc serial
if (which == 'longer') a = 2 * b
if (which == 'empty') none = b(1:0)
if (which == 'string') word = 'abc'
!$acc end serial
!$acc serial
if (which == 'called') call grow
!$acc end serial
!$acc data copy(a) if(which == 'held')
!$acc kernels
if (which == 'held') a = b
!$acc end kernels
!$acc end data
!$acc kernels copyin(a)
if (which == 'lost') a = b
!$acc end kernels
contains
subroutine grow
  none = b
end subroutine
end
`;

llvmTest("the test for it leaves each assignment a kernel of its own", () => {
  const steps =
    "real, allocatable :: a(:), b(:)\n!$acc kernels\ndo k = 1, 9\na = b + 1\nb = 2 * a\nend do\n!$acc end kernels\nend\n";
  const { stdout, stderr } = acclower(["remarks", "input.f90"], { cwd: folderWith({ "input.f90": steps }) });
  expect((stdout + stderr).match(/loop gang vector/g)).toHaveLength(2);
});

llvmTest("each such assignment stops the program with its cause", () => {
  const cwd = folderWith({ "input.f90": source });
  const built = acclower(["build", "input.f90", "-o", "program"], { cwd });
  expect(built.status, built.stderr).toBe(0);
  expect(runProgram(join(cwd, "program"), ["nothing"]).status).toBe(0);
  for (const [which, cause] of [
    ["present", "input.f90:12: this assignment would allocate 'a' while it is on the device"],
    ["longer", "input.f90:17: this assignment would allocate 'a' in a compute construct"],
    ["empty", "would allocate 'none'"],
    ["string", "would allocate 'word'"],
    ["held", "input.f90:26:22: error: this assignment would allocate 'a' while it is on the device"],
    ["lost", "would allocate 'a' while it is on the device"],
    ["called", "has allocated or deallocated 'none'"],
  ]) {
    expect(runProgram(join(cwd, "program"), [which])).toMatchObject({
      status: 1,
      stderr: expect.stringContaining(cause),
    });
  }
});

const components = `
module bags
type bag
  integer, allocatable :: items(:)
end type
contains
subroutine assign(to, from)
  !$acc routine seq
  type(bag) :: to, from
  to = from
end subroutine
subroutine fill(items, n)
  !$acc routine seq
  integer, allocatable :: items(:)
  items = [(i, i = 1, n)]
end subroutine
subroutine empty(items)
  !$acc routine seq
  integer, allocatable :: items(:)
  deallocate (items)
end subroutine
end module
`;

const componentUsers = `
use bags
type(bag) :: two, other, three, shifted, none, own, many(2), many_own(2)
character(9) :: which
integer :: total
two%items = [1, 2]
other%items = [3, 4]
three%items = [5, 6, 7]
many = two
allocate (shifted%items(0:1), source=0)
call get_command_argument(1, which)
!$acc data copy(two, two%items, many, many(1)%items, many(2)%items)
!$acc serial private(own, many_own) copyout(total) copy(other, other%items, three, three%items, shifted, shifted%items)
if (which == 'longer') two = three
if (which == 'shifted') two = shifted
if (which == 'element') many(2) = three
if (which == 'routine') call assign(two, three)
if (which == 'fresh') call assign(none, three)
if (which == 'dummy') call fill(two%items, 3)
if (which == 'freed') call empty(two%items)
call assign(many(1), other)
call fill(two%items, 2)
call assign(own, three)
call fill(own%items, 4)
many_own(2) = own
total = sum(many_own(2)%items)
!$acc end serial
!$acc end data
!$acc serial
two = other
!$acc end serial
print '(*(i3))', many(1)%items, two%items, total
end
`;

llvmTest("a shared component takes values of its own shape, and any other change stops the program", () => {
  const cwd = folderWith({ "bags.f90": components, "main.f90": componentUsers });
  const built = acclower(["build", "bags.f90", "main.f90", "-o", "program"], { cwd });
  expect(built.status, built.stderr).toBe(0);
  expect(runProgram(join(cwd, "program"), ["nothing"])).toEqual({ status: 0, stdout: "  3  4  3  4 10\n", stderr: "" });
  for (const [which, place] of Object.entries({
    longer: "main.f90:14",
    shifted: "main.f90:15",
    element: "main.f90:16",
    routine: "bags.f90:10",
    fresh: "bags.f90:10",
    dummy: "bags.f90:15",
    freed: "bags.f90:20",
  })) {
    expect(runProgram(join(cwd, "program"), [which]), which).toMatchObject({
      status: 1,
      stderr: expect.stringContaining(`${place}: device code would change the allocation of a component`),
    });
  }
  const forGpu = acclower(["build", "-c", "--save-temps", "--device", "nvidia", "bags.f90", "main.f90"], { cwd });
  expect(forGpu).toMatchObject({ status: 0, stderr: "" });
  // A routine must know of the heap that a kernel in another file has taken.
  expect(read(cwd, "bags.gpu.ptx")).toMatch(/^\.weak \.global .* __acc_own_begin/m);
});

const pointing = (inModule: string, statements: string) => `module m
real, pointer :: p(:)
real, target :: a(3) = 1, b(3) = 2
!$acc declare copyin(a, b)
${inModule}
end module
use m
p => a
${statements}
end
`;

llvmTest("a pointer assignment in a kernel stops the program if it is meant to last, and otherwise works", () => {
  const run = (inModule: string, statements: string) =>
    acclower(["run", "input.f90"], { cwd: folderWith({ "input.f90": pointing(inModule, statements) }) });
  const serial = (use: string) => `!$acc serial copyout(x)\np => b\nx = ${use}\n!$acc end serial\nprint '(f3.1)', x`;
  const stopped = { status: 1, stderr: expect.stringContaining("has given 'p' another target") };
  expect(run("", serial("p(1)"))).toMatchObject({ status: 0, stdout: "2.0\n" });
  expect(run("", serial("0"))).toMatchObject(stopped);
  expect(run("!$acc declare create(p)", serial("p(1)"))).toMatchObject(stopped);
  expect(run("", `!$acc data copyin(p)\n${serial("p(1)")}\n!$acc end data`)).toMatchObject(stopped);
  const routine = "!$acc declare create(p)\ncontains\nsubroutine point\n!$acc routine seq\np => b\nend subroutine";
  expect(run(routine, "").stderr).toMatch(
    /^input\.f90:9:1: error: in a routine, giving the global pointer 'p' a target/,
  );
});
