// `acclower opt`, as a user of mlir-opt would call it.
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { acclower, folderWith } from "../support/cli.ts";
import { opt } from "./support.ts";

const serial = "func.func @f() {\n  acc.serial {\n    acc.yield\n  }\n  return\n}\n";
const run = (args: string[], input: string | Buffer = serial) => acclower(["opt", ...args], { input });

test("flags take one dash or two, and a pipeline does what its flags do", () => {
  const { stdout } = run(["--acc-legalize-serial", "--mlir-print-op-generic"]);
  expect(stdout).toContain('"acc.parallel"');
  expect(run(["-", "-acc-legalize-serial", "-mlir-print-op-generic", "-o", "-"]).stdout).toBe(stdout);
  const pipeline = "builtin.module( func.func(acc-legalize-serial), canonicalize{} )";
  expect(run(["-pass-pipeline", pipeline, "-mlir-print-op-generic"]).stdout).toBe(stdout);
});

test.for([
  [["--acc-implicit-dta"], "unknown option or pass 'acc-implicit-dta'; did you mean 'acc-implicit-data'?"],
  [["--acc-loop-tiling=size=3"], "has no option 'size'"],
  [["--acc-loop-tiling=default-tile-size=big"], "takes an integer, not 'big'"],
  [["--acc-bind-routine=device-type=fpga"], "takes none, host, multicore, nvidia, radeon"],
  [["--pass-pipeline=canonicalize"], "must be wrapped in 'builtin.module(...)'"],
  [["--pass-pipeline=builtin.module(canonicalize"], "but found its end"],
  [["--pass-pipeline=builtin.module(func.func(acc-implicit-data))"], "cannot be nested in 'func.func'"],
] as const)("%s is a wrong call", ([args, message]) => {
  expect(run([...args])).toMatchObject({ status: 2, stdout: "", stderr: expect.stringContaining(message) });
});

test("it lists passes, and shows the IR and the time after each", () => {
  expect(run(["--list-passes"]).stdout).toMatch(/--acc-declare-ctor-dtor-conversion .*\n +priority=102/);
  const { stderr } = run(["--acc-legalize-serial", "--mlir-print-ir-after-all", "--mlir-timing"]);
  expect(stderr).toMatch(
    /IR Dump After acc-legalize-serial.*acc\.parallel.*Execution time report.*%\) +acc-legalize-serial/s,
  );
});

test("--verify-diagnostics succeeds only if the diagnostics are those expected", () => {
  const check = (comment: string) => run(["--verify-diagnostics"], `${comment}\nacc.update\n`);
  expect(check("// expected-error-re @below {{at least {{[a-z]+}} value}}")).toMatchObject({ status: 0, stderr: "" });
  const { status, stderr } = check("// expected-error@+1 {{something else}}");
  expect(status).toBe(1);
  expect(stderr).toMatch(/:2:1: error: unexpected error: .*expected error "something else" was not produced/s);
});

test("a bad piece does not stop the others, and leaves no output file", () => {
  const input = `${serial}// -----\nacc.update\n// -----\n${serial}`;
  const { status, stdout, stderr } = run(["--split-input-file"], input);
  expect([status, stdout.match(/acc\.serial/g)?.length, stderr.slice(0, 13)]).toEqual([1, 2, "<stdin>:8:1: "]);
  const output = join(folderWith(), "out.mlir");
  run(["--split-input-file", "-o", output], input);
  expect(existsSync(output)).toBe(false);
  run(["-o", output]);
  expect(readFileSync(output, "utf8")).toContain("acc.serial");
});

test("a byte-order mark, CRLF and bytes that are not UTF-8 are read", () => {
  const text = Buffer.from('\xEF\xBB\xBF// caf\xE9\r\nacc.wait attributes {s = "\xE9"}\r\nacc.wait\r\n', "latin1");
  expect(run([], text).stdout).toContain('acc.wait attributes {s = "\\E9"}\n  acc.wait\n');
});

test("nesting too deep for the stack is a located error", () => {
  for (const depth of [1500, 3000, 100_000]) {
    const { status, stderr } = run(
      ["--canonicalize"],
      `${"acc.serial {\n".repeat(depth)}${"acc.yield }\n".repeat(depth)}`,
    );
    expect(status === 0 || /^<stdin>:\d+:\d+: error: .*nested too deeply/.test(stderr), stderr.slice(0, 300)).toBe(
      true,
    );
  }
});

test("a line that repeats an earlier one is still read for itself", () => {
  const body = (...lines: string[]) => opt(`func.func @f(%a: i32, %b: i32, %c: i64) {\n${lines.join("\n")}\nreturn\n}`);
  const sums = ["%a, %a", "%a, %b", "%b, %a", "%b, %b"].map((operands, at) => `%${at} = arith.subi ${operands} : i32`);
  expect(body(...sums).output.match(/%arg\d, %arg\d /g)).toEqual([
    "%arg0, %arg0 ",
    "%arg0, %arg1 ",
    "%arg1, %arg0 ",
    "%arg1, %arg1 ",
  ]);
  expect(body("acc.wait(%a : i32)", "acc.wait(%b : i32)", "async").output).toContain("acc.wait(%arg1 : i32) async");
  expect(body("acc.wait(%a : i32)", "acc.wait(%c : i32)").errors[0]).toContain("expects different type");
});
