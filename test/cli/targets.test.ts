// How each command takes --target and --sysroot, and what it says where a target's headers or tools are missing.
import { expect, test } from "vitest";
import { acclower, executable, folderWith, read, runProgram } from "../support/cli.ts";

const ARM = "aarch64-linux-gnu";
const onlyOnArm = '#ifndef __aarch64__\n#error "another target"\n#endif\n';

test.for([
  ["compile", "--target", ARM],
  ["check", `--target=${ARM}`],
  ["routines", "-target", "arm64-linux"],
  ["remarks", "--target=aarch64-unknown-linux-gnu"],
  ["build", "-E", "--target", ARM],
])("%s %s %s reads a file for that target", (args) => {
  const cwd = folderWith({ "a.c": onlyOnArm, "b.F90": `${onlyOnArm}end\n` });
  for (const name of ["a.c", "b.F90"]) {
    const { status, stderr } = acclower([...args, name], { cwd });
    expect(status, stderr).toBe(0);
    expect(acclower([args[0], "--target=x86_64-linux-gnu", name], { cwd }).stderr).toContain("another target");
  }
});

test("a target that is not ours is an error that names ours", () => {
  expect(acclower(["check", "--target=riscv64-linux-gnu", "a.c"])).toMatchObject({
    status: 2,
    stderr: expect.stringContaining(
      "cannot compile for 'riscv64-linux-gnu'; the targets are x86_64-linux-gnu and aarch64",
    ),
  });
});

test("a database gives the target by a flag or by the compiler's name, and a foreign one can still be checked", () => {
  const commands = {
    "a.c": `clang --target=${ARM}`,
    "b.c": `ccache /usr/bin/${ARM}-gcc-12`,
    "c.c": "cc -target wasm32",
  };
  const database = Object.entries(commands).map(([file, words]) => ({
    directory: ".",
    file,
    command: `${words} ${file}`,
  }));
  const cwd = folderWith({
    "a.c": onlyOnArm,
    "b.c": onlyOnArm,
    "c.c": "",
    "compile_commands.json": JSON.stringify(database),
  });
  expect(acclower(["check", "-p", "."], { cwd })).toMatchObject({ status: 0, stderr: "" });
  expect(acclower(["-p", ".", "c.c"], { cwd }).stderr).toContain("the target 'wasm32' is not one of ours");
});

test("a sysroot has the headers of the C library and of libstdc++, and the machine's own are not searched", () => {
  const cwd = folderWith({
    "root/usr/include/stdio.h": "#include <bits/own.h>\n",
    [`root/usr/include/${ARM}/bits/own.h`]: "enum { of_c = 1 };\n",
    "root/usr/include/c++/14/cstddef": "#include <bits/c++config.h>\n",
    [`root/usr/include/${ARM}/c++/14/bits/c++config.h`]: "enum { of_cpp = 2 };\n",
    "a.cpp": "#include <stdio.h>\n#include <cstddef>\nstatic_assert(of_c + of_cpp == 3 && !__has_include(<math.h>));\n",
  });
  expect(acclower(["--target", ARM, "--sysroot", "root", "a.cpp"], { cwd })).toMatchObject({ status: 0, stderr: "" });
  const env = { ACCLOWER_TARGET: ARM, ACCLOWER_SYSROOT: "root" };
  expect(acclower(["a.cpp"], { cwd, env })).toMatchObject({ status: 0, stderr: "" });
});

test.for(["a.c", "a.cpp"])(
  "without a C library, 'check' still finds a fault in %s, and 'compile' says one thing",
  (name) => {
    const source = `#include <stdio.h>\n#include <math.h>\n#include <stdlib.h>
void f(double *a, FILE *log) {\n#pragma acc parallel loop CLAUSE(a[0:4])\n  for (int i = 0; i < 4; i++) a[i] = sin(M_PI);\n}\n`;
    const cwd = folderWith({ [name]: source, "empty/file": "" });
    const rulesOf = (command: string, clause: string) => {
      const { status, stderr } = acclower([command, "--sysroot=empty", `-DCLAUSE=${clause}`, name], { cwd });
      expect(stderr).toContain("cannot find 'stdio.h': the sysroot 'empty' has no C library's headers");
      return [status, ...(stderr.match(/\[[a-z-]+\]$/gm) ?? [])];
    };
    expect(rulesOf("check", "copy")).toEqual([0, "[missing-include]"]);
    expect(rulesOf("check", "copyy")).toEqual([1, "[missing-include]", "[unknown-clause]"]);
    expect(rulesOf("compile", "copy")).toEqual([1, "[missing-include]"]);
  },
);

test("a module keeps its target through 'opt', and is refused for another", () => {
  const cwd = folderWith({ "a.c": "struct { float x, y; } f(void) { return (__typeof__(f())){1, 2}; }" });
  const input = acclower(["--target", ARM, "--emit", "cir", "a.c"], { cwd }).stdout;
  expect(acclower(["opt", "--cir-to-llvm"], { input }).stdout).toContain("@f() -> !llvm.struct<(f32, f32)>");
  expect(acclower(["opt", "--target=x86_64-linux-gnu"], { input }).stderr).toContain(
    "this module is for aarch64-unknown-linux-gnu, and the target is x86_64-linux-gnu",
  );
});

test("'test' gives its target to each test", () => {
  const cwd = folderWith({ "a.c": "long double x;\n" });
  expect(acclower(["test", "-u", "--target", ARM, "a.c"], { cwd }).status).toBe(0);
  expect(read(cwd, "a.c.golden")).toContain("f128");
  expect(acclower(["a.c", "--target=x86_64-linux-gnu"], { cwd }).stdout).toContain("f80");
});

test("'run' for another system says that it needs QEMU before it builds anything", () => {
  const other = process.arch === "arm64" ? "x86_64" : "aarch64";
  const cwd = folderWith({ "a.c": "not even C" });
  const env = { PATH: cwd, ACCLOWER_SERVER: "0" };
  const { stderr } = runProgram(process.execPath, [executable, "run", `--target=${other}-linux-gnu`, "a.c"], {
    cwd,
    env,
  });
  expect(stderr).toMatch(new RegExp(`^acclower: error: cannot run a program for \\S+ without 'qemu-${other}'; .*\n$`));
});
