/** Prepares the variables that a compute construct uses from outside, for the passes that map them to the device. */
import * as acc from "../../../dialects/acc/index.ts";
import * as cir from "../../../dialects/cir/index.ts";
import { REFERENT } from "../../../hosts/flat-storage.ts";
import { TypeAttr, unit } from "../../../ir/attributes.ts";
import type { Value } from "../../../ir/operation.ts";
import { asWritten, type MemberExpr, type VariableExpr } from "../../model/expressions.ts";
import type { DirectiveStmt } from "../../model/statements.ts";
import { isReference, RESTRICT } from "../../model/types.ts";
import { walk, type ModelNode } from "../../model/walk.ts";
import type { BindingKey, FunctionEmitter } from "../function.ts";
import { fieldPlace, storageOf } from "../places.ts";
import { RESTRICTED } from "../unit.ts";
import { pathOf } from "./paths.ts";

function setName(value: Value, name: string): void {
  value.definingOp?.setAttribute(acc.VarNameAttr.name, acc.VarNameAttr.get(name));
}

/** What a C++ reference or `this` leads to is the variable, so the pointer is read once, outside. */
function capture(f: FunctionEmitter, key: BindingKey, name: string, address: () => Value): void {
  if (f.captured.has(key)) return;
  const pointer = f.builder.value(cir.LoadOp, { addr: address() });
  pointer.definingOp!.setAttribute(REFERENT, TypeAttr.get(cir.targetOf(pointer.type)));
  setName(pointer, name);
  f.captured.set(key, pointer);
}

function visitVariable(f: FunctionEmitter, expr: VariableExpr): void {
  const { symbol } = expr;
  const address = f.addressOf(symbol);
  if (isReference(symbol.type) || (symbol.name === "this" && f.unit.model.language === "c++")) {
    if (address || symbol.storage === "static") capture(f, symbol, symbol.name, () => storageOf(f, expr));
  } else if (address?.definingOp?.is(cir.AllocaOp)) {
    setName(address, symbol.name);
    if (symbol.type.qualifiers & RESTRICT) address.definingOp.setAttribute(RESTRICTED, unit);
  }
}

/** Whether it is a reference in the object that `this` points to, as what a lambda captures by reference is. */
function isOwnReference(node: ModelNode): node is MemberExpr {
  if (node.kind !== "member" || !isReference(node.field.type) || node.base.kind !== "dereference") return false;
  const pointer = asWritten(node.base.operand);
  return pointer.kind === "variable" && pointer.symbol.name === "this";
}

export function withCaptures(f: FunctionEmitter, construct: DirectiveStmt, emit: () => void): void {
  const visit = (node: ModelNode): boolean => {
    if (isOwnReference(node)) {
      capture(f, pathOf(node)!, node.field.name ?? "", () => fieldPlace(f, node).address);
      return false;
    }
    if (node.kind === "variable") visitVariable(f, node);
    if (node.kind !== "directive") return true;
    for (const clause of node.directive.clauses) {
      for (const { operand } of clause.arguments) if (operand) walk(operand.expr, visit);
    }
    return true;
  };
  walk(construct, visit);
  emit();
  f.captured.clear();
}
