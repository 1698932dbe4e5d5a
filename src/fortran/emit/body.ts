/** The state of a procedure's executable part: where branches go, and what must be cleaned up on the way. */
import * as cf from "../../dialects/cf.ts";
import * as fir from "../../dialects/fir/index.ts";
import { Block, type Value } from "../../ir/operation.ts";
import { i32 } from "../../ir/types.ts";
import type { Span } from "../../source/text.ts";
import type { Body, Construct, Statement } from "../model/index.ts";
import type { AccContext } from "./acc/constructs.ts";
import { Context, type ModuleContext } from "./context.ts";
import { Flow, type Nest } from "./flow.ts";

/** A block, and the construct in whose body it lies. */
export interface Target {
  readonly nest: Nest;
  readonly block: Block;
}

/** How branches leave a region: they record where they were going, and go to its end. */
export interface Escapes {
  /** Holds the position in `targets`, counted from 1. */
  readonly selector: Value;
  readonly targets: Target[];
  readonly end: Block;
  /** How many clean-ups lie outside the region. */
  depth: number;
}

/** A construct that is being emitted. */
interface Active {
  readonly nest: Nest;
  /** How many clean-ups lie outside it. */
  readonly depth: number;
  exit?: Block;
  cycle?: Block;
  escapes?: Escapes;
}

export class BodyContext extends Context {
  readonly flow: Flow;
  /** Made when the first directive needs it. */
  acc: AccContext | undefined = undefined;
  /** Where `return` goes, if there is one. */
  returnBlock: Block | undefined = undefined;
  /** Holds the number of the alternate return to take. */
  alternate: Value | undefined = undefined;
  private readonly labels = new Map<number, Block>();
  private readonly active: Active[] = [];

  constructor(unit: ModuleContext, entry: Block, location: Span, body: Body) {
    super(unit, entry, location);
    this.flow = new Flow(body);
  }

  /** Goes on in another block, which the current one falls through to unless it has ended. */
  enter(block: Block = new Block()): Block {
    const { builder } = this;
    if (!builder.block.terminator) builder.create(cf.BranchOp, { dest: block });
    builder.moveTo(builder.block.region!.append(block));
    return block;
  }

  /** Makes sure that ops can be added, even if no path leads here. */
  reopen(): void {
    if (this.builder.block.terminator) this.enter();
  }

  /** Ends the current block, unless it has ended. */
  branch(dest: Block): void {
    if (!this.builder.block.terminator) this.builder.create(cf.BranchOp, { dest });
  }

  /** Goes to `otherwise` unless the condition holds, and goes on where it does. */
  branchUnless(condition: Value, otherwise: Block): void {
    const trueDest = new Block();
    this.builder.create(cf.CondBranchOp, { condition, trueDest, falseDest: otherwise });
    this.enter(trueDest);
  }

  label(label: number): Target {
    let block = this.labels.get(label);
    if (!block) this.labels.set(label, (block = new Block()));
    return { nest: this.flow.around(label), block };
  }

  returnTarget(): Target {
    return { nest: this.flow.root, block: (this.returnBlock ??= new Block()) };
  }

  /** Where `exit` or `cycle` goes. */
  constructTarget(kind: "exit" | "cycle", construct: Construct): Target {
    const active = this.activeFor(construct);
    return { nest: kind === "exit" ? active.nest.parent! : active.nest, block: (active[kind] ??= new Block()) };
  }

  /** Emits a statement that has bodies, and then what ends it. */
  construct(statement: Statement, emit: (nest: Nest) => void): void {
    const active: Active = { nest: this.flow.of(statement), depth: this.cleanups.length };
    this.active.push(active);
    this.scoped(() => emit(active.nest));
    this.active.pop();
    if (active.exit) this.enter(active.exit);
  }

  /** Call it where an iteration of the loop ends. */
  endIteration(loop: Construct): void {
    const active = this.activeFor(loop);
    if (active.cycle) this.enter(active.cycle);
    active.cycle = undefined;
  }

  /** Runs `emit`, which makes the op of a directive whose region some branch leaves, and then completes those branches. */
  withEscapes(directive: Statement, emit: (escapes: Escapes) => void): void {
    const active = this.activeFor(directive);
    const escapes: Escapes = { selector: this.alloca(i32), targets: [], end: new Block(), depth: 0 };
    fir.store(this.builder, this.integer(0, i32), escapes.selector);
    active.escapes = escapes;
    emit(escapes);
    active.escapes = undefined;
    const chosen = fir.load(this.builder, escapes.selector);
    escapes.targets.forEach((target, at) => this.jumpIf(this.math.compare(chosen, "==", at + 1), target));
  }

  jump(target: Target): void {
    let depth = this.cleanups.length;
    for (let at = this.active.length - 1; at >= 0 && !holds(this.active[at].nest, target.nest); at--) {
      const { escapes } = this.active[at];
      if (escapes) {
        this.emitCleanups(escapes.depth);
        fir.store(this.builder, this.integer(escapes.targets.push(target), i32), escapes.selector);
        return this.branch(escapes.end);
      }
      depth = this.active[at].depth;
    }
    this.emitCleanups(depth);
    this.branch(target.block);
  }

  jumpIf(condition: Value, target: Target): void {
    const rest = new Block();
    this.branchUnless(condition, rest);
    this.jump(target);
    this.enter(rest);
  }

  /** The statement's own clean-ups must have been emitted. */
  branchIf(condition: Value, label: number): void {
    this.jumpIf(condition, this.label(label));
  }

  private activeFor(statement: Statement): Active {
    return this.active.findLast(({ nest }) => nest.statement === statement)!;
  }
}

function holds(outer: Nest, inner: Nest): boolean {
  while (inner.depth > outer.depth) inner = inner.parent!;
  return inner === outer;
}
