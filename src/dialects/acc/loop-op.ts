/** The `loop` construct. */
import { anyType, defineOp, optional, variadic, type CustomSyntax, type Fields } from "../../ir/definition.ts";
import { operandsNamed } from "../../ir/fields.ts";
import { arrayOf, attributeOf, denseBools, flag, int64 } from "../../ir/properties.ts";
import type { ArgumentDeclaration } from "../../ir/syntax.ts";
import { parseArgument } from "../syntax.ts";
import { CombinedAttr, GangArgTypeAttr } from "./attributes.ts";
import { anyOrder, integers, keyword, named, own, segments, trailing, typed, variables } from "./clauses.ts";
import { deviceList, devicesOfKeyword, isForLlvm22, perDevice } from "./per-device.ts";
import { loop } from "./rules/loop.ts";

const combined: CustomSyntax<Fields> = {
  fields: ["combined"],
  print: ({ fields }) => String(fields.combined).replace("_loop", ""),
  parse(parser, { fields }) {
    const construct =
      parser.acceptOneOf(["kernels", "parallel", "serial"]) ?? parser.fail("expected compute construct name");
    Object.assign(fields, { combined: `${construct}_loop` });
  },
};

const rangeParts = { "=": "lowerbound", to: "upperbound", step: "step" };

const control: CustomSyntax<Fields> = {
  print(op, printer) {
    const body = printer.region(op.regions[0], { entryArguments: false });
    const counters = op.regions[0].blocks[0]?.arguments ?? [];
    if (counters.length === 0) return body;
    const [lower, upper, step] = Object.values(rangeParts).map((name) => printer.typedValues(operandsNamed(op, name)));
    const declared = counters.map((counter) => printer.typedValues([counter])).join(", ");
    return `control(${declared}) = (${lower}) to (${upper})  step (${step}) ${body}`;
  },
  parse(parser, { fields, regions }) {
    let counters: ArgumentDeclaration[] = [];
    if (parser.accept("control")) {
      counters = parser.delimited("(", ")", () => parseArgument(parser));
      for (const [word, name] of Object.entries(rangeParts)) {
        parser.expect(word);
        Object.assign(fields, { [name]: parser.between("(", ")", () => parser.typedValues()) });
      }
    }
    regions[0] = parser.region(counters);
  },
};

const CLAUSES = anyOrder(
  own("gang"),
  own("worker"),
  own("vector"),
  typed("private", "privateOperands"),
  typed("firstprivate", "firstprivateOperands"),
  own("tile"),
  typed("reduction", "reductionOperands"),
  typed("cache", "cacheOperands"),
);

const HEAD = `{{combined(custom(combined))}} ${CLAUSES} custom(control){{(type($results))}}`;
const MODES = ["seq", "independent", "auto_"];
const modes = Object.fromEntries(MODES.map((mode) => [mode, devicesOfKeyword(mode)]));
const COUNTING = ["inclusiveUpperbound", "collapse", "collapseDeviceType"];

export const LoopOp = defineOp("acc.loop", {
  summary: "The `loop` construct. Without induction variables, it holds a loop of the host dialect.",
  verify: loop,
  operands: {
    lowerbound: integers,
    upperbound: integers,
    step: integers,
    gangOperands: integers,
    workerNumOperands: integers,
    vectorOperands: integers,
    tileOperands: integers,
    cacheOperands: variables,
    privateOperands: variables,
    firstprivateOperands: variables,
    reductionOperands: variadic(anyType),
  },
  properties: {
    inclusiveUpperbound: optional(denseBools),
    collapse: optional(arrayOf(int64)),
    collapseDeviceType: deviceList,
    gangOperandsArgType: optional(arrayOf(attributeOf(GangArgTypeAttr))),
    gangOperandsSegments: segments,
    gangOperandsDeviceType: deviceList,
    workerNumOperandsDeviceType: deviceList,
    vectorOperandsDeviceType: deviceList,
    seq: deviceList,
    independent: deviceList,
    auto_: deviceList,
    gang: deviceList,
    worker: deviceList,
    vector: deviceList,
    tileOperandsSegments: segments,
    tileOperandsDeviceType: deviceList,
    combined: optional(attributeOf(CombinedAttr)),
    unstructured: flag,
  },
  results: { results: variadic(anyType) },
  regions: ["region"],
  traits: ["loop"],
  format: `${HEAD} attr-dict-with-keyword`,
  mainFormat: `${HEAD} ${trailing(...COUNTING.map(named), ...MODES.map(own), keyword("unstructured"))}`,
  custom: { ...perDevice, ...modes, combined, control },
  // LLVM 22 reads the arguments of only one `gang` clause.
  needsGenericForm: ({ gangOperandsSegments = [] }, op, syntax) =>
    gangOperandsSegments.length > 1 && isForLlvm22(op, syntax),
});
