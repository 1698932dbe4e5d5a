/** Checks a module: each op's own rules, then terminators, dominance, isolation and symbols. */
import type { Diagnostics, Note } from "../../source/diagnostic.ts";
import { remembered } from "../../source/maps.ts";
import { decode } from "../../source/text.ts";
import type { Report, SymbolLookup } from "../definition.ts";
import { Dominance } from "../dominance.ts";
import { nameOf, spanOf, symbolsOf } from "../module.ts";
import type { Block, Operation, Region, Value } from "../operation.ts";
import { brokenDeclaration } from "./declared.ts";

/** Reports the first fault in each function, and gives whether there was none. */
export function verifyModule(module: Operation, diagnostics: Diagnostics): boolean {
  const before = diagnostics.errorCount;
  new Verifier(module, diagnostics).op(module);
  return diagnostics.errorCount === before;
}

/** A region that is being verified. */
interface Frame {
  current: Block;
  readonly dominance: Dominance | undefined;
  /** The innermost op around it that uses no value from outside. */
  readonly isolatedBy: Operation | undefined;
  /** Whether a definition must come before its uses. */
  readonly ordered: boolean;
}

class Verifier {
  private readonly frames = new Map<Region | undefined, Frame>();
  private frame: Frame | undefined;
  private passed = new Set<Operation>();
  private readonly tables = new Map<Operation, Map<string, Operation>>();
  private failed = false;

  constructor(
    private current: Operation,
    private readonly diagnostics: Diagnostics,
  ) {}

  private readonly report: Report = (message, at = this.current) => this.error(at, `'${at.name}' op ${message}`);

  private readonly lookUp: SymbolLookup = (path) => {
    let found = this.current.closest((op) => op.has("symbolTable"));
    for (const name of typeof path === "string" ? [path] : path) {
      if (!found?.has("symbolTable") || !found.body) return undefined;
      const table = found;
      found = remembered(this.tables, table, () => symbolsOf(table)).get(name);
    }
    return found;
  };

  op(op: Operation): void {
    this.current = op;
    const broken = brokenDeclaration(op);
    if (broken !== undefined) return this.report(broken);
    if (!this.endsAsImplied(op)) return;
    op.definition.derived.verify?.(op, this.report, this.lookUp);
    const { regions } = op;
    for (let at = 0; at < regions.length && !this.failed; at++)
      if (regions[at].blocks.length > 0) this.region(regions[at], op);
    if (this.failed) return;
    if (op.regions.length > 0 && op.has("symbolTable")) this.uniqueSymbols(op);
    for (let use = op.firstOperand, position = 0; use; use = use.nextOperand) this.operand(op, use.value, position++);
    if (op.resultCount > 0) this.passed.add(op);
  }

  private endsAsImplied(op: Operation): boolean {
    const ending = op.definition.spec.implicitTerminator;
    if (ending === undefined || !op.has("singleBlock")) return true;
    const other = op.regions.map(({ blocks }) => blocks[0]?.last).find((last) => last && last.name !== ending);
    const message = `in custom textual format, the absence of terminator implies '${ending}'`;
    const problem = `'${op.name}' op expects regions to end with '${ending}', found '${other?.name}'`;
    if (other) this.error(op, problem, [{ span: spanOf(op), message }]);
    return !other;
  }

  private region(region: Region, owner: Operation): void {
    const { blocks } = region;
    const outer = this.frame;
    const free = blocks.length === 1 && (owner.has("noTerminator") || owner.has("unknown"));
    const frame: Frame = {
      current: blocks[0],
      dominance: blocks.length > 1 ? new Dominance(region) : undefined,
      isolatedBy: owner.has("isolated") ? owner : outer?.isolatedBy,
      ordered: !(free && (owner.has("symbolTable") || owner.has("unknown"))),
    };
    this.frame = frame;
    this.frames.set(region, frame);
    const { passed } = this;
    if (frame.isolatedBy === owner) this.passed = new Set();
    const independent = owner.has("symbolTable");
    for (const block of blocks) {
      frame.current = block;
      for (let op = block.first; op && !this.failed; op = op.next) {
        this.op(op);
        if (independent) this.failed = false;
      }
      const { last } = block;
      if (free || last?.has("terminator") || last?.has("unknown")) continue;
      if (last) this.error(last, `block with no terminator, has '${last.name}'`);
      else this.error(owner, "empty block: expect at least a terminator");
    }
    this.frames.delete(region);
    this.frame = outer;
    this.passed = passed;
  }

  private operand(op: Operation, value: Value, position: number): void {
    const { block, definingOp } = value;
    const here = this.frame;
    const frame = block === here?.current ? here : this.frames.get(block?.region);
    if (frame && frame.isolatedBy !== here?.isolatedBy) {
      return this.report("using value defined outside the region", op);
    }
    if (frame && block && block !== frame.current && frame.dominance?.dominates(block, frame.current)) return;
    if (frame && block === frame.current) {
      if (!definingOp || !frame.ordered || this.passed.has(definingOp)) return;
      if (frame.dominance?.reaches(block) === false) return;
    }
    const notes = definingOp?.block && [{ span: spanOf(definingOp), message: "operand defined here" }];
    this.error(op, `operand #${position} does not dominate this use`, notes);
  }

  private uniqueSymbols(table: Operation): void {
    const seen = new Map<string, Operation>();
    for (let op = table.body.first; op; op = op.next) {
      const name = nameOf(op);
      if (typeof name !== "string") continue;
      const first = seen.get(name);
      const notes = first && [{ span: spanOf(first), message: "see existing symbol definition here" }];
      if (first) this.error(op, `redefinition of symbol named '${decode(name)}'`, notes);
      seen.set(name, op);
    }
  }

  private error(op: Operation, message: string, notes?: readonly Note[]): void {
    if (!this.failed) this.diagnostics.error("invalid-ir", spanOf(op), message, notes);
    this.failed = true;
  }
}
