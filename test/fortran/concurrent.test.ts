// `do concurrent` runs on the device with -stdpar, and on the host without.
import { expect } from "vitest";
import { acclower, folderWith } from "../support/cli.ts";
import { llvmTest } from "../support/llvm.ts";

const PROGRAM = `
real :: a(8, 8) = 0
!$acc enter data copyin(a)
total = 0
found = 0
rows: do concurrent (j = 1:8) reduce(+:total)
  do concurrent (i = 1:8, i <= j) reduce(+:total)
    t = twice(i)
    a(i, j) = t
    total = total + t
  end do
  if (j /= 5) cycle rows
  found = 1
end do rows
print '(3(i0, 1x))', nint(sum(a)), nint(total), nint(found)
!$acc update self(a)
!$acc parallel loop
do concurrent (j = 1:8) reduce(max:found)
  found = max(found, a(j, j))
end do
print '(2(i0, 1x))', nint(sum(a)), nint(found)
contains
pure real function twice(n)
  integer, intent(in) :: n
  real :: parts(2)
  do concurrent (integer :: k = 1:2)
    parts(k) = n
  end do
  twice = sum(parts)
end function
end
`;

llvmTest.for([
  [["-stdpar"], "0 240 1\n240 16\n"],
  [[], "240 240 1\n0 1\n"],
] as const)("with %j", ([flags, stdout]) => {
  const cwd = folderWith({ "main.f90": PROGRAM });
  expect(acclower(["run", ...flags, "main.f90"], { cwd })).toMatchObject({ status: 0, stdout, stderr: "" });
});
