/**
 * Finds which constructs branches cross. The regions of `fir.do_loop` and `fir.if` hold one block each, so a construct
 * with a branch anywhere in it is made of blocks instead. The regions of OpenACC constructs may hold several blocks.
 */
import { known } from "../../source/invariant.ts";
import { bodiesOf, branchTargets, type Body, type Procedure, type Statement } from "../model/index.ts";

/** Longer chains of `else if` or `case` are made of blocks, since nesting them would take a stack as deep. */
const LONGEST_NESTED_CHAIN = 24;

/** A statement that has bodies, as a node in the tree of such statements. The root stands for the whole procedure. */
export interface Nest {
  readonly statement?: Statement;
  readonly parent?: Nest;
  readonly depth: number;
  /** Whether it must be made of blocks. */
  unstructured: boolean;
  /** Whether a branch leaves it before its end, or enters it past its start. */
  crossed: boolean;
}

/** The parent of any nest but the root. */
export function outerNest({ parent }: Nest): Nest {
  return known(parent, "the nest around a construct");
}

/** The label that stands for an `entry`, which no statement can have. */
export function entryLabel({ span }: Procedure): number {
  return -1 - span.start;
}

function needsBlocks(statement: Statement, bodies: readonly Body[]): boolean {
  if (statement.kind === "do") return statement.variable.type.category !== "integer";
  return statement.kind === "do-while" || statement.kind === "select-type" || bodies.length > LONGEST_NESTED_CHAIN;
}

/**
 * Whether a directive is sure to have a region. `data` and `host_data` have none if their clauses name only constants.
 */
function alwaysHasRegion(statement: Statement | undefined): boolean {
  return statement?.kind === "acc" && statement.directive.name !== "data" && statement.directive.name !== "host_data";
}

function markUnstructured(from: Nest): void {
  for (let nest: Nest | undefined = from; nest && !nest.unstructured; nest = nest.parent) {
    if (alwaysHasRegion(nest.statement)) return;
    nest.unstructured = true;
  }
}

/**
 * Marks the constructs that a branch leaves or enters, which are those between each end and their nearest common
 * ancestor. The ancestor holds the branch, so it must be made of blocks too.
 */
function markBranch(source: Nest, target: Nest): void {
  while (source !== target) {
    const deeper = source.depth >= target.depth ? source : target;
    deeper.crossed = true;
    markUnstructured(deeper);
    if (deeper === source) source = outerNest(source);
    else target = outerNest(target);
  }
  markUnstructured(source);
}

export class Flow {
  readonly root: Nest = { depth: 0, unstructured: true, crossed: false };
  private readonly nests = new Map<Statement, Nest>();
  private readonly labels = new Map<number, Nest>();

  constructor(body: Body) {
    const gotos: [source: Nest, label: number][] = [];
    this.visit(body, this.root, gotos);
    for (const [source, label] of gotos) markBranch(source, this.around(label));
  }

  of(construct: Statement): Nest {
    return known(this.nests.get(construct), "the nest of a construct");
  }

  /** The innermost construct that holds a label. */
  around(label: number): Nest {
    return known(this.labels.get(label), "the statement with a label");
  }

  private visit(body: Body, parent: Nest, gotos: [Nest, number][]): void {
    for (const statement of body) {
      if (statement.kind === "entry") this.labels.set(entryLabel(statement.procedure), parent);
      else if (statement.kind === "label") {
        this.labels.set(statement.label, parent);
        markUnstructured(parent);
      } else if (statement.kind === "return") markBranch(parent, this.root);
      else if (statement.kind === "cycle") markBranch(parent, this.of(statement.construct));
      else if (statement.kind === "exit") markBranch(parent, outerNest(this.of(statement.construct)));
      for (const label of branchTargets(statement)) gotos.push([parent, label]);

      const bodies = bodiesOf(statement);
      if (bodies.length === 0 && !("cases" in statement)) continue;
      const nest: Nest = { statement, parent, depth: parent.depth + 1, unstructured: false, crossed: false };
      this.nests.set(statement, nest);
      if (needsBlocks(statement, bodies)) markUnstructured(nest);
      for (const inner of bodies) this.visit(inner, nest, gotos);
    }
  }
}
