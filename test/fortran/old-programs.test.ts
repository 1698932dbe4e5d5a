// The options and forms that old programs depend on.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { acclower, folderWith } from "../support/cli.ts";
import { llvmTest } from "../support/llvm.ts";

const OLD = `
subroutine counter(n)
  integer total, work(n)
  character(2) letters
  total = total + 1 + sum(work) + ichar(letters(2:2))
  work = 100
  print '(i0)', total
end
recursive subroutine fresh(depth)
  integer depth, mine(50)
  mine(depth) = mine(depth) + depth
  if (depth < 3) call fresh(depth + 1)
  print '(i0)', sum(mine)
end
integer held(2)
data held /4H(i3,, 4Hi2) /
call counter(4)
call counter(4)
call fresh(2)
write (*, held) 1, 2
do i = 1, 2
  assign 10 to label
  if (i == 2) assign 20 to label
  write (*, label) i
end do
open (9, file="out", form="unformatted")
write (9) 258
10 format ("first ", i1)
20 format (i2)
end
`;

llvmTest("locals can be saved and zero, files big-endian, and formats held in numbers", () => {
  const cwd = folderWith({ "old.f90": OLD });
  const flags = ["-fno-automatic", "-finit-local-zero", "-fconvert=big-endian"];
  const { stdout, stderr } = acclower(["run", "--device", "host", ...flags, "old.f90"], { cwd });
  expect(stdout, stderr).toBe("1\n2\n3\n2\n  1 2\nfirst 1\n 2\n");
  expect(readFileSync(join(cwd, "out"), "hex")).toBe("000000040000010200000004");
});
