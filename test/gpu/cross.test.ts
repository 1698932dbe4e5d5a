// Device code keeps its host's calling convention, so a GPU is tried behind each other CPU target too, under QEMU.
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { host } from "../../src/node/host.ts";
import { requireTool } from "../../src/toolchain/find.ts";
import { acclower, folderWith, root } from "../support/cli.ts";
import { canRun, hasFortranRuntime, targets } from "../support/targets.ts";
import { buildStandIn } from "./stand-in/toolkit.js";

const COMPLEX = `#include <complex.h>
#include <stdio.h>
typedef struct { float x, y, z; } Point;
typedef struct { long count; int step; } Range;
#pragma acc routine seq
Point scaled(Point p, Range r) { return (Point){p.x * r.count, p.y * r.step, p.z}; }
#define ALL(f, z) {cabs##f(z), carg##f(z), conj##f(z), cexp##f(z), clog##f(z), csin##f(z), ctanh##f(z), csqrt##f(z), cpow##f(z, z + 1)}
int main(int count, char **words) {
  double complex z = count + 0.5 * I, wide[9], narrow[9];
  Point point;
#pragma acc serial copyout(wide, narrow, point)
  {
    double complex a[] = ALL(, z), b[] = ALL(f, z);
    for (int i = 0; i < 9; i++) wide[i] = a[i], narrow[i] = b[i];
    point = scaled((Point){1, 2, 3}, (Range){count + 1, 5});
  }
  double complex wanted[] = ALL(, z);
  int wrong = point.x != 2 || point.y != 10 || point.z != 3;
  for (int i = 0; i < 9; i++) wrong += !(cabs(wide[i] - wanted[i]) < 1e-12) + !(cabs(narrow[i] - wanted[i]) < 1e-5);
  puts(wrong ? "FAIL" : "PASS");
}`;

for (const target of targets.filter((name) => name !== host.target)) {
  test.skipIf(!canRun(target) || !hasFortranRuntime(target))(`a GPU's code runs behind ${target}`, () => {
    const cwd = folderWith({ "complex.c": COMPLEX });
    const env = buildStandIn(cwd, dirname(requireTool("clang")), target);
    for (const source of ["complex.c", join(root, "test/programs/fortran/numerics.f90")]) {
      const { stdout, stderr } = acclower(["run", "--device=nvidia", `--target=${target}`, source], { cwd, env });
      expect(stdout.trim(), stderr).toBe("PASS");
    }
  });
}
