/** How arguments and results are passed: Flang's calling convention. */
import * as fir from "../../dialects/fir/index.ts";
import { StringAttr, unit, type NamedAttribute } from "../../ir/attributes.ts";
import type { Type } from "../../ir/entity.ts";
import { i64, i8, index, type Signature } from "../../ir/types.ts";
import * as model from "../model/index.ts";
import { hostLinkType } from "./captures.ts";
import type { FunctionOp, ModuleContext } from "./context.ts";
import { procedureName } from "./names.ts";
import { anyProcedure, descriptorOf, isTrivial, procedureArgumentType, stringFunction, type Types } from "./types.ts";

export type Passing =
  | "address"
  /** An address, and a hidden length. */
  | "string"
  | "descriptor"
  /** The address of a descriptor in gfortran's form, and for strings a hidden length. */
  | "gfortran"
  /** The address of a pointer's or an allocatable's descriptor, or the address of a procedure pointer. */
  | "mutable"
  | "value"
  | "procedure";

export function passingOf(dummy: model.Variable, bindC: boolean): Passing {
  const { type, form } = dummy;
  if (dummy.pointer || dummy.allocatable) return "mutable";
  if (type.category === "procedure") return "procedure";
  if (dummy.gfortran) return "gfortran";
  const assumedLength = type.category === "character" && type.length === "*";
  if (form === "assumed-shape" || form === "assumed-rank" || model.isPolymorphic(type) || (bindC && assumedLength)) {
    return "descriptor";
  }
  const fitsRegister =
    bindC || model.isCAddress(type) || (type.category !== "character" && type.category !== "derived");
  if (dummy.value && !dummy.optional && form === "scalar" && fitsRegister) return "value";
  return type.category === "character" ? "string" : "address";
}

export function dummyType(types: Types, dummy: model.Variable, bindC: boolean): Type {
  switch (passingOf(dummy, bindC)) {
    case "address":
    case "mutable":
      return fir.ref(types.stored(dummy));
    case "string":
      return fir.boxchar(model.kindOfType(dummy.type));
    case "descriptor":
      return descriptorOf(types.data(dummy), model.isPolymorphic(dummy.type));
    case "gfortran":
      return dummy.type.category === "character" ? fir.boxchar(dummy.type.kind) : fir.ref(i8);
    case "value":
      return model.isCAddress(dummy.type) ? fir.ref(i64) : types.data(dummy);
    case "procedure":
      return procedureArgumentType(dummy.type);
  }
}

/** The kind of a scalar string result, for which the caller passes memory and a length before all other arguments. */
export function stringResultKind({ result, bindC }: model.Signature): number | undefined {
  if (result?.type.category !== "character" || bindC) return undefined;
  return result.form === "scalar" && !result.pointer && !result.allocatable ? result.type.kind : undefined;
}

export function withStringResult(kind: number, inputs: readonly Type[]): Signature {
  return { inputs: [fir.ref(fir.character(kind)), index, ...inputs], results: [fir.boxchar(kind)] };
}

export function signatureOf(types: Types, signature: model.Signature): Signature {
  const inputs = signature.dummies.map((dummy) => dummyType(types, dummy, signature.bindC));
  const kind = stringResultKind(signature);
  if (kind) return withStringResult(kind, inputs);
  const { result, alternateReturns } = signature;
  if (result) return { inputs, results: [types.stored(result)] };
  return { inputs, results: alternateReturns ? [index] : [] };
}

/** Whether a result of this type comes back as a plain value, without `fir.save_result`. */
export function isReturnedDirectly(type: Type): boolean {
  return isTrivial(type) || type === anyProcedure || type.is(fir.CharacterType);
}

function argumentAttributes(dummy: model.Variable, type: Type): NamedAttribute[] {
  if (dummy.type.category === "procedure") return type === stringFunction ? [["fir.char_proc", unit]] : [];
  const flags = (["asynchronous", "contiguous", "optional", "target", "volatile"] as const).filter(
    (flag) => dummy[flag],
  );
  return flags.map((flag) => [`fir.${flag}`, unit]);
}

/**
 * Returns a procedure's function, and declares it if it is new. With an implicit interface, its signature is `guess`.
 */
export function declareProcedure(module: ModuleContext, procedure: model.Procedure, guess?: Signature): FunctionOp {
  if (procedure.routines.length > 0) module.routines.add(procedure);
  const name = procedureName(procedure);
  const { signature } = procedure.type;
  if (module.symbols.has(name) || !signature) {
    const isNew = !module.symbols.has(name);
    const op = module.function(name, guess ?? { inputs: [], results: [] });
    if (isNew && guess?.inputs.includes(stringFunction)) {
      op.set({ arg_attrs: guess.inputs.map((type) => (type === stringFunction ? [["fir.char_proc", unit]] : [])) });
    }
    if (isNew && procedure.bindName) op.setAttribute("fir.bindc_name", StringAttr.get(name));
    return op;
  }
  const { inputs, results } = signatureOf(module.types, signature);
  const hidden = inputs.length - signature.dummies.length;
  const arg_attrs = inputs.map((type, at) =>
    at < hidden ? [] : argumentAttributes(signature.dummies[at - hidden], type),
  );
  const link = procedure.linkage === "internal" ? hostLinkType(module, procedure.scope) : undefined;
  if (link) arg_attrs.push([["fir.host_assoc", unit]]);
  const op = module.function(name, { inputs: link ? [...inputs, link] : inputs, results });
  if (arg_attrs.some(({ length }) => length > 0)) op.set({ arg_attrs });
  if (procedure.bindName) op.setAttribute("fir.bindc_name", StringAttr.get(name));
  if (signature.bindC) op.setAttribute("fir.proc_attrs", fir.ProcedureFlagsAttr.get(["bind_c"]));
  return op;
}
