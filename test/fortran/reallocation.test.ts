// An assignment that would reallocate where nothing can must stop the program.
import { join } from "node:path";
import { expect } from "vitest";
import { acclower, folderWith, runProgram } from "../support/cli.ts";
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
!$acc kernels
if (which == 'longer') a = 2 * b
if (which == 'empty') none = b(1:0)
if (which == 'string') word = 'abc'
!$acc end kernels
!$acc serial
if (which == 'called') call grow
!$acc end serial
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
    ["called", "has allocated or deallocated 'none'"],
  ]) {
    expect(runProgram(join(cwd, "program"), [which])).toMatchObject({
      status: 1,
      stderr: expect.stringContaining(cause),
    });
  }
});
