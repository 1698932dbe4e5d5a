/** FIR's ops that reserve, address, read and write memory. */
import { anyType, defineOp, optional, type CustomSyntax } from "../../ir/definition.ts";
import type { Type } from "../../ir/entity.ts";
import { valueIn } from "../../ir/fields.ts";
import { VIEW } from "../../ir/meaning.ts";
import { typesOf, type Value } from "../../ir/operation.ts";
import { denseInt32s, flag, string, symbol, type } from "../../ir/properties.ts";
import { index, TupleType } from "../../ir/types.ts";
import { spaced } from "../syntax.ts";
import { anyAddress, declaration, many, maybe, operandTypes, TYPED } from "./syntax.ts";
import { dataType, heap, isVolatile, ref, unwrap } from "./type-helpers.ts";
import { DummyScopeType, RecordType, SequenceType } from "./types.ts";

const allocation = {
  operands: { typeparams: many, shape: many },
  properties: { in_type: type, uniq_name: optional(string), bindc_name: optional(string) },
  results: { res: anyAddress },
  format: "$in_type{{($typeparams : type($typeparams))}}custom(extents) attr-dict",
};

function extents<F extends { shape: readonly Value[] }>(): CustomSyntax<F> {
  return {
    print: (op, printer) => op.fields.shape.map((extent) => `, ${printer.value(extent)}`).join(""),
    parse(parser, state) {
      const shape = parser.accept(",") ? parser.values() : [];
      parser.typed(
        shape,
        shape.map(() => index),
      );
      Object.assign(state.fields, { shape });
    },
  };
}

export const AllocaOp = defineOp("fir.alloca", {
  ...allocation,
  summary: "Reserves stack memory. It is given the lengths and the `index` extents that its type leaves open.",
  properties: { ...allocation.properties, pinned: flag },
  traits: ["alloca"],
  inferResults: ({ in_type }) => [ref(in_type)],
  custom: { extents: extents() },
});

export const AllocMemOp = defineOp("fir.allocmem", {
  ...allocation,
  summary: "Reserves heap memory.",
  traits: ["allocates"],
  inferResults: ({ in_type }) => [heap(in_type)],
  custom: { extents: extents() },
});

export const FreeMemOp = defineOp("fir.freemem", {
  summary: "Frees what `fir.allocmem` reserved.",
  operands: { heapref: anyAddress },
  traits: ["frees"],
  roles: { updates: "heapref" },
  format: "$heapref attr-dict : type($heapref)",
});

const volatility = { isVolatile: ({ memref }: { memref: Value }) => isVolatile(memref.type) };

export const LoadOp = defineOp("fir.load", {
  summary: "Reads the value at an address.",
  operands: { memref: anyAddress },
  properties: { nontemporal: flag },
  results: { res: anyType },
  roles: { reads: "memref" },
  meaning: volatility,
  inferResults: ({ memref }) => [unwrap(memref.type)],
  format: "$memref attr-dict : type($memref)",
});

export const StoreOp = defineOp("fir.store", {
  summary: "Writes a value at an address.",
  operands: { value: anyType, memref: anyAddress },
  properties: { nontemporal: flag },
  roles: { writes: "memref", stored: "value" },
  meaning: volatility,
  format: "$value to $memref attr-dict : custom(type)",
  custom: {
    type: {
      print: (op, printer) => printer.type(op.fields.memref.type),
      parse(parser, { fields }) {
        const address = parser.type();
        parser.typed([valueIn(fields, "value"), valueIn(fields, "memref")], [unwrap(address), address]);
      },
    },
  },
  verify({ fields }, report) {
    if (fields.value.type !== unwrap(fields.memref.type)) report("store value type must match memory reference type");
  },
});

export const CopyOp = defineOp("fir.copy", {
  summary: "Copies a value of constant size from one address to another.",
  operands: { source: anyAddress, destination: anyAddress },
  properties: { no_overlap: flag },
  roles: { reads: "source", writes: "destination" },
  format: "$source to $destination {{no_overlap $no_overlap}} attr-dict : type($source), type($destination)",
});

export const SaveResultOp = defineOp("fir.save_result", {
  summary: "Names the memory that receives a call's array, record or descriptor result.",
  operands: { value: anyType, memref: anyAddress, shape: maybe, typeparams: many },
  roles: { writes: "memref", stored: "value" },
  format: "$value to $memref{{($shape)}} {{typeparams $typeparams}} attr-dict : custom(types)",
  custom: { types: operandTypes("value", "memref", "shape", "typeparams") },
});

export const CharConvertOp = defineOp("fir.char_convert", {
  summary: "Copies characters to a buffer of another kind.",
  operands: { from: anyAddress, count: anyType, to: anyAddress },
  roles: { reads: "from", writes: "to" },
  format: "$from for $count to $to attr-dict : type($from), type($count), type($to)",
});

export const AddrOfOp = defineOp("fir.address_of", {
  summary: "The address of a global or a function.",
  properties: { symbol },
  results: { resTy: anyType },
  traits: ["pure"],
  roles: { addressOf: "symbol" },
  format: "($symbol) attr-dict : type($resTy)",
});

export const DeclareOp = defineOp("fir.declare", {
  ...declaration,
  summary: "Gives memory the name and attributes of a variable.",
  results: { result: anyType },
  roles: { viewOf: "memref" },
  inferResults: ({ memref }) => [memref.type],
  format: `${declaration.format} ${TYPED}`,
  mainFormat: `${declaration.format} ${declaration.mainEnd}`,
});

export const DummyScopeOp = defineOp("fir.dummy_scope", {
  summary: "Stands for one call of a procedure, within which its dummy arguments do not alias.",
  results: { result: DummyScopeType.get(null) },
  traits: ["transparent"],
  format: "attr-dict : type($result)",
});

export const ArrayCoorOp = defineOp("fir.array_coor", {
  summary: "The address of an array element, by subscripts that start at the lower bounds, or at one.",
  operands: { memref: anyType, shape: maybe, slice: maybe, indices: many, typeparams: many },
  results: { result: anyAddress },
  traits: ["pure"],
  roles: { partOf: "memref" },
  meaning: {
    steps: ({ fields }) => (fields.shape || fields.slice ? [VIEW] : [{ kind: "element", subscripts: fields.indices }]),
  },
  format: `$memref{{($shape)}} {{[$slice]}} $indices {{typeparams $typeparams}} ${TYPED}`,
});

/** This value in `field_indices` stands for an index that is an operand. */
export const OPERAND_INDEX = -(2 ** 31);

/**
 * Follows the path of a `fir.coordinate_of`. `step` receives the record that an index selects from, and returns the
 * index.
 */
function followPath(base: Type, length: number, step: (at: number, record: Type | undefined) => number): void {
  let current: Type | undefined = dataType(base);
  let dimension = 0;
  for (let at = 0; at < length; at++) {
    const member = step(at, current?.is(RecordType) ? current : undefined);
    if (current?.is(SequenceType)) {
      if (++dimension < (current.params.shape?.length ?? 0)) continue;
      [current, dimension] = [current.params.element, 0];
    } else {
      current = current?.as(RecordType)?.members[member]?.type ?? current?.as(TupleType)?.[member];
    }
  }
}

export const CoordinateOp = defineOp("fir.coordinate_of", {
  summary: "The address of a part, by member numbers and zero-based subscripts. `baseType` is the type of `ref`.",
  operands: { ref: anyType, coor: many },
  properties: { baseType: type, field_indices: optional(denseInt32s) },
  results: { result: anyAddress },
  traits: ["pure"],
  roles: { partOf: "ref" },
  verify({ fields: { coor, field_indices: path } }, report) {
    if (path && path.filter((step) => step === OPERAND_INDEX).length !== coor.length)
      report("expects an operand for each index that is not a field");
  },
  format: {
    print(op, printer) {
      const { ref: base, coor, field_indices: path = coor.map(() => OPERAND_INDEX) } = op.fields;
      let text = ` ${printer.value(base)}`;
      let next = 0;
      followPath(base.type, path.length, (at, record) => {
        const operand = path[at] === OPERAND_INDEX ? coor[next++] : undefined;
        text += `, ${operand ? printer.value(operand) : record?.as(RecordType)?.members[path[at]]?.name}`;
        return operand ? Number(operand.constant) : path[at];
      });
      text += spaced(printer.attributeDictionary(op.untyped, ["baseType", "field_indices"]));
      return `${text} : ${printer.signature(typesOf(op.operands), typesOf(op.results))}`;
    },
    parse(parser, state) {
      const base = parser.value();
      const steps: (Value | string)[] = [];
      while (parser.accept(",")) steps.push(parser.at("%") ? parser.value() : parser.keyword());
      parser.attributeDictionary(state);
      parser.expect(":");
      const { inputs, results } = parser.signature();
      const coor = steps.filter((step) => typeof step !== "string");
      parser.typed([base, ...coor], inputs);
      const path: number[] = [];
      followPath(inputs[0], steps.length, (at, record) => {
        const step = steps[at];
        if (typeof step !== "string") {
          path.push(OPERAND_INDEX);
          return Number(step.constant);
        }
        const member = record?.as(RecordType)?.members.findIndex(({ name }) => name === step) ?? -1;
        if (member < 0) parser.fail(`'${step}' is not a component of this type`);
        path.push(member);
        return member;
      });
      const field_indices = coor.length < steps.length ? path : undefined;
      Object.assign(state.fields, { ref: base, coor, baseType: inputs[0], field_indices });
      state.resultTypes = [...results];
    },
  },
});
