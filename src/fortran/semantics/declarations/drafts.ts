/** What the statements of a specification part say about each name, gathered before any of it is worked out. */
import { refuseCudaFortran } from "../../cuda.ts";
import type { Span } from "../../../source/text.ts";
import type { SyntaxNode } from "../../../syntax/tree.ts";
import type { Type } from "../../model/index.ts";
import type { Subprogram } from "./procedures.ts";
import { once, type Names } from "../scope.ts";
import { readTypeSpec } from "./type-specs.ts";

export interface Draft {
  readonly name: string;
  span: Span;
  role: "local" | "dummy" | "result";
  type?: () => Type;
  /** The `*n` after its name. */
  length?: SyntaxNode;
  dimensions?: SyntaxNode;
  /** By name, each with its arguments or else itself. `procedure` stands for a `procedure` statement. */
  readonly attributes: Map<string, SyntaxNode>;
  /** An expression, a pointer's target, or the values of an old-style initialization. */
  initializer?: SyntaxNode;
  /** Whether a `parameter` statement without parentheses gives its value. */
  isBareParameter?: boolean;
  /** Set by `!dir$ ignore_tkr`. */
  ignores?: string;
  /** Set on a Cray pointee: the pointer's name. */
  crayPointer?: SyntaxNode;
  /** Its interface body. */
  body?: () => Subprogram;
  statementFunction?: SyntaxNode;
}

/** Gives the draft of a name, and starts one if need be. */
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

/** An attribute's name, with its arguments or else itself. */
export function readAttribute(node: SyntaxNode): [string, SyntaxNode] {
  const [name, list] = node.children;
  return [name.text, list ?? node];
}

export function addAttribute(draft: Draft, name: string, node: SyntaxNode): void {
  if (name === "dimension") draft.dimensions ??= node.kind === "arguments" ? node : undefined;
  else draft.attributes.set(name === "static" ? "save" : name, node);
}

function boundedAgain({ name, dimensions }: Draft, again: SyntaxNode, scope: Names): void {
  const message = `'${name}' already has bounds`;
  if (again.text.replaceAll(" ", "") === dimensions!.text.replaceAll(" ", ""))
    scope.diagnostics.extension(again, message);
  else scope.fault(again, message, "redeclared");
}

/** Notes the bounds, length and initializer that follow a name. */
export function addEntity(entity: SyntaxNode, drafts: Drafts, scope: Names): Draft {
  const parts = entity.children;
  const draft = drafts(parts[0]);
  for (let index = 1; index < parts.length; index++) {
    const part = parts[index];
    const { role } = part;
    if (role === "arguments" && draft.dimensions) boundedAgain(draft, part, scope);
    else if (role === "arguments") draft.dimensions = part;
    else if (role === "length") draft.length = part;
    else if (role !== "cobounds") draft.initializer = part;
  }
  return draft;
}

/** Reads a type declaration or a `procedure` statement. */
export function addDeclaration(statement: SyntaxNode, drafts: Drafts, scope: Names): void {
  const typeNode = statement.field("type");
  const type = typeNode && once(() => readTypeSpec(typeNode, scope));
  let entities = statement.fields("entity");
  let attributes = statement.fields("attribute");
  if (entities.length === 0) [entities, attributes] = [attributes, []];
  const named = attributes.map(readAttribute);
  for (const [name, node] of named) {
    if (CUDA_ATTRIBUTES.test(name)) refuseCudaFortran(node, `the attribute '${name}'`, scope.analysis.context);
    else if (!ATTRIBUTES.has(name)) scope.fault(node, `'${name}' is not an attribute`, "syntax");
  }
  if (!type) named.push(["procedure", statement.field("interface") ?? statement]);
  for (const entity of entities) {
    const draft = addEntity(entity, drafts, scope);
    if (draft.type || draft.attributes.has("procedure")) {
      const notes = [{ span: draft.span, message: "it is first declared here" }];
      scope.diagnostics.error("redeclared", entity.first!, `'${draft.name}' already has a type`, notes);
      continue;
    }
    draft.type = type;
    draft.span = entity.first!;
    for (const [name, node] of named) addAttribute(draft, name, node);
  }
}
