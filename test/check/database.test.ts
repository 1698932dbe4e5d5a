// `check -p` reads each file as the command in the compilation database does.
import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { acclower, folderWith } from "../support/cli.ts";

const faultyIf = (condition: string) =>
  `void f(float *a) {\n#if ${condition}\n#pragma acc data copyinn(a[0:4])\n;\n#endif\n}\n`;
const fortran = "subroutine s(a)\n#ifdef GPU\n!$acc update selff(a)\n#endif\nend\n";

/** Each file is built by its commands, with its name for `FILE`. */
function project(builds: Record<string, string[]>, files: Record<string, string>) {
  const entries = Object.entries(builds).flatMap(([file, commands]) =>
    commands.map((command) => ({ directory: ".", file, command: command.replace("FILE", file) })),
  );
  return folderWith({ ...files, "compile_commands.json": JSON.stringify(entries) });
}

function faultyFiles(cwd: string, ...args: string[]) {
  const found: { file: string; rule: string }[] = JSON.parse(
    acclower(["check", "--format", "json", ...args], { cwd }).stdout,
  );
  return found.map(({ file, rule }) => `${file} ${rule}`);
}

test("a macro is seen, however the command defines it", () => {
  const commands = [
    ["cc @outer.rsp FILE"],
    ["cc -DGPU FILE", "cc FILE"],
    ["cc FILE", "cc -DGPU FILE", "cc -DGPU -O2 FILE"],
    ["cc -imacros gpu.h FILE"],
    ["cc --imacros=gpu.h FILE"],
    ["cc -Wp,-imacros,gpu.h FILE"],
    ["icx -DGPU -xavx FILE"],
    ["icx -xCORE-AVX2 -x sse4.2 -DGPU FILE"],
    ["cc --define-macro=GPU FILE"],
    ["cc --define-macro GPU -o -UGPU FILE"],
    ["nvcc -Xcompiler -fPIC,-DGPU FILE"],
    ["nvcc --options-file inner.rsp FILE"],
    ["cc -DGPU FILE -x assembler other.s"],
  ];
  const builds = Object.fromEntries(commands.map((each, index) => [`a${index}.c`, each]));
  const cwd = project(builds, {
    ...Object.fromEntries(Object.keys(builds).map((name) => [name, faultyIf("GPU")])),
    "outer.rsp": "-O2\n@inner.rsp\n",
    "inner.rsp": "'-DGPU'",
    "gpu.h": "#include <stdio.h>\n#define GPU (EOF < 0)\nthis text is left out\n",
  });
  expect(faultyFiles(cwd, "-p", ".")).toEqual(Object.keys(builds).map((name) => `${name} unknown-clause`));
});

test("a file is read in the language that its command gives it", () => {
  const builds = {
    "a.c": ["ccache g++-12 -c FILE"],
    "b.inc": ["cc -x c++ FILE"],
    "c.c": ["cc -x c++ FILE -x none"],
    "d.f": ["ifx -free -fpp -DGPU FILE"],
    "e.f90": ["xlf -WF,-DGPU FILE"],
  };
  const cpp = faultyIf("__cplusplus");
  const cwd = project(builds, { "a.c": cpp, "b.inc": cpp, "c.c": cpp, "d.f": fortran, "e.f90": fortran });
  expect(faultyFiles(cwd, "-p", ".")).toEqual(Object.keys(builds).map((name) => `${name} unknown-clause`));
});

test("a file has its flags under any of its names", () => {
  const cwd = project({ "src/a.c": ["cc -DGPU FILE"] }, { "src/a.c": faultyIf("GPU") });
  symlinkSync("src", join(cwd, "link"));
  expect(faultyFiles(cwd, "-p", ".", "link/a.c")).toEqual(["link/a.c unknown-clause"]);
});

test("each build of a file uses the build of a module that has its macros", () => {
  const both = ["fc -DGPU FILE", "fc FILE"];
  const cwd = project(
    { "m.F90": both, "p.F90": both },
    {
      "m.F90": "module m\n#ifdef GPU\nreal gpu\n#else\nreal cpu\n#endif\nend\n",
      "p.F90": "#ifdef GPU\nuse m, only: gpu\n#else\nuse m, only: cpu\n#endif\nend\n",
    },
  );
  expect(faultyFiles(cwd, "-p", ".")).toEqual([]);
});

test("what cannot be checked is reported", () => {
  const check = (command: string) =>
    acclower(["check", "-p", "."], {
      cwd: project({ "a.c": [command], "b.c": ["cc FILE"] }, { "a.c": "", "b.c": "", "loop.rsp": "@loop.rsp" }),
    });
  expect(check("cc @gone.rsp FILE")).toMatchObject({ status: 1, stderr: expect.stringMatching(/'a.c'.*gone.rsp/) });
  expect(check("cc @loop.rsp FILE")).toMatchObject({ status: 1, stderr: expect.stringMatching(/include themselves/) });
  expect(check("nvcc -x cu FILE")).toMatchObject({ status: 0, stderr: expect.stringMatching(/a.c' is left out/) });
});
