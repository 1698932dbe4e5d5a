/** The `scf` dialect: structured loops and conditions. */
import type { Builder } from "../ir/builder.ts";
import { anyType, defineOp, haveTypes, intOrIndex, variadic, type OpOf, type Report } from "../ir/definition.ts";
import type { Type } from "../ir/entity.ts";
import { typesOf, type Region, type Value } from "../ir/operation.ts";
import { flag } from "../ir/properties.ts";
import { i1, index } from "../ir/types.ts";
import {
  after,
  arrowResults,
  assignedArguments,
  assignedValues,
  loopNest,
  parseAssignments,
  parseRange,
  printAssignments,
  printRange,
  takes,
} from "./syntax.ts";

export const YieldOp = defineOp("scf.yield", {
  summary: "Ends a region, with its results.",
  operands: { results: variadic(anyType) },
  traits: ["terminator", "yield"],
  format: "attr-dict {{$results : type($results)}}",
  verify({ parent }, report) {
    if (!parent?.name.startsWith("scf.")) report("expects parent op to be one of the 'scf' dialect");
  },
});

export const ConditionOp = defineOp("scf.condition", {
  summary: "Ends the first region of `scf.while`, and says whether to go on.",
  operands: { condition: i1, args: variadic(anyType) },
  traits: ["terminator"],
  format: "($condition) attr-dict {{$args : type($args)}}",
});

function verifyYields(region: Region, expected: readonly Value[], report: Report): void {
  for (const { last } of region.blocks) {
    if (!last?.is(YieldOp) || haveTypes(last.operands, typesOf(expected))) continue;
    report("yields values whose number or types differ from those its parent needs", last.untyped);
  }
}

export const IfOp = defineOp("scf.if", {
  summary: "Runs one of two regions.",
  operands: { condition: i1 },
  results: { results: variadic(anyType) },
  regions: ["thenRegion", "elseRegion"],
  traits: ["singleBlock", "conditional"],
  implicitTerminator: "scf.yield",
  format: "$condition custom(results) $thenRegion {{else $elseRegion}} attr-dict",
  custom: { results: arrowResults(true) },
  verify({ regions, results }, report) {
    if (regions[0].blocks.length === 0) return report("expects its first region to have a block");
    if (results.length > 0 && regions[1].blocks.length === 0) report("must have an else block if defining values");
    for (const region of regions) verifyYields(region, results, report);
  },
});

export const ExecuteRegionOp = defineOp("scf.execute_region", {
  summary: "Runs a region once. It lets several blocks stand where only one may.",
  properties: { no_inline: flag },
  results: { results: variadic(anyType) },
  regions: ["region"],
  traits: ["runsOnce"],
  format: "custom(results) {{no_inline $no_inline}} $region attr-dict",
  custom: { results: arrowResults(false) },
  verify(op, report) {
    if (!op.body) return report("region needs to have at least one block");
    if (op.body.arguments.length > 0) report("region cannot have any arguments");
    verifyYields(op.regions[0], op.results, report);
  },
});

export const ForOp = defineOp("scf.for", {
  summary: "Counts from a lower bound up to, but not including, an upper bound.",
  operands: { lowerBound: intOrIndex, upperBound: intOrIndex, step: intOrIndex, initArgs: variadic(anyType) },
  properties: { unsignedCmp: flag },
  results: { results: variadic(anyType) },
  regions: ["region"],
  traits: ["loop", "singleBlock"],
  implicitTerminator: "scf.yield",
  inferResults: ({ initArgs = [] }) => typesOf(initArgs),
  format: "{{unsigned $unsignedCmp}} custom(loop) attr-dict",
  custom: {
    loop: {
      print({ fields, body, regions }, printer) {
        const { initArgs } = fields;
        const [counter, ...carried] = body.arguments;
        let text = printRange(printer, counter, fields);
        if (initArgs.length > 0) {
          text += ` iter_args${printAssignments(printer, carried, initArgs)} -> (${printer.types(typesOf(initArgs))})`;
        }
        if (counter.type !== index) text += `  : ${printer.type(counter.type)}`;
        return `${text} ${printer.region(regions[0], { entryArguments: false })}`;
      },
      parse(parser, state) {
        const [name, range] = parseRange(parser, state.fields);
        const assignments = parser.accept("iter_args") ? parseAssignments(parser) : [];
        state.resultTypes = assignments.length > 0 ? after(parser, "->", () => parser.resultTypes()) : [];
        const type = parser.accept(":") ? parser.type() : index;
        const initArgs = assignedValues(assignments);
        parser.typed([...range, ...initArgs], [type, type, type, ...state.resultTypes]);
        Object.assign(state.fields, { initArgs });
        state.regions[0] = parser.region([{ name, type }, ...assignedArguments(assignments)]);
      },
    },
  },
  verify({ fields: { lowerBound, upperBound, step, initArgs }, regions, results }, report) {
    if (!haveTypes([upperBound, step], [lowerBound.type, lowerBound.type])) {
      report("failed to verify that all of {lowerBound, upperBound, step} have same type");
    } else if (!haveTypes(initArgs, typesOf(results))) {
      report("mismatch in number of loop-carried values and defined values");
    } else if (!takes(regions[0], [lowerBound, ...results])) {
      report("expects its block to take the induction variable and the loop-carried values");
    } else verifyYields(regions[0], results, report);
  },
});

export const ReduceReturnOp = defineOp("scf.reduce.return", {
  summary: "Ends a region of `scf.reduce`, with the two values combined.",
  operands: { result: anyType },
  traits: ["terminator"],
  format: "$result attr-dict : type($result)",
});

export const ReduceOp = defineOp("scf.reduce", {
  summary: "Ends the body of `scf.parallel`. Each region says how to combine one operand across the iterations.",
  operands: { operands: variadic(anyType) },
  traits: ["terminator", "variadicRegions"],
  format: "{{($operands : type($operands))}} custom(regions) attr-dict",
  custom: {
    regions: {
      print: ({ regions }, printer) => regions.map((region) => printer.region(region)).join(", "),
      parse(parser, { fields, regions }) {
        if (fields.operands?.length) regions.push(...parser.list(() => parser.region()));
      },
    },
  },
  verify({ operands, regions }, report) {
    if (operands.length !== regions.length) report("expects as many regions as operands");
  },
});

export const ParallelOp = defineOp("scf.parallel", {
  summary: "A nest of loops whose iterations may run in any order.",
  operands: { ...loopNest.operands, initVals: variadic(anyType) },
  results: { results: variadic(anyType) },
  regions: ["region"],
  traits: ["loop", "singleBlock"],
  implicitTerminator: "scf.reduce",
  printsTerminator: true,
  format: `${loopNest.format} {{init ($initVals)}} custom(body) attr-dict`,
  custom: {
    counters: loopNest.counters(),
    body: {
      print(op, printer) {
        const results = arrowResults(false).print(op, printer);
        return `${results}${results && " "}${printer.region(op.regions[0], { entryArguments: false })}`;
      },
      parse(parser, state) {
        arrowResults(false).parse(parser, state);
        parser.typed(state.fields.initVals ?? [], state.resultTypes ?? []);
        state.regions[0] = parser.region(state.entryArguments);
      },
    },
  },
  verify({ fields, regions, body }, report) {
    const fault = loopNest.fault(fields, regions[0]);
    if (fault) report(fault);
    else if (!body.last?.is(ReduceOp)) report("expects body to terminate with 'scf.reduce'");
  },
});

export const WhileOp = defineOp("scf.while", {
  summary: "Runs two regions in turn, until the first says to stop.",
  operands: { inits: variadic(anyType) },
  results: { results: variadic(anyType) },
  regions: ["before", "after"],
  traits: ["loop", "singleBlock"],
  format: "custom(before) do $after attr-dict-with-keyword",
  custom: {
    before: {
      print({ operands, results, body, regions }, printer) {
        const assignments = operands.length > 0 ? `${printAssignments(printer, body.arguments, operands)} ` : "";
        const signature = printer.signature(typesOf(operands), typesOf(results));
        return `${assignments}: ${signature} ${printer.region(regions[0], { entryArguments: false })}`;
      },
      parse(parser, state) {
        const assignments = parser.at("(") ? parseAssignments(parser) : [];
        const { inputs, results } = after(parser, ":", () => parser.signature());
        const inits = assignedValues(assignments);
        parser.typed(inits, inputs);
        Object.assign(state.fields, { inits });
        state.resultTypes = [...results];
        state.regions[0] = parser.region(assignedArguments(assignments));
      },
    },
  },
  verify({ operands, results, regions }, report) {
    const [before, second] = regions.map(({ blocks }) => blocks[0]);
    if (!before?.last?.is(ConditionOp)) return report("expects the 'before' region to terminate with 'scf.condition'");
    if (!second?.last?.is(YieldOp)) return report("expects the 'after' region to terminate with 'scf.yield'");
    const passed = [before.last.fields.args, second.arguments];
    if (!haveTypes(before.arguments, typesOf(operands)) || passed.some((each) => !haveTypes(each, typesOf(results)))) {
      report("passes values whose number or types differ from its regions' arguments");
    }
    verifyYields(regions[1], operands, report);
  },
});

/** Emits an `scf.if` without results. The callbacks need not terminate their blocks. */
export function buildIf(
  builder: Builder,
  condition: Value,
  then: () => void,
  otherwise?: () => void,
): OpOf<typeof IfOp> {
  const op = builder.create(IfOp, { condition }, []);
  [then, otherwise].forEach((build, position) => {
    if (!build) return;
    builder.fill(op.regions[position], [], () => {
      build();
      builder.create(YieldOp, {});
    });
  });
  return op;
}

/** Emits an `scf.if` with one result. */
export function choose(
  builder: Builder,
  condition: Value,
  type: Type,
  then: () => Value,
  otherwise: () => Value,
): Value {
  const op = builder.create(IfOp, { condition }, [type]);
  [then, otherwise].forEach((build, position) =>
    builder.fill(op.regions[position], [], () => void builder.create(YieldOp, { results: [build()] })),
  );
  return op.result;
}

/** Emits an `scf.for` that carries no values. The callback need not terminate its block. */
export function buildFor(
  builder: Builder,
  [lowerBound, upperBound, step]: readonly Value[],
  build: (counter: Value) => void,
): OpOf<typeof ForOp> {
  const op = builder.create(ForOp, { lowerBound, upperBound, step });
  builder.fill(op.regions[0], [lowerBound.type], ([counter]) => {
    build(counter);
    builder.create(YieldOp, {});
  });
  return op;
}
