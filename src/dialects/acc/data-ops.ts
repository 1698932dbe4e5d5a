/** The ops that data clauses become: one for the action on entry, and one for the action on exit. */
import { defineOp, intOrIndex, optional, pointerLike, variadic } from "../../ir/definition.ts";
import type { CustomSyntax, Fields, OpOf } from "../../ir/definition.ts";
import { Type } from "../../ir/entity.ts";
import { valueIn } from "../../ir/fields.ts";
import type { Operation } from "../../ir/operation.ts";
import { attributeOf, bool, flag, string, symbol, type, withDefault } from "../../ir/properties.ts";
import { index, pointee } from "../../ir/types.ts";
import { DataClauseAttr, DataModifierAttr, type DataClause, type DataModifier } from "./attributes.ts";
import { anyOrder, asyncProperties, integers, keyword, named, own, typed, variableSyntax } from "./clauses.ts";
import { perDevice } from "./per-device.ts";
import { boundsType, pointerOrMappable } from "./types.ts";
import { bounds } from "./rules/constructs.ts";
import { dataVerifier } from "./rules/data.ts";

/**
 * This attribute marks an `acc.bounds` whose dimension is reached through a pointer in an element of the next outer
 * one.
 */
export const INDIRECT = "acc.indirect";

/** This attribute marks a data op that leaves out the parts of its data that other clauses of its construct name. */
export const REST = "acc.rest";

/** This attribute marks a data op that a `default` clause caused. */
export const FROM_DEFAULT = "acc.from_default";

/**
 * This attribute marks a conditional in a compute construct that reallocates a host allocatable, and holds its name.
 */
export const REALLOCATES = "acc.reallocates";

/** This attribute marks the `const` target of a C++ reference or of `this`, which may lie in read-only memory. */
export const CONST_REFERENT = "acc.const_referent";

/** This attribute marks a C pointer variable that is declared `restrict`. */
export const RESTRICT = "acc.restrict";

const boundParts = ["lowerbound", "upperbound", "extent", "stride", "startIdx", "sourceExtent"];
const BOUND_PARTS = boundParts.map((name) => typed(name, name));
const part = optional(intOrIndex);

export const BoundsOp = defineOp("acc.bounds", {
  summary: "One dimension of a section, counted from zero.",
  verify: bounds,
  operands: { lowerbound: part, upperbound: part, extent: part, stride: part, startIdx: part, sourceExtent: part },
  mainOperand: "sourceExtent",
  properties: { strideInBytes: withDefault(bool, false) },
  results: { result: boundsType },
  traits: ["pure"],
  format: `${anyOrder(...BOUND_PARTS)} attr-dict`,
  mainFormat: `${anyOrder(...BOUND_PARTS, named("strideInBytes"))} attr-dict`,
});

/* eslint-disable @typescript-eslint/explicit-function-return-type -- an op's type is derived from its declaration */

function boundsQuery<N extends string>(name: N) {
  return defineOp(`acc.get_${name}` as const, {
    summary: `The \`${name}\` of an \`acc.bounds\`.`,
    operands: { bounds: boundsType },
    results: { result: index },
    traits: ["pure"],
    format: "$bounds attr-dict : signature()",
  });
}

export const GetLowerboundOp = boundsQuery("lowerbound");
export const GetUpperboundOp = boundsQuery("upperbound");
export const GetStrideOp = boundsQuery("stride");
export const GetExtentOp = boundsQuery("extent");

/** Returns the default `varType`, which the custom form leaves out. */
export function impliedVarType(variable: Type): Type {
  return pointee(variable) ?? variable;
}

const untypedVariable = variableSyntax("var", "varPtr");

export const hostVariable: CustomSyntax<Fields> = {
  fields: ["varType"],
  print(op, printer) {
    const text = untypedVariable.print(op, printer);
    const { varType } = op.fields;
    const isImplied = !(varType instanceof Type) || varType === impliedVarType(valueIn(op.fields, "var").type);
    return isImplied ? text : `${text} varType(${printer.type(varType)})`;
  },
  parse(parser, state) {
    untypedVariable.parse(parser, state);
    const written = parser.accept("varType") ? parser.between("(", ")", () => parser.type()) : undefined;
    Object.assign(state.fields, { varType: written ?? impliedVarType(valueIn(state.fields, "var").type) });
  },
};

const deviceVariable = variableSyntax("accVar", "accPtr");
const custom = { hostVariable, deviceVariable, async: perDevice.async };
const sectionOperands = { bounds: variadic(boundsType), asyncOperands: integers };

const modifierWords = attributeOf(DataModifierAttr);

/** Inline, it is `[always, zero]`. Earlier commits of LLVM's main branch have the words bare or in quotes. */
const modifierList: typeof modifierWords = {
  ...modifierWords,
  inline: {
    print: (modifiers, printer) => `[${DataModifierAttr.spec.print(modifiers, printer).trim().replaceAll(",", ", ")}]`,
    parse(parser) {
      const read = (): readonly DataModifier[] => DataModifierAttr.spec.parse?.(parser) ?? [];
      if (parser.at("[")) return parser.between("[", "]", read);
      return parser.at('"') ? parser.between('"', '"', read) : read();
    },
  },
};

function dataProperties(clause: DataClause) {
  return {
    ...asyncProperties,
    dataClause: withDefault(attributeOf(DataClauseAttr), clause),
    structured: withDefault(bool, true),
    implicit: withDefault(bool, false),
    /** The compiler added the clause for its own bookkeeping, so no remark names it. */
    synthetic: flag,
    modifiers: withDefault(modifierList, []),
    name: optional(string),
  };
}

const ENTRY_CLAUSES = [typed("varPtrPtr", "varPtrPtr"), "bounds($bounds)", own("async"), "recipe($recipe)"];
const PROPERTIES = [...["dataClause", "structured", "implicit"].map(named), keyword("synthetic"), named("name")];
const EXIT_END = `${anyOrder(...PROPERTIES)} prop-list attr-dict`;
const EXIT_START = `custom(deviceVariable) {{bounds($bounds)}} {{${own("async")}}}`;

/* eslint-disable @typescript-eslint/consistent-type-assertions -- The ops of one family share a name in their type. */
function entry(name: string, clause: DataClause, summary: string) {
  return defineOp(`acc.${name}` as "acc.<entry>", {
    summary,
    operands: { var: pointerOrMappable, varPtrPtr: optional(pointerLike), ...sectionOperands },
    properties: { varType: type, ...dataProperties(clause), recipe: optional(symbol) },
    results: { accVar: pointerOrMappable },
    inferResults: (fields) => [fields.var.type],
    format: `custom(hostVariable) ${anyOrder(...ENTRY_CLAUSES)} -> type($accVar) attr-dict`,
    mainFormat: `custom(hostVariable) ${anyOrder(...ENTRY_CLAUSES, ...PROPERTIES)} prop-list -> type($accVar) attr-dict`,
    custom,
    verify: dataVerifier(name, clause),
  });
}

function copyingExit(name: string, clause: DataClause, summary: string) {
  return defineOp(`acc.${name}` as "acc.<copying exit>", {
    summary,
    operands: { accVar: pointerOrMappable, var: pointerOrMappable, ...sectionOperands },
    properties: { varType: type, ...dataProperties(clause) },
    format: `${EXIT_START} to custom(hostVariable) attr-dict`,
    mainFormat: `${EXIT_START} to custom(hostVariable) ${EXIT_END}`,
    custom,
    verify: dataVerifier(name, clause),
  });
}

function plainExit(name: string, clause: DataClause, summary: string) {
  return defineOp(`acc.${name}` as "acc.<plain exit>", {
    summary,
    operands: { accVar: pointerOrMappable, ...sectionOperands },
    properties: dataProperties(clause),
    format: `${EXIT_START} attr-dict`,
    mainFormat: `${EXIT_START} ${EXIT_END}`,
    custom,
    verify: dataVerifier(name, clause),
  });
}

/* eslint-enable @typescript-eslint/explicit-function-return-type, @typescript-eslint/consistent-type-assertions */

/**
 * All entry ops have the same TypeScript type, so tell them apart with `op.definition === entryOps.copyin`, and not
 * with `is`.
 */
export const entryOps = {
  private: entry("private", "acc_private", "An uninitialised copy of a variable, made by a recipe."),
  firstprivate: entry("firstprivate", "acc_firstprivate", "An initialised copy of a variable, made by a recipe."),
  firstprivate_map: entry("firstprivate_map", "acc_firstprivate", "Sends a firstprivate's first value to the device."),
  reduction: entry("reduction", "acc_reduction", "A copy of a variable that a recipe combines into it at the end."),
  deviceptr: entry("deviceptr", "acc_deviceptr", "A variable that already holds a device address."),
  present: entry("present", "acc_present", "The device copy of data that must be present."),
  copyin: entry("copyin", "acc_copyin", "The device copy of data, made and filled if it is absent."),
  create: entry("create", "acc_create", "The device copy of data, made if it is absent."),
  nocreate: entry("nocreate", "acc_no_create", "The device copy of data, or the host's if it is absent."),
  attach: entry("attach", "acc_attach", "Points a pointer's device copy at its target's device copy."),
  getdeviceptr: entry("getdeviceptr", "acc_getdeviceptr", "The device copy of data, for an exit op with no entry op."),
  update_device: entry("update_device", "acc_update_device", "Copies data to its device copy."),
  use_device: entry("use_device", "acc_use_device", "The device address of data, for host code."),
  declare_device_resident: entry("declare_device_resident", "acc_declare_device_resident", "Data only on the device."),
  declare_link: entry("declare_link", "acc_declare_link", "A global that routines reach through a link."),
  cache: entry("cache", "acc_cache", "Data to keep in the fastest memory."),
};

export const exitOps = {
  copyout: copyingExit("copyout", "acc_copyout", "Copies data back and releases it, if this is its last reference."),
  update_host: copyingExit("update_host", "acc_update_host", "Copies data from its device copy."),
  delete: plainExit("delete", "acc_delete", "Releases the device copy, if this is its last reference."),
  detach: plainExit("detach", "acc_detach", "Restores the host value of a pointer's device copy."),
};

export type EntryOp = OpOf<typeof entryOps.copyin>;
export type ExitOp = OpOf<typeof exitOps.copyout> | OpOf<typeof exitOps.delete>;

const entryDefinitions = new Set<unknown>(Object.values(entryOps));
const exitDefinitions = new Set<unknown>(Object.values(exitOps));

export function isEntryOp(op: Operation | undefined): op is EntryOp {
  return entryDefinitions.has(op?.definition);
}

export function isExitOp(op: Operation | undefined): op is ExitOp {
  return exitDefinitions.has(op?.definition);
}
