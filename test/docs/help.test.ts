// The example in each command's help, run on a project that has the files it names.
import { expect, test } from "vitest";
import { acclower, folderWith, shell } from "../support/cli.ts";
import { hasLlvm } from "../support/llvm.ts";
import { hasProgram } from "../support/tools.ts";

const main = "int main(void) { return 0; }\n";
const loop = "subroutine s(a)\nreal a(9)\n!$acc parallel loop\ndo i = 1, 9\na(i) = 0\nend do\nend\n";
const project = {
  ...{ "saxpy.c": main, "main.c": main, "heat.c": main, "src/a.f90": loop, "solver.f90": loop, "jacobi.f90": loop },
  ...{ "saxpy.mlir": "", "fixtures/implicit-data.mlir": "", "fixtures/implicit-data.mlir.golden": "module {\n}\n\n" },
  "build/compile_commands.json": "[]",
};
const message = (method: string, id?: number, params?: object) => {
  const body = JSON.stringify({ jsonrpc: "2.0", id, method, params });
  return `Content-Length: ${body.length}\r\n\r\n${body}`;
};

const commands = [...acclower(["--help"]).stdout.matchAll(/^ {2}([a-z]+) \[(?!command)/gm)].map(([, name]) => name);
const canRun: Record<string, boolean> = { build: hasLlvm, run: hasLlvm, routines: hasProgram("dot") };

test("the overview lists the commands", () => expect(commands).toHaveLength(11));

for (const command of ["", ...commands]) {
  test.runIf(canRun[command] ?? true)(`'acclower ${command} --help' has an example that works`, () => {
    const [, example] = /^Example:\n {2}(acclower .*)/m.exec(shell(`acclower ${command} --help`).stdout)!;
    expect(example).toContain(command === "compile" ? "acclower " : `acclower ${command}`);
    // The server's input stays open until it has exited.
    const script =
      command === "lsp" ? `mkfifo input; exec 3<> input; printf %s "$INPUT" >&3; ${example} < input` : example;
    const env = { INPUT: message("initialize", 1, { capabilities: {} }) + message("shutdown", 2) + message("exit") };
    expect(shell(script, { cwd: folderWith(project), env })).toMatchObject({ status: 0, stderr: "" });
  });
}
