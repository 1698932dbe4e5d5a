// Device code computes array expressions by loops of our own, and host code by Flang's back end. They must agree.
import fc from "fast-check";
import { expect } from "vitest";
import { acclower, folderWith } from "../support/cli.ts";
import { llvmTest } from "../support/llvm.ts";
import { declarations, typedExpression } from "./generators.ts";

const seed = Number(process.env.ACCLOWER_SEED ?? 2025);
const close = "abs(device - host) <= 1d-5 * abs(host)";
const results = {
  integer: ["integer(8)", "device == host"],
  real: ["real(8)", close],
  complex: ["complex(8)", close],
  logical: ["logical", "device .eqv. host"],
  character: ["character(20)", "device == host"],
};

llvmTest.for(["kernels", "serial"])("generated expressions have their host values in '%s'", (construct) => {
  const samples = fc.sample(typedExpression, { seed: seed + construct.length, numRuns: 25 });
  const checks = samples.map(({ category, shape, text }, position) => {
    const [type, agree] = results[category];
    return `block
      ${type}${shape.length > 0 ? `, dimension(${shape})` : ""} :: device, host
      !$acc ${construct} copyout(device)
      device = ${text}
      !$acc end ${construct}
      host = ${text}
      if (.not. all([${agree}])) print *, ${position}, device, host
    end block`;
  });
  const lines = [...fc.sample(declarations, { seed, numRuns: 1 })[0], ...checks, "print '(a)', 'done'", "end"];
  const cwd = folderWith({ "main.f90": lines.join("\n").replaceAll("@", "v") });
  const { status, stdout, stderr } = acclower(["run", "--device", "emulator", "main.f90"], { cwd });
  const wrong = [...stdout.matchAll(/^ (\d+) /gm)].map(([, position]) => samples[Number(position)]?.text);
  expect({ status, stdout }, `${stderr}${wrong.join("\n")}`).toEqual({ status: 0, stdout: "done\n" });
});
