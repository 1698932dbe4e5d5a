/** The state of a procedure's executable part: where branches go, and what must be cleaned up on the way. */
import * as cf from "../../dialects/cf.ts";
import * as fir from "../../dialects/fir/index.ts";
import { Block, type Value } from "../../ir/operation.ts";
import { i32 } from "../../ir/types.ts";
import type { AccEmitter } from "../../openacc/emit/index.ts";
import { known } from "../../source/invariant.ts";
import { remembered } from "../../source/maps.ts";
import type { Span } from "../../source/text.ts";
import type * as model from "../model/index.ts";
import type { Body, Construct, Statement } from "../model/index.ts";
import { Context, type ModuleContext } from "./context.ts";
import { Flow, outerNest, type Nest } from "./flow.ts";

/** A block, and the construct in whose body it lies. */
export interface Target {
  readonly nest: Nest;
  readonly block: Block;
}

/** How branches leave a region: each records where it was going, and jumps to the region's end. */
export interface Escapes {
  /** The variable that holds the position in `targets`, counted from 1. */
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
  /** This is created when the first directive needs it. */
  acc: AccContext | undefined = undefined;
  /** Where `return` goes, if there is one. */
  returnBlock: Block | undefined = undefined;
  /** The variable that holds the number of the alternate return to take. */
  alternate: Value | undefined = undefined;
  private readonly labels = new Map<number, Block>();
  private readonly active: Active[] = [];

  constructor(
    unit: ModuleContext,
    entry: Block,
    location: Span,
    body: Body,
    /** The function through which statements recurse; see `emitBody`. */
    readonly emitStatements: (cx: BodyContext, body: Body) => void,
  ) {
    super(unit, entry, location);
    this.flow = new Flow(body);
  }

  /** Continues in another block, which the current one falls through to unless it has a terminator. */
  enter(block: Block = new Block()): Block {
    const { builder } = this;
    if (!builder.block.terminator) builder.create(cf.BranchOp, { dest: block });
    builder.moveTo(known(builder.block.region, "the region of a block").append(block));
    return block;
  }

  /** Makes sure that ops can be added, even if no path leads here. */
  reopen(): void {
    if (this.builder.block.terminator) this.enter();
  }

  /** Ends the current block with a branch, unless it has a terminator. */
  branch(dest: Block): void {
    if (!this.builder.block.terminator) this.builder.create(cf.BranchOp, { dest });
  }

  /** Branches to `otherwise` if the condition is false, and continues in a new block if it is true. */
  branchUnless(condition: Value, otherwise: Block): void {
    const trueDest = new Block();
    this.builder.create(cf.CondBranchOp, { condition, trueDest, falseDest: otherwise });
    this.enter(trueDest);
  }

  label(label: number): Target {
    const block = remembered(this.labels, label, () => new Block());
    return { nest: this.flow.around(label), block };
  }

  returnTarget(): Target {
    this.returnBlock ??= new Block();
    return { nest: this.flow.root, block: this.returnBlock };
  }

  /** Where `exit` or `cycle` goes. */
  constructTarget(kind: "exit" | "cycle", construct: Construct): Target {
    const active = this.activeFor(construct);
    const block = active[kind] ?? new Block();
    active[kind] = block;
    return { nest: kind === "exit" ? outerNest(active.nest) : active.nest, block };
  }

  /** Emits a statement that has bodies, and then the block that its `exit` statements go to. */
  construct(statement: Statement, emit: (nest: Nest) => void): void {
    const active: Active = { nest: this.flow.of(statement), depth: this.cleanups.length };
    this.active.push(active);
    this.scoped(() => emit(active.nest));
    this.active.pop();
    if (active.exit) this.enter(active.exit);
  }

  /** Ends an iteration of a loop, by entering the block that its `cycle` statements go to. */
  endIteration(loop: Construct): void {
    const active = this.activeFor(loop);
    if (active.cycle) this.enter(active.cycle);
    active.cycle = undefined;
  }

  /**
   * Runs `emit`, which creates the op of a directive whose region some branch leaves, and then completes those branches
   * after the op.
   */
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
    for (let at = this.active.length - 1; at >= 0 && !encloses(this.active[at].nest, target.nest); at--) {
      const { escapes } = this.active[at];
      if (escapes) {
        this.emitCleanups(escapes.depth);
        escapes.targets.push(target);
        fir.store(this.builder, this.integer(escapes.targets.length, i32), escapes.selector);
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

  /** Branches to a label if the condition holds. The statement's own clean-ups must already have been emitted. */
  branchIf(condition: Value, label: number): void {
    this.jumpIf(condition, this.label(label));
  }

  private activeFor(statement: Statement): Active {
    return known(
      this.active.findLast(({ nest }) => nest.statement === statement),
      "an enclosing construct",
    );
  }
}

function encloses(outer: Nest, inner: Nest): boolean {
  while (inner.depth > outer.depth) inner = outerNest(inner);
  return inner === outer;
}

export interface AccContext {
  readonly emitter: AccEmitter<model.Expr>;
  /** The variables that the current compute construct uses outside the loops that they control. */
  outliving: ReadonlySet<model.Variable> | undefined;
  /** The current compute construct. */
  compute: model.Acc | undefined;
}

/** Emits statements. Constructs call this, which reaches `statements.ts` through the context so as not to import it. */
export function emitBody(cx: BodyContext, body: Body): void {
  cx.emitStatements(cx, body);
}
