// Generated programs must print the same when we compile them as when Clang does.
import fc from "fast-check";
import { expect } from "vitest";
import type { CpuTargetName } from "../../src/source/cpu-targets.ts";
import { folderWith } from "../support/cli.ts";
import { targetTest } from "../support/targets.ts";
import { compilersFor, linkAndRun } from "./differential.ts";
import * as c from "./generators.ts";

const seed = Number(process.env.SEED ?? 1);
const sample = <T>(arbitrary: fc.Arbitrary<T>, numRuns: number) =>
  fc.sample(arbitrary, { seed, numRuns, unbiased: true });

/** Each case prints one line. A difference is shown with the case that made it. */
function expectSameLines(ours: string, theirs: string, cases: string[]) {
  const label = (output: string) =>
    output
      .trimEnd()
      .split("\n")
      .map((line, at) => `${cases[at]} =>${line}`);
  expect(label(theirs)).toHaveLength(cases.length);
  expect(label(ours)).toEqual(label(theirs));
}

function compare(target: CpuTargetName, declarations: string, cases: string[], level?: string) {
  const compilers = compilersFor(target);
  const folder = folderWith({ "main.c": `${c.prelude}${declarations}\nint main(void) {\n${cases.join("\n")}\n}\n` });
  const ours = linkAndRun(target, folder, [compilers.ours(folder, "main.c", level)]);
  expectSameLines(ours, linkAndRun(target, folder, [compilers.clang(folder, "main.c")]), cases);
}

const report = (expression: string) => `SHOW(${expression}); printf(" %zu\\n", sizeof(+${expression}));`;

targetTest("expressions and assignments", (target) => {
  const variables = c.operands.map(({ name, type }, at) => {
    const value = c.valueFor({ name: type, path: "", isBitField: false }, seed + at);
    return `${type} ${name} = ${value};`;
  });
  const cases = sample(fc.oneof(c.expressions(true).any, c.assignments()), 400).map(report);
  compare(target, `${variables.join("\n")}\n${c.bitFields} = {-7, 300, 0xfedcba98, -5, 1};`, cases);
});

targetTest("constant expressions in static initializers", (target) => {
  const cases = sample(c.expressions(false).any, 300);
  compare(
    target,
    "",
    cases.map((each) => `{ static __typeof__(${each}) s = ${each}; ${report("s")} }`),
  );
});

targetTest("record layouts, and static and automatic initializers", (target) => {
  const typedefs = new c.Typedefs();
  const cases = sample(c.recordType(2, 4), 60).flatMap((type, at) => {
    const name = typedefs.name(type);
    const initializer = c.initializerFor(type, at);
    const offsets = c
      .leavesOf(type)
      .filter(({ isBitField }) => !isBitField)
      .map(({ path }) => `printf(" %zu", __builtin_offsetof(${name}, ${path.slice(1)}));`);
    const stores = c
      .leavesOf(type)
      .filter(({ name }) => !name.includes("long double"))
      .map((leaf, index) => `s${leaf.path} = ${c.valueFor(leaf, index + 1)};`);
    const bytes = `for (int i = 0; i < sizeof s; i++) printf("%02x", ((unsigned char *)&s)[i]); printf("\\n");`;
    return [
      `${offsets.join(" ")} printf(" %zu %zu\\n", sizeof(${name}), _Alignof(${name}));`,
      `{ static ${name} s; ${stores.join(" ")} ${bytes} }`,
      `{ static ${name} s = ${initializer}; ${c.showAll(type, "s")} }`,
      `{ ${name} a = ${initializer}, b; b = a; ${c.showAll(type, "b")} }`,
    ];
  });
  compare(target, typedefs.text, cases);
});

targetTest("calls between our objects and Clang's, in both directions", (target) => {
  const typedefs = new c.Typedefs();
  const signature = fc.record({
    result: c.passedType,
    parameters: fc.array(c.passedType, { minLength: 1, maxLength: 9, size: "max" }),
    fixed: fc.option(fc.integer({ min: 1, max: 3 }), { freq: 2 }),
  });
  let [header, callees] = ["", ""];
  const cases = sample(signature, 80).map(({ result, parameters, fixed }, number) => {
    const names = parameters.map((type) => typedefs.name(type));
    const resultName = typedefs.name(result);
    const named = names.slice(0, fixed ?? Infinity).map((name, at) => `${name} p${at}`);
    const head = `${resultName} f${number}(${named.join(", ")}${fixed ? ", ..." : ""})`;
    const promoted = (name: string) => (name === "float" ? "double" : /Bool|char|short/.test(name) ? "int" : name);
    const reads = names
      .map((name, at) => `${name} p${at} = __builtin_va_arg(list, ${promoted(name)});`)
      .slice(named.length);
    const variable = `__builtin_va_list list; __builtin_va_start(list, p${named.length - 1}); ${reads.join(" ")}`;
    const shown = parameters.flatMap((type, at) => c.leavesOf(type).map(({ path }) => `SHOW(p${at}${path} + 0);`));
    header += `${head};\n`;
    callees += `${head} { ${fixed ? variable : ""} ${shown.join(" ")} return (${resultName})${c.initializerFor(result, number)}; }\n`;
    const values = parameters.map((type, at) => `(${names[at]})${c.initializerFor(type, 7 * at + number)}`);
    return `{ ${resultName} r = f${number}(${values.join(", ")}); ${c.showAll(result, "r")} }`;
  });
  const common = c.prelude + typedefs.text + header;
  const folder = folderWith({
    "callee.c": common + callees,
    "caller.c": `${common}int main(void) {\n${cases.join("\n")}\n}\n`,
  });
  const compilers = compilersFor(target);
  const [ours, theirs] = [compilers.ours, compilers.clang].map((compile) => [
    compile(folder, "caller.c"),
    compile(folder, "callee.c"),
  ]);
  const expected = linkAndRun(target, folder, theirs);
  expectSameLines(linkAndRun(target, folder, [ours[0], theirs[1]]), expected, cases);
  expectSameLines(linkAndRun(target, folder, [theirs[0], ours[1]]), expected, cases);
});
