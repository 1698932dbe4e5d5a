/**
 * Emits the path that an exception takes: from a call's landing pad, through each scope around the call, to a handler or
 * the caller. A scope's part of the path is emitted once, when a call first needs it.
 */
import * as cir from "../../dialects/cir/index.ts";
import { Builder } from "../../ir/builder.ts";
import type { Value } from "../../ir/operation.ts";
import type { CallExpr } from "../model/expressions.ts";
import type { Handler, TryStmt } from "../model/statements.ts";
import { globalAddress } from "./access.ts";
import { emitBody } from "./blocks.ts";
import { FunctionEmitter, unsupported } from "./function.ts";
import { goTo, type Scope } from "./jumps.ts";

/** A scope at which an exception has something to do. */
export interface Stop {
  /** The labels of the scope's landing pad and of its part of the path. */
  pad?: string;
  entry?: string;
}

/** A cleanup that only an exception runs. */
export interface Guard extends Stop {
  readonly kind: "guard";
  run(): void;
}

export interface Try extends Stop {
  readonly kind: "try";
  readonly handlers: readonly Handler[];
}

/** A `data` or `host_data` construct. An exception sets a flag and goes to its end, so that it ends as it should. */
export interface DataRegion extends Stop {
  readonly kind: "data";
}

type Stopping = Extract<Scope, { kind: "cleanup" | "guard" | "try" | "data" }>;

const stops = (scope: Scope): scope is Stopping =>
  scope.kind === "cleanup" || scope.kind === "guard" || scope.kind === "try" || scope.kind === "data";

/** Returns the variables that hold an exception and its selector during unwinding. */
function slots(f: FunctionEmitter): readonly Value[] {
  f.exceptionSlots ??= [
    f.allocate(cir.voidPointer, "exn.slot", undefined, false, f.outermostFrame),
    f.allocate(cir.s32i, "ehselector.slot", undefined, false, f.outermostFrame),
  ];
  return f.exceptionSlots;
}

const inFlight = (f: FunctionEmitter): Value[] => slots(f).map((addr) => f.builder.value(cir.LoadOp, { addr }));

/** Emits a `cir.unwind` region. `emit` creates its body, and `leave` creates its terminator. */
function outOfLine(f: FunctionEmitter, label: string, emit: () => void, leave: () => void): void {
  const { builder } = f;
  const { location } = builder;
  builder.fill(builder.create(cir.UnwindOp, { label }).regions[0], [], () => {
    emit();
    f.close(leave);
  });
  builder.location = location;
}

/** Emits the terminator that sends an exception to a label, or to the caller. */
function passOn(f: FunctionEmitter, label: string | undefined): void {
  if (label !== undefined) return void f.builder.create(cir.GotoOp, { label });
  const [exception, selector] = inFlight(f);
  f.builder.create(cir.ResumeOp, { exception, selector });
}

/** Returns the label that an exception goes to next from the open scopes, or undefined if it leaves the function. */
function nextEntry(f: FunctionEmitter): string | undefined {
  const { scopes } = f;
  const start = scopes.findLastIndex((scope) => stops(scope) && (scope.entry !== undefined || !("run" in scope)));
  const base = start < 0 ? undefined : scopes[start];
  let next: string | undefined;
  if (base && stops(base)) {
    base.entry ??= f.unit.newLabel(`eh.${base.kind}`);
    next = base.entry;
  }
  for (const scope of scopes.slice(start + 1)) {
    if (!("run" in scope)) continue;
    const outer = next;
    next = f.unit.newLabel("eh.cleanup");
    scope.entry = next;
    outOfLine(
      f,
      next,
      () => withoutUnwinding(f, scope.run),
      () => passOn(f, outer),
    );
  }
  return next;
}

/** A landing pad is first in its block, so the types that it names are found at the start of the function. */
function descriptorOf(f: FunctionEmitter, { type }: Handler): Value {
  const { builder } = f;
  const { block, anchor } = builder;
  builder.moveTo(f.outermostFrame.block, f.outermostFrame.block.first);
  const address = type ? globalAddress(f, f.unit.symbolOp(type), type) : cir.number(builder, 0, cir.voidPointer);
  builder.moveTo(block, anchor);
  return address;
}

/** Returns the label of a call's landing pad, if the call needs one. */
export function landingPadFor(f: FunctionEmitter, call: CallExpr): string | undefined {
  const innermost = f.unwinds ? f.scopes.findLast(stops) : undefined;
  if (!innermost || !f.unit.throwing.mayThrow(call)) return undefined;
  if (innermost.pad !== undefined) return innermost.pad;
  const handlers = f.scopes.toReversed().flatMap((scope) => (scope.kind === "try" ? scope.handlers : []));
  const types = handlers.map((handler) => descriptorOf(f, handler));
  const entry = nextEntry(f);
  const land = (): void => {
    const { results } = f.builder.create(cir.LandingPadOp, { types });
    slots(f).forEach((addr, at) => f.builder.create(cir.StoreOp, { value: results[at], addr }));
  };
  innermost.pad = f.unit.newLabel("eh.pad");
  outOfLine(f, innermost.pad, land, () => passOn(f, entry));
  return innermost.pad;
}

/** Emits code that no exception may leave: a cleanup during unwinding, or code for a device. */
export function withoutUnwinding(f: FunctionEmitter, emit: () => void): void {
  const { unwinds } = f;
  f.unwinds = false;
  emit();
  f.unwinds = unwinds;
}

/**
 * Runs `emit`, and drops the guards that it adds. The temporaries that it creates stay, so their unwinding paths must
 * be emitted again.
 */
export function withGuards(f: FunctionEmitter, emit: (guard: (run: () => void) => void) => void): void {
  const { scopes } = f;
  const guards = new Set<Scope>();
  const depth = scopes.length;
  emit((run) => guards.add(scopes[scopes.push({ kind: "guard", run }) - 1]));
  if (guards.size === 0) return;
  for (const scope of scopes.splice(depth)) {
    if (!guards.has(scope)) scopes.push(Object.assign(scope, { pad: undefined, entry: undefined }));
  }
}

/** A handler is emitted only if something in the body may throw. */
export function emitTry(f: FunctionEmitter, statement: TryStmt): void {
  if (!f.unwinds) unsupported(statement, "'try' in a compute construct or a 'loop' construct");
  const { builder } = f;
  const { body, handlers } = statement;
  const scope: Try = { kind: "try", handlers };
  f.scopes.push(scope);
  emitBody(f, body);
  f.scopes.pop();
  if (scope.entry === undefined) return;
  const end = f.unit.newLabel("try.end");
  const dispatch = (): void => {
    const [exception, selector] = inFlight(f);
    for (const handler of handlers) {
      const handle = (): void => {
        f.held.set(statement.exception, exception);
        emitBody(f, handler.body);
        goTo(f, end);
      };
      if (!handler.type) return handle();
      const wanted = builder.value(cir.TypeIdOp, { descriptor: descriptorOf(f, handler) });
      f.fill(builder.create(cir.IfOp, { condition: cir.compare(builder, "eq", selector, wanted) }).regions[0], handle);
    }
  };
  outOfLine(f, scope.entry, dispatch, () => passOn(f, nextEntry(f)));
  builder.create(cir.LabelOp, { label: end });
}

/** Emits a data construct. `emit` must run the code in its region through the function that it is given. */
export function withDataRegion(f: FunctionEmitter, emit: (inside: (emitBody: () => void) => void) => void): void {
  const { builder, frame } = f;
  const scope: DataRegion = { kind: "data" };
  let addr: Value | undefined;
  const note = (at: Builder, flag: Value, thrown: number): unknown =>
    at.create(cir.StoreOp, { value: cir.number(at, thrown, cir.bool), addr: flag });
  emit((emitBody) => {
    f.scopes.push(scope);
    emitBody();
    f.scopes.pop();
    if (scope.entry === undefined) return;
    const end = f.unit.newLabel("acc.exit");
    const flag = f.allocate(cir.bool, "acc.thrown", undefined, false, frame);
    addr = flag;
    note(Builder.atStart(f.frame.block, builder.location), flag, 0);
    outOfLine(
      f,
      scope.entry,
      () => note(builder, flag, 1),
      () => passOn(f, end),
    );
    builder.create(cir.LabelOp, { label: end });
  });
  if (!addr) return;
  const { regions } = builder.create(cir.IfOp, { condition: builder.value(cir.LoadOp, { addr }) });
  builder.fill(regions[0], [], () => passOn(f, nextEntry(f)));
}
