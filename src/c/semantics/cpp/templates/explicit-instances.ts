/** Explicit instantiation: `template` asks this file for the definitions, and `extern template` promises them from another. */
import { append } from "../../../../source/maps.ts";
import type { Span } from "../../../../source/text.ts";
import type { FunctionSymbol, Variable } from "../../../model/symbols.ts";
import type * as Cpp from "../../../syntax/cpp-nodes.ts";
import { declaredName } from "../../../syntax/declarators.ts";
import { childOfKind } from "../../../syntax/kinds.ts";
import type * as Syntax from "../../../syntax/nodes.ts";
import { readSpecifiers } from "../../declarations/specifiers.ts";
import { Sema } from "../../sema.ts";
import { exportTables } from "../classes/tables.ts";
import { readQualifiedDeclared } from "../declarations/declarators.ts";
import { useFunction } from "../declarations/usage.ts";
import { about, ClassInfo, classOf, infoOf } from "../entities.ts";
import { resolveName } from "../lookup.ts";
import { nameKey } from "../scopes.ts";
import { apart, quietly } from "../state.ts";
import { isEligible } from "./constraints.ts";
import { declaratorOwner, soleDeclarator } from "./syntax.ts";

/**
 * Analyses the `extern template` declarations of the functions of one name. They wait until such a function is needed.
 */
export function readExternalInstances(sema: Sema, key: string): void {
  for (const { node, scope } of sema.cppState.externalInstances.get(key)?.splice(0) ?? []) {
    const read = (): FunctionSymbol | undefined =>
      sema.cppRecursion.specializedFunction(
        sema,
        readQualifiedDeclared(sema, node, readSpecifiers(sema, node.children), soleDeclarator(node)),
      );
    const symbol = apart(sema, scope, () => quietly(sema, read).result);
    if (symbol) about(symbol).isDefinedElsewhere ??= true;
  }
}

function promise(sema: Sema, item: Syntax.Node): void {
  const name = declaredName(declaratorOwner(item).field("declarator"));
  if (name) return append(sema.cppState.externalInstances, nameKey(name), { node: item, scope: sema.scope });
  const { type } = readSpecifiers(sema, item.children);
  if (type.kind === "record") infoOf(type).isDefinedElsewhere = true;
}

function exportFunction(sema: Sema, symbol: FunctionSymbol, span: Span): void {
  const info = about(symbol);
  if (info.deleted || info.defaulted || !isEligible(sema, symbol)) return;
  info.isDefinedElsewhere = false;
  useFunction(sema, symbol, span);
  sema.cppState.exported.push(symbol);
}

function exportVariable(sema: Sema, variable: Variable): void {
  sema.cppState.lazyVariables.get(variable)?.();
  variable.used = true;
  sema.cppState.exported.push(variable);
}

function exportClass(sema: Sema, info: ClassInfo, span: Span): void {
  info.isDefinedElsewhere = false;
  for (const name of [...(info.scope.waiting?.keys() ?? [])]) info.scope.own(name);
  for (const symbol of info.methods) exportFunction(sema, symbol, span);
  for (const entity of [...(info.scope.names?.values() ?? [])])
    if (entity.kind === "variable") exportVariable(sema, entity);
  for (const type of info.scope.tags?.values() ?? []) {
    const nested = classOf(type);
    if (nested?.type.record.complete) exportClass(sema, nested, span);
  }
  if (info.isDynamic) exportTables(sema, info, span);
}

export function explicitInstantiation(sema: Sema, node: Cpp.TemplateInstantiation): void {
  const item = node.field("item");
  if (node.text.startsWith("extern")) return promise(sema, item);
  const specifiers = readSpecifiers(sema, item.children);
  const owner = childOfKind(item, "init_declarator");
  if (!owner) {
    const info = classOf(specifiers.type);
    if (info) exportClass(sema, info, node);
    return;
  }
  const declared = readQualifiedDeclared(sema, node, specifiers, owner);
  const named =
    declared.type.kind === "function"
      ? sema.cppRecursion.specializedFunction(sema, declared)
      : resolveName(sema, declared.name);
  if (named?.kind === "function") exportFunction(sema, named, node);
  else if (named?.kind === "variable") exportVariable(sema, named);
}
