// The passes that LLVM 22 has too must do what its do, on memrefs and on Flang's output. docs/opt.md lists the exceptions.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { folderWith, root } from "../support/cli.ts";
import { llvm, llvmTest, verifyWith } from "../support/llvm.ts";
import { opt } from "./support.ts";

/** The lines of a module in any order, since values' numbers and the places of constants and recipes mean nothing. */
function linesOf(module: string) {
  const lines = module.replace(/%[\w#-]+/g, "%").split("\n");
  return lines
    .map((line) => line.trim())
    .filter((line) => !/arith\.constant|uniq_name = ""/.test(line))
    .sort();
}

function compare(tool: "mlir-opt" | "fir-opt", module: string, flag: string) {
  const analyses = tool === "fir-opt" ? ["--acc-initialize-fir-analyses"] : [];
  const ours = verifyWith(tool, opt(module, [flag]).output);
  expect(ours).not.toBe(verifyWith(tool, module));
  expect(linesOf(ours)).toEqual(linesOf(verifyWith(tool, module, [...analyses, flag])));
}

llvmTest.for([
  ["passes/implicit-data-reduction", "--acc-implicit-data"],
  ["passes/implicit-data-reduction", "--acc-implicit-data=enable-implicit-reduction-copy=false"],
  ["passes/routines", "--acc-implicit-routine"],
  ["passes/routines", "--acc-implicit-routine=device-type=nvidia"],
  ["passes/legalize", "--openacc-legalize-data-values"],
  ["passes/legalize", "--openacc-legalize-data-values=host-to-device=false"],
  ["passes/legalize", "--acc-legalize-serial"],
  ["passes/conditions", "--convert-openacc-to-scf"],
  ["lowering/host", "--acc-specialize-for-host"],
])("%s with %s", ([name, flag]) =>
  compare("mlir-opt", readFileSync(join(root, `fixtures/${name}.mlir`), "utf8"), flag),
);

const fortran = `
module state
  real :: table(8), offset
contains
  real function shifted(x)
    real :: x
    shifted = x + offset
  end function
  subroutine work(a, b, c, n)
    integer :: n, i
    real :: a(n), b(:), total
    real, allocatable :: c(:)
    !$acc data copy(a(2:n))
    !$acc serial loop reduction(+:total)
    do i = 2, n
      total = total + a(i) + b(i) + c(i) + shifted(table(i))
    end do
    !$acc end data
    !$acc kernels default(present)
    b(n) = offset
    !$acc end kernels
  end subroutine
end module
`;

llvmTest("Flang's output", () => {
  const cwd = folderWith({ "state.f90": fortran });
  const module = llvm("flang", ["-fc1", "-fopenacc", "-emit-hlfir", "state.f90", "-o", "-"], { cwd }).stdout;
  for (const pass of ["acc-implicit-data", "acc-implicit-routine", "openacc-legalize-data-values"]) {
    compare("fir-opt", module, `--${pass}`);
  }
  compare("fir-opt", opt(module, ["--acc-implicit-routine"]).output, "--acc-implicit-declare");
});
