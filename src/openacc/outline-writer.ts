/** The part of making an outline that is the same in every language: collecting nodes in order. */
import type { ReductionOperator } from "../dialects/acc/attributes.ts";
import type { Span } from "../source/text.ts";
import { walkOutline, type Access, type Label, type Node, type Variable } from "./outline.ts";

export type AccessDetails = Pick<Access, "operator" | "element" | "parts" | "isFilled">;

export class OutlineWriter {
  private nodes: Node[] = [];

  add(node: Node): void {
    this.nodes.push(node);
  }

  access(variable: Variable, span: Span, mode: Access["mode"], whole: boolean, details: AccessDetails = {}): void {
    if (variable.storage === "constant") return;
    const { operator, element, parts, isFilled } = details;
    this.nodes.push({ kind: "access", variable, span, mode, whole, operator, element, parts, isFilled });
  }

  /** The nodes that `write` adds, which go nowhere else. */
  collect(write: () => void): Node[] {
    const outer = this.nodes;
    const inner: Node[] = [];
    this.nodes = inner;
    write();
    this.nodes = outer;
    return inner;
  }

  branch(write: () => void): void {
    const body = this.collect(write);
    if (body.length > 0) this.nodes.push({ kind: "branch", body });
  }

  /** Code that never runs. Unless it holds a directive, only its calls and its jumps are kept. */
  deadBranch(write: () => void): void {
    const body = this.collect(write);
    const kept: Node[] = [];
    let hasDirective = false;
    walkOutline(body, (node) => {
      hasDirective ||= node.kind === "construct";
      if (node.kind === "call" && !node.address) kept.push({ kind: "dead-call", callee: node.callee, span: node.span });
      else if (node.kind === "dead-call" || node.kind === "jump" || node.kind === "label") kept.push(node);
    });
    this.nodes.push({ kind: "branch", body: hasDirective ? body : kept });
  }

  /** An assignment to a whole variable, of the form `x = x operator ...`: the first read of `x` is part of the update. */
  accumulation(variable: Variable, span: Span, operator: ReductionOperator, writeValue: () => void): void {
    const value = this.collect(writeValue);
    const read = value.findIndex((node) => node.kind === "access" && node.variable === variable);
    for (const [index, node] of value.entries()) if (index !== read) this.nodes.push(node);
    this.access(variable, span, "update", true, { operator });
  }
}

export function newLabel(): Label {
  return { kind: "label" };
}
