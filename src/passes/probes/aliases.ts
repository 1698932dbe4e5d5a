/**
 * Shows which addresses may point to the same memory, by the analysis that lowering uses. The IR stays as it is.
 *
 *     %a = memref.alloca() {test.ptr = "a"}
 *     %b = memref.alloca() {test.ptr = "b"}              a#0 <-> b#0: NoAlias
 */
import { nameOf, symbolsOf, tableOf } from "../../ir/module.ts";
import type { Operation, Value } from "../../ir/operation.ts";
import { inputFor, Origins, overlapping } from "../analysis/origins.ts";
import { identityOf } from "../analysis/variables.ts";
import { definePass } from "../pass.ts";
import { functionsIn } from "../rewrite.ts";
import { markedOps, textOfMark } from "./marks.ts";

type NamedValue = readonly [name: string, value: Value];

/** A mark stands for the op's results and for the arguments of its regions. */
function valuesOf(op: Operation): NamedValue[] {
  const name = textOfMark(op, "test.ptr");
  if (name === undefined) return [];
  const parameters = op.regions.flatMap(({ blocks }, region) =>
    (blocks[0]?.arguments ?? []).map((value, at): NamedValue => [`${name}.region${region}#${at}`, value]),
  );
  return [...op.results.map((value, at): NamedValue => [`${name}#${at}`, value]), ...parameters];
}

function verdictOn(first: Value, second: Value, origins: Origins): string {
  if (identityOf(first) === identityOf(second)) return "MustAlias";
  // A region's argument is the device's view of its input, so the two may be one.
  const [one, other] = [first, second].map((value) => origins.of(inputFor(value) ?? value));
  return one.family === other.family || overlapping[one.reach].includes(other.reach) ? "MayAlias" : "NoAlias";
}

export const testAliasAnalysis = definePass("test-alias-analysis", {
  summary: 'Says of each two values of ops with an attribute `test.ptr = "name"` whether they may alias.',
  local: true,
  run(root, { print }) {
    const origins = new Origins(symbolsOf(tableOf(root)));
    for (const procedure of functionsIn(root)) {
      print(`Testing : "${nameOf(procedure)}"`, "stderr");
      // As in MLIR, an op comes after those within it.
      const marked = [procedure, ...markedOps(procedure, "test.ptr")];
      marked.sort((one, other) => Number(one.contains(other)) - Number(other.contains(one)));
      const values = marked.flatMap(valuesOf);
      for (const [position, [name, value]] of values.entries()) {
        for (const [earlierName, earlier] of values.slice(0, position)) {
          print(`${earlierName} <-> ${name}: ${verdictOn(earlier, value, origins)}`, "stderr");
        }
      }
    }
  },
});
