/**
 * Emits the exits from scopes: their ends, and `break`, `continue`, `goto` and `return`. Cleanups are emitted at each
 * exit.
 */
import * as cir from "../../dialects/cir/index.ts";
import type { Type } from "../../ir/entity.ts";
import type { Value } from "../../ir/operation.ts";
import type { Prologue } from "../../ir/prologue.ts";
import type { Label } from "../model/symbols.ts";
import { walk, type ModelNode } from "../model/walk.ts";
import type { NamedScalar } from "./acc/captures.ts";
import type { DataRegion, Guard, Stop, Try } from "./exceptions.ts";
import type { FunctionEmitter } from "./function.ts";

export type Jump =
  | { readonly kind: "break" | "continue" }
  | { readonly kind: "goto"; readonly label: Label }
  | { readonly kind: "return"; readonly value: Value | undefined };

/** The code that a scope covers. Its labels are found only if a `goto` asks. */
interface Extent {
  readonly nodes: () => readonly ModelNode[];
  labels?: ReadonlySet<Label>;
}

interface Cleanup extends Extent, Stop {
  readonly kind: "cleanup";
  /** Whether the cleanup only frees stack memory, which a `return` makes needless. */
  readonly freesStack?: boolean;
  /** For `declare`: the scalars that its clauses have captured. */
  readonly named?: readonly NamedScalar[];
  run(): void;
}

/** A `loop` construct that may be left early. A jump notes its number and goes to the end, and is resumed outside. */
interface Escape extends Extent {
  readonly kind: "escape";
  readonly outside: Prologue;
  readonly code: Value;
  readonly end: string;
  readonly resumptions: (() => Jump)[];
}

export type Scope =
  | Cleanup
  | Guard
  | Try
  | DataRegion
  | Escape
  | { readonly kind: "loop" }
  | { readonly kind: "switch"; readonly type: Type };

function labelsIn(nodes: readonly ModelNode[]): Set<Label> {
  const labels = new Set<Label>();
  for (const root of nodes) walk(root, (node) => void (node.kind === "label" && labels.add(node.label)));
  return labels;
}

export function covers(extent: Extent, label: Label): boolean {
  extent.labels ??= labelsIn(extent.nodes());
  return extent.labels.has(label);
}

function staysIn(extent: Extent, jump: Jump): boolean {
  return jump.kind === "goto" && covers(extent, jump.label);
}

/** Whether a `return` or a `goto` leaves some code. */
export function isLeftByJump(code: ModelNode): boolean {
  const labels = labelsIn([code]);
  let found = false;
  walk(code, (node) => {
    found ||=
      node.kind === "return" || node.kind === "computed-goto" || (node.kind === "goto" && !labels.has(node.label));
  });
  return found;
}

/** Runs `emit`, then the cleanups that it has added. */
export function inScope<T>(f: FunctionEmitter, emit: () => T): T {
  const depth = f.scopes.length;
  const result = emit();
  leaveScopes(f, depth);
  return result;
}

export function leaveScopes(f: FunctionEmitter, depth: number): void {
  while (f.scopes.length > depth) {
    const scope = f.scopes.pop();
    const { block } = f.builder;
    const reachable = block.first || block === block.parentRegion.blocks[0];
    if (scope?.kind === "cleanup" && reachable) scope.run();
  }
}

export function goTo(f: FunctionEmitter, label: string): void {
  f.builder.create(cir.GotoOp, { label });
  f.startUnreachable();
}

export function emitJump(f: FunctionEmitter, jump: Jump): void {
  const { builder, scopes } = f;
  const { location } = builder;
  const isLocal = jump.kind === "break" || jump.kind === "continue";
  for (let at = scopes.length - 1; at >= 0; at--) {
    const scope = scopes[at];
    if (scope.kind === "cleanup") {
      if (staysIn(scope, jump)) break;
      // A destructor that throws must not be run again for it.
      const left = scopes.splice(at);
      if (!scope.freesStack || jump.kind !== "return") scope.run();
      for (const each of left) scopes.push(each);
      builder.location = location;
    } else if (scope.kind === "escape") {
      if (staysIn(scope, jump)) break;
      return escape(f, scope, jump);
    } else if (scope.kind === "loop" ? isLocal : scope.kind === "switch" && jump.kind === "break") break;
  }
  if (jump.kind === "goto") return goTo(f, f.unit.labelName(jump.label));
  if (jump.kind === "return") builder.create(cir.ReturnOp, { input: f.resultAddress ?? jump.value });
  else builder.create(jump.kind === "break" ? cir.BreakOp : cir.ContinueOp, {});
  f.startUnreachable();
}

function escape(f: FunctionEmitter, { outside, code, end, resumptions }: Escape, jump: Jump): void {
  const { builder } = f;
  if (jump.kind === "return" && jump.value) {
    const addr = f.allocate(jump.value.type, "__retval", undefined, false, outside);
    builder.create(cir.StoreOp, { value: jump.value, addr });
    resumptions.push(() => ({ kind: "return", value: builder.value(cir.LoadOp, { addr }) }));
  } else {
    resumptions.push(() => jump);
  }
  builder.create(cir.StoreOp, { value: cir.number(builder, resumptions.length, cir.s32i), addr: code });
  goTo(f, end);
}

/** Emits a construct that jumps may leave. `emit` must run the code in its region through the function it is given. */
export function withEscapes(
  f: FunctionEmitter,
  body: ModelNode,
  emit: (inside: (emitBody: () => void) => void) => void,
): void {
  const { builder } = f;
  const code = f.allocate(cir.s32i, "acc.exit");
  builder.create(cir.StoreOp, { value: cir.number(builder, 0, cir.s32i), addr: code });
  const end = f.unit.newLabel("acc.exit");
  const scope: Escape = { kind: "escape", nodes: () => [body], outside: f.frame, code, end, resumptions: [] };
  emit((emitBody) => {
    f.scopes.push(scope);
    emitBody();
    f.scopes.pop();
    builder.create(cir.LabelOp, { label: end });
  });
  scope.resumptions.forEach((resume, at) => {
    const taken = builder.value(cir.LoadOp, { addr: code });
    const condition = cir.compare(builder, "eq", taken, cir.number(builder, at + 1, cir.s32i));
    f.fill(builder.create(cir.IfOp, { condition }).regions[0], () => emitJump(f, resume()));
  });
}
