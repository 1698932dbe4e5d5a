/** Walks an execution part: its lines, its labels, and the constructs that are open. */
import { InputError } from "../../../source/diagnostic.ts";
import type { Span } from "../../../source/text.ts";
import type { Construct, Statement, Variable } from "../../model/index.ts";
import { isOneOf, type Line, type LineOf } from "../../syntax/lines.ts";
import type * as ast from "../../syntax/nodes.ts";
import { keywordOf, MAX_NESTING, type Item } from "../../syntax/units.ts";
import { endedDirective } from "../acc/directives.ts";
import type { DataValues } from "../declarations/data.ts";
import type { Names } from "../scope.ts";
import { readStatement } from "./index.ts";

/** A construct whose end has not been reached. */
export interface Open {
  /** What follows `end`: `if`, `do`, `select`..., or `acc` and a directive's name. */
  readonly closer: string;
  readonly name?: string;
  readonly construct?: Construct;
  /** The label that ends a `do`. */
  readonly label?: number;
  /** Whether it is an OpenACC compute construct. */
  readonly isCompute?: boolean;
  /** Whether its end has been met in the wrong place, and reported. */
  excused?: boolean;
}

/** The statements that divide a construct, each with the `closer` of that construct. */
const DIVIDERS: Readonly<Partial<Record<Line["kind"], string>>> = {
  else: "if",
  else_if: "if",
  case: "select",
  type_is: "select",
  else_where: "where",
};

/** The `closer` of the construct that a line ends or divides, if it does either. */
function closerOf({ kind, node }: Line): string | undefined {
  if (kind === "end") return keywordOf(node).replace("blockdata", "block");
  if (kind === "openmp_end") return "omp";
  return kind === "directive" ? endedDirective(node) : DIVIDERS[kind];
}

function actionOf(node: ast.IfStatement | ast.Assign): ast.Action | ast.AnyAssignment {
  return node.kind === "if_statement" ? node.children[1] : node;
}

export class Execution {
  readonly open: Open[] = [];
  /** Each label of the unit, with its line. */
  readonly labelled = new Map<number, Line>();
  /** The labels that `assign` statements give to variables. */
  readonly assigned = new Set<number>();
  blockCount = 0;
  /** The label of the line last read. */
  lastLabel: number | undefined;

  private readonly referenced = new Set<number>();
  private readonly bodiesWithLabels = new Set<Statement[]>();
  /** Whether a line did not parse, so that it may have started or ended a construct. */
  readonly hasErrors: boolean;

  constructor(
    readonly items: readonly Item[],
    public at: number,
    readonly data: DataValues,
    private readonly unit: Names,
  ) {
    this.hasErrors = items.some(({ kind }) => kind === "error");
    for (const item of items) {
      const action = item.kind === "if_statement" || item.kind === "assign" ? actionOf(item.node) : undefined;
      if (action?.kind === "assign") this.assigned.add(Number(action.first.text));
      if (item.label === undefined) continue;
      if (this.labelled.has(item.label))
        unit.fault(item.node, `the label ${item.label} is already in use`, "redeclared");
      this.labelled.set(item.label, item);
    }
  }

  get next(): Item | undefined {
    return this.items[this.at];
  }

  /** Reads the whole execution part, and leaves out the labels that nothing branches to. */
  readAll(end: Line): Statement[] {
    const body: Statement[] = [];
    if (end.label !== undefined) this.labelled.set(end.label, end);
    for (const item of this.items.slice(0, this.at))
      if (item.kind === "entry") readStatement(item, body, this, this.unit);
    this.readBody(body, this.unit);
    this.addLabel(end, body);
    for (const statements of this.bodiesWithLabels) {
      let kept = 0;
      for (const each of statements)
        if (each.kind !== "label" || this.referenced.has(each.label)) statements[kept++] = each;
      statements.length = kept;
    }
    return body;
  }

  /** Takes the next line. Its label goes in `body`. */
  take(body: Statement[]): Item {
    const item = this.items[this.at++];
    this.lastLabel = item.label;
    this.addLabel(item, body);
    return item;
  }

  /** Reports a change to the variable of a loop that is running. */
  requireIdle(variable: Variable, span: Span): void {
    if (this.open.some(({ construct }) => construct?.kind === "do" && construct.variable === variable)) {
      this.unit.fault(span, `'${variable.name}' cannot be changed inside the loop that it counts`);
    }
  }

  /** Returns the label that a statement branches to, after checking it and recording the branch. */
  target(node: ast.AnyNode, label = Number(node.text)): number {
    const kind = this.labelled.get(label)?.kind;
    if (kind === "format") this.unit.fault(node, `the label ${label} is that of a 'format' statement`);
    else if (!kind && !this.unit.hasGap(0, Infinity))
      this.unit.fault(node, `no statement has the label ${label}`, "undeclared");
    this.referenced.add(label);
    return label;
  }

  /** Whether the next line ends or divides an open construct, or the last ended a `do`. */
  get atBoundary(): boolean {
    const { next, open } = this;
    if (!next || this.endedLoop) return true;
    const closer = closerOf(next);
    if (closer === undefined) return false;
    const position = open.findLastIndex((each) => each.closer === closer);
    // A directive's end does not end the Fortran constructs inside it.
    return (
      position >= 0 &&
      (next.kind !== "directive" || open.slice(position).every((each) => each.closer.startsWith("acc")))
    );
  }

  /** Reads statements up to a boundary. */
  readBody(body: Statement[], scope: Names): void {
    while (!this.atBoundary) this.readOne(body, scope);
  }

  /** Reads a statement or a construct. Its label goes in `labels`. */
  readOne(body: Statement[], scope: Names, labels = body): void {
    const item = this.take(labels);
    const closer = closerOf(item);
    if (closer === undefined) readStatement(item, body, this, scope);
    else if (item.kind === "directive") this.strayDirectiveEnd(item, closer);
    else if (!this.hasErrors) scope.fault(item.node, `this is in no '${closer}' construct`, "syntax");
  }

  /** Runs `read` with a construct open. */
  inside(open: Open, span: Span, read: () => void): void {
    if (this.open.push(open) > MAX_NESTING)
      throw new InputError("limit", span, `constructs nest more than ${MAX_NESTING} deep`);
    read();
    this.open.pop();
  }

  /** Takes the next line if it is one of these statements that divide a construct. */
  takeDivider<Kind extends Line["kind"]>(kinds: readonly Kind[], body: Statement[]): LineOf<Kind> | undefined {
    const { next } = this;
    if (!next || !isOneOf(next, kinds) || this.endedLoop) return undefined;
    this.take(body);
    return next;
  }

  /** Takes the end of a construct if it comes next. Its label goes in `body`. */
  takeEnd(closer: string, body: Statement[]): Item | undefined {
    const { next } = this;
    return next && !DIVIDERS[next.kind] && closerOf(next) === closer ? this.take(body) : undefined;
  }

  /** Passes over an `end` directive if it comes next. A label that ended a loop just before it may end others too. */
  takeDirectiveEnd(closer: string): boolean {
    const ends = this.next?.kind === "directive" && closerOf(this.next) === closer;
    if (ends) this.at++;
    return ends;
  }

  requireEnd({ closer, name }: Open, start: Span, body: Statement[]): void {
    const line = this.takeEnd(closer, body);
    if (this.hasErrors) return;
    if (line?.kind !== "end") return void this.unit.fault(start, `this construct has no 'end ${closer}'`, "syntax");
    const end = line.node;
    if (keywordOf(end) + (end.field("name")?.text ?? "") !== closer + (name ?? "")) {
      this.unit.fault(end, `expected 'end ${`${closer} ${name ?? ""}`.trim()}'`, "syntax");
    }
  }

  private get endedLoop(): boolean {
    return this.lastLabel !== undefined && this.open.some(({ label }) => label === this.lastLabel);
  }

  private addLabel({ label, node }: Line, body: Statement[]): void {
    if (label === undefined) return;
    body.push({ kind: "label", span: node, label });
    this.bodiesWithLabels.add(body);
  }

  private strayDirectiveEnd({ node }: Item, closer: string): void {
    const name = closer.slice("acc ".length);
    if (name === "loop") return this.unit.diagnostics.extension(node, "this 'end loop' does not follow a loop");
    const open = this.open.findLast((each) => each.closer === closer);
    if (open) open.excused = true;
    let message = name ? `'end ${name}' ends no '${name}' construct` : "expected the name of a construct after 'end'";
    if (open) message = `'end ${name}' must be in the same block as its '${name}', but a construct is still open`;
    this.unit.fault(node, message, "unmatched-end");
  }
}
