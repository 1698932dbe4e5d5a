/**
 * Prepares the variables that a compute construct uses from outside, for the passes that map them to the device.
 * In C++, what a reference, `this` or a lambda's capture stands for becomes a variable in its own right.
 */
import * as acc from "../../../dialects/acc/index.ts";
import * as cir from "../../../dialects/cir/index.ts";
import { REFERENT } from "../../../hosts/flat-storage.ts";
import { TypeAttr, unit } from "../../../ir/attributes.ts";
import type { Value } from "../../../ir/operation.ts";
import { asWritten, type Expr, type MemberExpr, type VariableExpr } from "../../model/expressions.ts";
import type { DirectiveStmt } from "../../model/statements.ts";
import { isArithmetic, isReference, RESTRICT, type Type } from "../../model/types.ts";
import { walk, type ModelNode } from "../../model/walk.ts";
import type { BindingKey, FunctionEmitter } from "../function.ts";
import { emitAddress, fieldPlace, storageOf } from "../places.ts";
import { isThis, keyOf } from "./paths.ts";

function setName(value: Value, name: string): void {
  value.definingOp?.setAttribute(acc.VarNameAttr.name, acc.VarNameAttr.get(name));
}

/** Loads a pointer, and marks what it points to as a variable. */
function loadAsVariable(f: FunctionEmitter, addr: Value, name: string): Value {
  const pointer = f.builder.value(cir.LoadOp, { addr });
  pointer.definingOp!.setAttribute(REFERENT, TypeAttr.get(cir.targetOf(pointer.type)));
  setName(pointer, name);
  return pointer;
}

function asVariable(f: FunctionEmitter, address: Value, name: string): Value {
  return loadAsVariable(f, f.spill(address, name), name);
}

const isClosure = (type: Type): boolean => type.kind === "record" && type.record.closure === true;

/**
 * A lambda that is called in the construct holds host addresses. This reads them now, and gives the function that puts
 * what the device makes of them into a copy of the lambda.
 */
function translateClosure(f: FunctionEmitter, address: Value, type: Type): (copy: Value) => void {
  const { builder } = f;
  const fields = type.kind === "record" ? type.record.fields : [];
  const steps = fields.map(({ name = "", type: held, offset }): ((field: Value) => void) | undefined => {
    const addr = (): Value => cir.atOffset(builder, address, offset, f.type(held));
    const storing = (value: () => Value) => (field: Value) =>
      void builder.create(cir.StoreOp, { value: f.fit(value(), f.type(held)), addr: field });
    if (isClosure(held)) return translateClosure(f, addr(), held);
    if (held.kind !== "pointer" || held.target.kind === "function") return undefined;
    if (!isReference(held) && name !== "this") {
      const variable = asVariable(f, addr(), name);
      return storing(() => builder.value(cir.LoadOp, { addr: variable }));
    }
    // As an array of one, a number is shared with the host, as a capture by reference means.
    const shared = isArithmetic(held.target) ? cir.arrayOf(f.type(held.target), 1) : f.type(held.target);
    const target = loadAsVariable(f, f.fit(addr(), cir.pointerTo(cir.pointerTo(shared))), name);
    if (!isClosure(held.target)) return storing(() => target);
    const inner = translateClosure(f, target, held.target);
    return storing(() => copyOfClosure(f, target, held.target, inner));
  });
  return (copy) =>
    steps.forEach((step, at) => step?.(cir.atOffset(builder, copy, fields[at].offset, f.type(fields[at].type))));
}

function copyOfClosure(f: FunctionEmitter, src: Value, type: Type, translate: (copy: Value) => void): Value {
  const dst = f.temporary(type, "lambda");
  f.builder.create(cir.CopyOp, { dst, src });
  translate(dst);
  return dst;
}

/** Whether it is a lambda's capture, or a reference in the object that `this` points to. */
function standsForVariable(node: ModelNode): node is MemberExpr {
  if (node.kind !== "member" || node.base.kind !== "dereference") return false;
  return isClosure(node.base.type) || (isReference(node.field.type) && isThis(asWritten(node.base.operand)));
}

/** Gives the value for `f.captured`, if it has one. */
function captureVariable(f: FunctionEmitter, expr: VariableExpr): Value | undefined {
  const { symbol } = expr;
  const address = f.addressOf(symbol);
  if (isReference(symbol.type) || isThis(expr)) {
    return loadAsVariable(f, storageOf(f, expr), symbol.name);
  }
  // An argument that is passed by address.
  if (address && !address.definingOp) return asVariable(f, address, symbol.name);
  if (address?.definingOp?.is(cir.AllocaOp)) {
    setName(address, symbol.name);
    if (symbol.type.qualifiers & RESTRICT) address.definingOp.setAttribute(acc.RESTRICT, unit);
  }
  return undefined;
}

function captureMember(f: FunctionEmitter, expr: MemberExpr): Value {
  const { address } = fieldPlace(f, expr);
  const { name = "", type } = expr.field;
  return isReference(type) || isThis(expr) ? loadAsVariable(f, address, name) : asVariable(f, address, name);
}

/** `emit` must call the function that it is given at the start of the construct's region. */
export function withCaptures(f: FunctionEmitter, construct: DirectiveStmt, emit: (enter: () => void) => void): void {
  const seen = new Set<BindingKey>();
  const onEntry: (() => void)[] = [];
  const capture = (expr: Expr, read: () => Value | undefined): void => {
    const key = keyOf(expr)!;
    if (seen.has(key)) return;
    seen.add(key);
    const value = read();
    if (value) f.captured.set(key, value);
    const { type } = expr;
    if (!isClosure(type) || !(type.kind === "record" && type.record.fields.length > 0)) return;
    const translate = translateClosure(f, emitAddress(f, expr), type);
    onEntry.push(() => f.rebind(key, copyOfClosure(f, emitAddress(f, expr), type, translate)));
  };
  const visit = (node: ModelNode): boolean => {
    if (standsForVariable(node)) {
      capture(node, () => captureMember(f, node));
      return false;
    }
    if (node.kind === "declaration") seen.add(node.variable);
    else if (node.kind === "variable") capture(node, () => captureVariable(f, node));
    else if (node.kind === "directive") {
      for (const clause of node.directive.clauses) {
        for (const { operand } of clause.arguments) if (operand) walk(operand.expr, visit);
      }
    }
    return true;
  };
  walk(construct, visit);
  emit(() => onEntry.splice(0).forEach((step) => step()));
  f.captured.clear();
}
