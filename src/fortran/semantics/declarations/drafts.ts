/**
 * Gathers what the statements of a specification part say about each name into a draft, before any of it is resolved.
 */
import type { Span } from "../../../source/text.ts";
import { refuseCudaFortran } from "../../cuda.ts";
import type { Type } from "../../model/index.ts";
import type * as ast from "../../syntax/nodes.ts";
import { once, type Names } from "../scope.ts";
import type { Subprogram } from "./procedures.ts";
import { readTypeSpec } from "./type-specs.ts";

/** The parts of `name(dummies) = value`. */
export interface StatementFunctionSyntax {
  readonly name: ast.Name;
  readonly dummies: readonly ast.Name[];
  readonly value: ast.Expression;
}

export interface Draft {
  readonly name: string;
  span: Span;
  role: "local" | "dummy" | "result";
  type?: () => Type;
  /** The `*n` after its name. */
  length?: ast.Digits | ast.Arguments;
  dimensions?: ast.Arguments;
  /**
   * Each attribute by name, with its argument list or else its own node. `procedure` stands for a `procedure`
   * statement.
   */
  readonly attributes: Map<string, ast.AnyNode>;
  /** An expression, a pointer's target, or the values of an old-style initialization. */
  initializer?: ast.AnyNode;
  /** Whether a `parameter` statement without parentheses gives its value. */
  isBareParameter?: boolean;
  /** The letters from `!dir$ ignore_tkr`. */
  ignores?: string;
  /** The pointer's name, if this is a Cray pointee. */
  crayPointer?: ast.Name;
  /** Its interface body. */
  body?: () => Subprogram;
  statementFunction?: StatementFunctionSyntax;
}

/** Returns the draft of a name, and creates it if need be. */
export type Drafts = (name: Span & { readonly text: string }) => Draft;

// prettier-ignore
const ATTRIBUTES = new Set([
  "allocatable", "asynchronous", "automatic", "bind", "codimension", "contiguous", "dimension", "external", "intent",
  "intrinsic", "kind", "len", "nopass", "optional", "parameter", "pass", "pointer", "private", "protected", "public", "save",
  "static", "target", "value", "volatile",
]);

const CUDA_ATTRIBUTES = /^(constant|device|managed|pinned|shared|texture|unified)$/;

export function newDraft(name: string, span: Span): Draft {
  return { name, span, role: "local", attributes: new Map() };
}

/** Returns an attribute's name, with its argument list or else its own node. */
export function readAttribute(node: ast.Attribute): [string, ast.Attribute | ast.Arguments | ast.Cosubscripts] {
  const [name, list] = node.children;
  return [name.text, list ?? node];
}

export function addAttribute(draft: Draft, name: string, node: ast.AnyNode): void {
  if (name === "dimension") draft.dimensions ??= node.kind === "arguments" ? node : undefined;
  else draft.attributes.set(name === "static" ? "save" : name, node);
}

function reportRepeatedBounds(name: string, first: ast.Arguments, again: ast.Arguments, scope: Names): void {
  const message = `'${name}' already has bounds`;
  if (again.text.replaceAll(" ", "") === first.text.replaceAll(" ", "")) scope.diagnostics.extension(again, message);
  else scope.fault(again, message, "redeclared");
}

/** Records the bounds, length and initializer that follow a name. A name in `common` is parsed as an attribute. */
export function addEntity(entity: ast.Entity | ast.Attribute, drafts: Drafts, scope: Names): Draft {
  const [name, ...parts] = entity.children;
  const draft = drafts(name);
  for (const part of parts) {
    if (part.kind === "digits" || (part.kind === "arguments" && part.role === "length")) draft.length = part;
    else if (part.kind === "arguments" && draft.dimensions)
      reportRepeatedBounds(draft.name, draft.dimensions, part, scope);
    else if (part.kind === "arguments") draft.dimensions = part;
    else if (part.kind !== "cosubscripts") draft.initializer = part;
  }
  return draft;
}

/** Reads a type declaration or a `procedure` statement. */
export function addDeclaration(statement: ast.Declaration | ast.Procedure, drafts: Drafts, scope: Names): void {
  const typeNode = statement.field("type");
  const type = typeNode && once(() => readTypeSpec(typeNode, scope));
  let entities: readonly (ast.Entity | ast.Attribute)[] = statement.fields("entity");
  let attributes = statement.fields("attribute");
  // In `character*8, a`, the entities are parsed as attributes.
  if (entities.length === 0) [entities, attributes] = [attributes, []];
  const named: [string, ast.AnyNode][] = attributes.map(readAttribute);
  for (const [name, node] of named) {
    if (CUDA_ATTRIBUTES.test(name)) refuseCudaFortran(node, `the attribute '${name}'`, scope.analysis.context);
    else if (!ATTRIBUTES.has(name)) scope.fault(node, `'${name}' is not an attribute`, "syntax");
  }
  if (!type) named.push(["procedure", statement.field("interface") ?? statement]);
  for (const entity of entities) {
    const draft = addEntity(entity, drafts, scope);
    if (draft.type || draft.attributes.has("procedure")) {
      const notes = [{ span: draft.span, message: "it is first declared here" }];
      scope.diagnostics.error("redeclared", entity.first, `'${draft.name}' already has a type`, notes);
      continue;
    }
    draft.type = type;
    draft.span = entity.first;
    for (const [name, node] of named) addAttribute(draft, name, node);
  }
}
