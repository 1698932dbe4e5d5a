/** Describes a nest of `for` loops to the acc emitter. */
import * as cir from "../../../dialects/cir/index.ts";
import type { CountedLoop, CountedNest, LoopNest } from "../../../openacc/emit/index.ts";
import { variableExpr } from "../../model/build.ts";
import { canonicalLoop, type CanonicalLoop } from "../../model/loops.ts";
import type { ForStmt, Stmt } from "../../model/statements.ts";
import type { Variable } from "../../model/symbols.ts";
import { isReference } from "../../model/types.ts";
import type { FunctionEmitter } from "../function.ts";
import { emitPlace, load, store } from "../places.ts";
import { emitBody, emitCountedBody, emitFor, emitSequence } from "../statements.ts";
import { dataReference } from "./data.ts";
import { crossingsOf, effectsOf, isStable, mayChange, mentions, usageIn, type Usage } from "./effects.ts";
import { emitRange, hasRange } from "./ranges.ts";

/**
 * `promised`: a directive says that the bounds do not change. `proved`: we must see that they do not.
 * `implicit`: the same, and the loop has no directive, so its counter is not private.
 */
export type Counting = "promised" | "proved" | "implicit";

function usageOf(f: FunctionEmitter): Usage {
  return (f.usage ??= usageIn(f.symbol!.definition!.body));
}

/** Whether a pointer or another function may reach it. */
function isExposed(f: FunctionEmitter, variable: Variable): boolean {
  const isLocal = variable.storage === "automatic" || variable.storage === "parameter";
  return !isLocal || isReference(variable.type) || usageOf(f).escaped.has(variable);
}

/** The only loop that stands directly in a body, or in blocks there. */
function loopWithin(body: Stmt): ForStmt | undefined {
  const find = (statement: Stmt): ForStmt[] =>
    statement.kind === "for" ? [statement] : statement.kind === "block" ? statement.statements.flatMap(find) : [];
  const found = find(body);
  return found.length === 1 ? found[0] : undefined;
}

/** The loops of a nest, outermost first, if all can be counted before the first starts. */
function countable(
  f: FunctionEmitter,
  outer: ForStmt,
  depth: number,
  counting: Counting,
): Map<ForStmt, CanonicalLoop> | undefined {
  const nest = new Map<ForStmt, CanonicalLoop>();
  const exposed = (variable: Variable): boolean => isExposed(f, variable);
  const effects = effectsOf(outer.body, exposed);
  const varying = new Set(effects.written);
  for (let next: ForStmt | undefined = outer; nest.size < depth; next = loopWithin(next.body)) {
    const loop = next && canonicalLoop(next);
    if (!next || loop?.kind !== "canonical" || !hasRange(loop)) return undefined;
    const { counter, lower, upper, step, setup } = loop;
    const { breaks, escapes, entered } = crossingsOf(next.body, f.symbol!.definition!.body);
    const own = next === outer ? effects : effectsOf(next.body, exposed);
    if (breaks || escapes || entered || own.written.has(counter) || isReference(counter.type)) return undefined;
    varying.add(counter);
    const repeated = next === outer ? [upper, step] : [lower, upper, step];
    if (repeated.some((expr) => mentions(expr, varying)) || (next !== outer && setup.length > 0)) return undefined;
    if (setup.length > 0 && !isIndependentSetup(next, loop)) return undefined;
    if (counting !== "promised") {
      if (mayChange(variableExpr(counter, next.span), effects, exposed)) return undefined;
      if (!repeated.every((expr) => isStable(expr, effects, exposed))) return undefined;
    }
    nest.set(next, loop);
  }
  return nest;
}

/** Whether the rest of a loop's initialisation can run before the counter is set. */
function isIndependentSetup({ init }: ForStmt, { setup, counter, lower }: CanonicalLoop): boolean {
  const block = { kind: "block", statements: setup, span: lower.span } as const;
  const { written } = effectsOf(block, () => true);
  return !mentions(block, new Set([counter])) && (init.at(-1) !== setup.at(-1) || !mentions(lower, written));
}

function countedLoop(f: FunctionEmitter, statement: ForStmt, loop: CanonicalLoop): CountedLoop {
  const { counter, declaresCounter } = loop;
  const { counterAt, ...range } = emitRange(f, loop);
  const named = variableExpr(counter, statement.span);
  return {
    ...range,
    counter: declaresCounter ? undefined : { ...dataReference(f, named, "private"), name: counter.name },
    keepsFinalValue: !declaresCounter && (isExposed(f, counter) || usageOf(f).readOutsideLoops.has(counter)),
    assign(induction) {
      if (declaresCounter) f.declare(counter, true);
      store(f, emitPlace(f, named), counterAt(induction), named);
    },
  };
}

/** A loop that has a directive has a private counter, even if it is not counted. Code after it may still read the last value. */
function emitWithPrivateCounter(f: FunctionEmitter, statement: ForStmt, inside: (emit: () => void) => void): void {
  const loop = canonicalLoop(statement);
  if (
    loop.kind !== "canonical" ||
    loop.declaresCounter ||
    f.isBoundInRegion(loop.counter) ||
    isExposed(f, loop.counter)
  ) {
    return inside(() => emitFor(f, statement));
  }
  const named = variableExpr(loop.counter, statement.span);
  const outside = emitPlace(f, named);
  const address = f.declare(loop.counter, false);
  if (loop.setup.length > 0 || mentions(loop.lower, new Set([loop.counter]))) {
    f.builder.create(cir.StoreOp, { value: load(f, outside, named), addr: address });
  }
  inside(() => emitFor(f, statement));
  if (usageOf(f).readOutsideLoops.has(loop.counter)) store(f, outside, load(f, emitPlace(f, named), named), named);
}

/** `inside` wraps the code of a loop that is not counted. */
export function loopNest(
  f: FunctionEmitter,
  statement: Stmt,
  counting: Counting,
  inside = (emit: () => void): void => emit(),
): LoopNest {
  return {
    count(depth): CountedNest | undefined {
      const nest = statement.kind === "for" ? countable(f, statement, depth, counting) : undefined;
      if (!nest) return undefined;
      const [outer, ...inner] = nest.keys();
      emitSequence(f, nest.get(outer)!.setup);
      return {
        loops: Array.from(nest, ([each, loop]) => countedLoop(f, each, loop)),
        emitBody() {
          for (const each of inner) f.collapsed.add(each);
          emitCountedBody(f, outer);
        },
      };
    },
    emitPlain() {
      if (statement.kind !== "for") inside(() => emitBody(f, statement));
      else if (counting === "implicit") emitFor(f, statement);
      else emitWithPrivateCounter(f, statement, inside);
    },
  };
}
