import { rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import type { CodeAction, CompletionItem, Hover, MarkupContent } from "vscode-languageserver";
import { folderWith } from "../support/cli.ts";
import { Client } from "./client.ts";

async function editing(files: Record<string, string>, ...args: string[]) {
  const client = await new Client(folderWith(files), args).start();
  onTestFinished(async () => expect(await client.stop()).toBe(0));
  return client;
}

const physics = `module physics
  real :: drag
contains
  real function damp(h)
    real, intent(in) :: h
    damp = h / 2
  end function
end module
`;
const step = `subroutine step(level, n)
  use physics, slow => damp
  real :: level(n)
  !$acc parallel loop copy(level(1:n)) firstprivate(drag)
  do k = 1, n
    level(k) = slow(level(k)) * drag
  end do
end subroutine
`;

test("a fault across files is mended by its quick fix, and returns when the buffer is thrown away", async () => {
  const client = await editing({ "a step.f90": step, "physics.f90": physics });
  await client.open("a step.f90");
  await client.open("physics.f90");
  expect(await client.findings()).toEqual(["a step.f90:6 missing-routine"]);
  const related = client.diagnostics.get("a step.f90")![0].relatedInformation!;
  expect(related.map(({ location }) => client.nameOf(location.uri))).toEqual(["physics.f90", "a step.f90"]);

  const [action] = await client.ask<CodeAction[]>("codeAction", "a step.f90", "s|low(level");
  expect(action).toMatchObject({ title: "Add 'routine seq' to 'damp'", kind: "quickfix", isPreferred: true });
  for (const { range, newText } of action.edit!.changes![client.uriOf("physics.f90")])
    await client.edit("physics.f90", range, newText);
  expect(await client.findings()).toEqual([]);

  await client.replace("physics.f90", "routine seq", "routine seq\n  nonsense here");
  expect(await client.findings()).toEqual(["physics.f90:6 syntax"]);
  await client.close("physics.f90");
  expect(await client.findings()).toEqual(["a step.f90:6 missing-routine"]);
  expect(client.messages).toEqual([]);
});

test("flags come from compile_commands.json, and edits to a header or on disk reach the files that depend on them", async () => {
  const main = `#include "row.h"\nvoid run(void) {\n#pragma acc parallel loop LEVEL\n  for (int i = 0; i < 8; i++) row();\n}\n`;
  const database = (level: string) =>
    JSON.stringify([{ directory: "..", file: "main.c", command: `cc -Iinclude -DLEVEL=${level} main.c` }]);
  const client = await editing({
    ...{ "main.c": main, "include/row.h": "#pragma acc routine vector\nvoid row(void);\n", "unlisted.c": "?" },
    "build/compile_commands.json": database("gang"),
  });
  expect(await client.findings()).toEqual([]);
  await client.open("include/row.h");
  await client.replace("include/row.h", "vector", "gang");
  expect(await client.findings()).toEqual(["main.c:4 routine-level"]);

  const notify = (name: string, type: number) =>
    client.connection.sendNotification("workspace/didChangeWatchedFiles", {
      changes: [{ uri: client.uriOf(name), type }],
    });
  writeFileSync(join(client.root, "build/compile_commands.json"), database("seq"));
  await notify("build/compile_commands.json", 2);
  expect(await client.findings()).toEqual([]);
  await client.close("include/row.h");
  rmSync(join(client.root, "include/row.h"));
  await notify("include/row.h", 3);
  expect(await client.findings()).toEqual(["main.c:1 missing-include"]);
});

test("a broken database is reported, and open files are still checked", async () => {
  const client = await editing({ "compile_commands.json": "{" });
  await client.open("new.c", "#pragma acc wait\n");
  expect(await client.findings()).toEqual(["new.c:1 misplaced-directive"]);
  expect(client.messages.join()).toContain("is not a compilation database");
});

test("a file whose flags are wrong does not stop the others, and a header that nothing includes has completion", async () => {
  const entry = (file: string, flags: string) => ({ directory: ".", file, command: `cc ${flags} ${file}` });
  const database = JSON.stringify([entry("a.c", "-std=c16"), entry("b.cpp", "-x cu"), entry("c.c", "")]);
  const client = await editing({
    "compile_commands.json": database,
    "a.c": "",
    "b.cpp": "",
    "c.c": "#pragma acc wait\n",
  });
  expect(await client.findings()).toEqual(["c.c:1 misplaced-directive"]);
  expect(client.messages.join()).toMatch(/c16/);
  await client.open("new.h", "#pragma acc enter ");
  expect(await client.ask("completion", "new.h", "enter |")).toMatchObject([{ label: "data" }]);
});

test("columns count UTF-16 units, and --strict applies", async () => {
  const client = await editing({}, "--stdio", "--strict");
  await client.open("new.c", "void f(int n) {\r\n#pragma acc enter data /* é😀 */ pcopyin(n)\r\n}\r\n");
  await client.findings();
  const range = { start: client.find("new.c", "|pcopyin"), end: client.find("new.c", "pcopyin|") };
  expect(client.diagnostics.get("new.c")).toMatchObject([
    { range, severity: 1, code: "portability", source: "acclower" },
  ]);
});

test("completion offers directives, the clauses that are still legal, and their arguments", async () => {
  const client = await editing({});
  let count = 0;
  async function offers(extension: string, text: string) {
    const name = `${count++}.${extension}`;
    await client.open(name, text);
    return (await client.ask<CompletionItem[]>("completion", name, `${text}|`)).map(({ label }) => label).sort();
  }
  expect(await offers("c", "#pragma acc par")).toEqual(
    expect.arrayContaining(["parallel", "parallel loop", "routine"]),
  );
  expect(await offers("c", "#pragma acc enter ")).toEqual(["data"]);
  expect(await offers("c", "#pragma acc serial ")).toEqual(expect.arrayContaining(["loop", "private"]));
  expect(await offers("c", "#pragma acc routine(f) gang \\\n  ")).toEqual(["bind", "device_type", "nohost"]);
  expect(await offers("c", "#pragma acc loop seq collapse(2) device_type(host) ")).toEqual([
    "collapse",
    "device_type",
    "seq",
    "tile",
  ]);
  expect(await offers("c", "#pragma acc data copyin(")).toEqual(["always:", "alwaysin:", "capture:", "readonly:"]);
  expect(await offers("c", "#pragma acc data copyin(a[f(")).toEqual([]);
  expect(await offers("c", "int acc ")).toEqual([]);
  expect(await offers("f90", "!$ACC UPDATE SELF(a) &\n!$acc& DTYPE(host, ")).toContain("nvidia");
  expect(await offers("f90", "!$acc end ")).not.toContain("update");
  expect(await offers("f", "c$acc parallel loop\nc$acc+ reduction(")).toContain(".neqv.:");
});

test("hover shows a routine's resolution and a construct's remarks", async () => {
  const source = `#pragma acc routine device_type(nvidia) vector bind("wide") device_type(*) seq
void row(float *a);
void wide(float *a) {}
float table[64];
void run(int n) {
#pragma acc parallel loop gang
  for (int i = 0; i < n; i++) row(table + i);
}
`;
  const client = await editing({ "a.c": source });
  await client.open("a.c");
  const hover = async (piece: string) =>
    ((await client.ask<Hover | null>("hover", "a.c", piece))?.contents as MarkupContent)?.value;
  for (const piece of ["r|ow(table", "void ro|w", "rou|tine"]) {
    expect(await hover(piece)).toContain("| multicore | `seq` |\n| nvidia | `vector bind(wide)` |");
  }
  expect(await hover("par|allel")).toMatch(/OpenACC 2\.11[^]*For nvidia[^]*implicit copy\(table\)/);
  expect(await hover("ga|ng")).toContain("Spreads the iterations over gangs");
  expect(await hover("f|or")).toBeUndefined();
});

test("definition goes from an operand or a bind name, across files and languages", async () => {
  const c = `struct grid { int cells; float *v; } g;
#pragma acc routine seq bind("on_device")
void f(void);
void run(int n) {
#pragma acc update device(g.v[0:n]) async(n)
}
`;
  const device = "subroutine other() bind(c, name='on_device')\n!$acc routine seq\nend\n";
  const client = await editing({ "a.c": c, "device.f90": device, "physics.f90": physics, "step.f90": step });
  await client.open("a.c");
  await client.open("step.f90");
  expect(await client.definitions("a.c", "(|g.v")).toEqual(["a.c:1:38"]);
  expect(await client.definitions("a.c", "g.|v[")).toEqual(["a.c:1:33"]);
  expect(await client.definitions("a.c", "0:|n]")).toEqual(["a.c:4:14"]);
  expect(await client.definitions("a.c", "on_|device")).toEqual(["device.f90:1:12"]);
  expect(await client.definitions("a.c", "up|date")).toEqual([]);
  expect(await client.definitions("step.f90", "copy(le|vel")).toEqual(["step.f90:3:11"]);
  expect(await client.definitions("step.f90", "(dr|ag)")).toEqual(["physics.f90:2:11"]);
});
