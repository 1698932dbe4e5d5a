/**
 * Gives a pointer that is in no clause the section that the construct's loops imply. It is used if the data is not present.
 *
 *     parallel loop                                  parallel loop copy(p[0:n])
 *       for (i = 0; i < n; i++) p[i] = 0;      ->      for (i = 0; i < n; i++) p[i] = 0;
 */
import * as acc from "../../dialects/acc/index.ts";
import type { ComputeOp, EntryOp } from "../../dialects/acc/index.ts";
import { Integers, type Term } from "../../dialects/integers.ts";
import { hostOf, kernelHostOf, type KernelHost } from "../../hosts/index.ts";
import { Builder } from "../../ir/builder.ts";
import type { Type } from "../../ir/entity.ts";
import { loadedAddress, operandIn } from "../../ir/meaning.ts";
import { spanOf, symbolsOf } from "../../ir/module.ts";
import type { Operation, Use, Value } from "../../ir/operation.ts";
import { i32 } from "../../ir/types.ts";
import { decode } from "../../source/text.ts";
import { kindOf, onlyInspects } from "../analysis/accesses.ts";
import { definedCallee, libraryCallee, type Symbols } from "../analysis/callees.ts";
import { computeConstructs } from "../analysis/device-code.ts";
import type { Formula } from "../analysis/formulas.ts";
import { Intervals, type Interval } from "../analysis/intervals.ts";
import { identityOf, isVariable, variableName } from "../analysis/variables.ts";
import { conditionalClauses, entriesOf, VisibleClauses, visibleDefault } from "../analysis/visible-clauses.ts";
import { stepBits } from "../lowering/abi.ts";
import { definePass } from "../pass.ts";
import { addPath } from "./implicit-members.ts";

export const implicitSections = definePass("acc-implicit-sections", {
  summary: "Copies the elements that a construct may use through a pointer in no clause, unless they are present.",
  description: `It runs after \`acc-implicit-data\`, for a pointer whose every use is a subscript between bounds that the host can compute.
The section is a path, as \`acc-implicit-members\` makes them.`,
  run(module, { diagnostics }) {
    const visible = new VisibleClauses();
    const symbols = symbolsOf(module);
    for (const construct of computeConstructs(module)) {
      const pointers = visibleDefault(construct) === undefined ? unnamedPointers(construct, visible) : [];
      if (pointers.length === 0) continue;
      const host = kernelHostOf(module);
      const analyse = (takesAnySign: boolean): { intervals: Intervals; found: (Level[] | undefined)[] } => {
        const intervals = new Intervals(construct, takesAnySign);
        return { intervals, found: pointers.map((pointer) => accessedLevels(pointer, intervals, host, symbols)) };
      };
      // The remark shows the section for strides that are not negative. The code allows any sign, unless that leaves a
      // pointer without bounds.
      const plain = analyse(false);
      const general = plain.intervals.assumesSign ? analyse(true) : plain;
      const { intervals, found } = general.found.every((levels, at) => !levels === !plain.found[at]) ? general : plain;
      // A pointer that cannot be followed may write to the section of another, so every section is then copied back.
      const isAllWritten = found.includes(undefined);
      found.forEach((levels, at) => {
        if (!levels?.length) return;
        addSection(construct, pointers[at], levels, intervals, isAllWritten);
        const message = remarkOn(pointers[at], plain.found[at] ?? levels, plain.intervals);
        diagnostics.report({ rule: "implicit-data", severity: "remark", span: spanOf(construct), message });
      });
    }
  },
});

function unnamedPointers(construct: ComputeOp, visible: VisibleClauses): EntryOp[] {
  const pointers = entriesOf(construct.fields.firstprivateOperands).filter(
    ({ fields: { implicit, var: variable, varType } }) =>
      implicit && hostOf(variable.type)?.category(variable, varType) === "pointer",
  );
  if (pointers.length === 0) return pointers;
  const conditional = new Set(conditionalClauses(construct));
  const certain = visible.of(construct).filter((clause) => !conditional.has(clause));
  const named = new Set(certain.flatMap(({ fields: { varPtrPtr } }) => (varPtrPtr ? [identityOf(varPtrPtr)] : [])));
  return pointers.filter(({ fields }) => !named.has(identityOf(fields.var)));
}

/** The elements that are used at one level: of the pointer's target, of the rows that those point to, and so on. */
interface Level {
  readonly size: number;
  readonly lows: Formula[];
  readonly highs: Formula[];
  writes: boolean;
}

/** An address that derives from the pointer. `isInside` is set once it points to a part of an element. */
interface Position {
  readonly depth: number;
  readonly index: Interval;
  readonly unit?: Type;
  readonly isInside?: boolean;
  /** The procedures that the address has been passed down through. */
  readonly callees?: readonly Operation[];
}

/** A pointer is followed into no more calls than this, since their number may double with each level. */
const MOST_CALLS = 1000;

/**
 * Finds the elements that the construct accesses through a pointer. Returns undefined unless every use is understood.
 */
function accessedLevels(
  pointer: EntryOp,
  intervals: Intervals,
  host: KernelHost,
  symbols: Symbols,
): Level[] | undefined {
  const levels: Level[] = [];
  let calls = 0;
  const zero = intervals.formulas.of(0n);
  const start = (depth: number): Position => ({ depth, index: { low: zero, high: zero } });

  function note({ depth, index: { low, high }, unit, isInside }: Position, moved: Type, writes: boolean): boolean {
    const size = host.sizeOf(unit ?? moved);
    levels[depth] ??= { size, lows: [], highs: [], writes };
    const level = levels[depth];
    if (!low || !high || size === 0 || level.size !== size || (!isInside && host.sizeOf(moved) > size)) return false;
    level.lows.push(low);
    level.highs.push(high);
    level.writes ||= writes;
    return true;
  }

  function movedBy({ owner }: Use, at: Position): Position | undefined {
    const [first, ...inner] = owner.definition.meaning.steps?.(owner) ?? [];
    if (!first || at.isInside) return at;
    if (first.kind !== "offset" || (at.unit ?? first.unit) !== first.unit) return undefined;
    const { count, unit } = first;
    // The intervals know nothing of a callee's variables.
    if (at.callees && typeof count !== "number" && count.constant === undefined) return undefined;
    const index =
      typeof count === "number"
        ? intervals.shifted(at.index, BigInt(count))
        : intervals.sum(at.index, intervals.of(count));
    return { ...at, index, unit, isInside: inner.length > 0 };
  }

  function followArgument(use: Use, at: Position): boolean {
    const { owner: call } = use;
    const stores = libraryCallee(call, symbols)?.stores;
    if (stores) return note(at, stores === "int" ? i32 : call.operands[0].type, true);
    const callee = definedCallee(call, symbols);
    const parameter = callee?.body.arguments[call.uses.indexOf(use)];
    const { callees = [] } = at;
    if (!callee || !parameter || callees.includes(callee) || ++calls > MOST_CALLS) return false;
    return follow(parameter, { ...at, callees: [...callees, callee] });
  }

  /** Follows the loads from a variable that holds an address. No op but `store` may set the variable. */
  const followLoads = (holder: Value, at: Position, store?: Use): boolean =>
    holder.uses.every(
      ({ owner }) =>
        owner === store?.owner ||
        owner === intervals.construct ||
        (loadedAddress(owner) === holder && follow(owner.result, at)),
    );

  function followUse(use: Use, at: Position): boolean {
    const { owner, field } = use;
    const kind = kindOf(use);
    if (onlyInspects(owner)) return true;
    if (owner.definition.roles.callee !== undefined) return followArgument(use, at);
    if (field === owner.definition.roles.stored) {
      const holder = operandIn(owner, "writes");
      return holder?.definingOp?.has("alloca") === true && followLoads(holder, at, use);
    }
    if (kind === undefined) {
      const next =
        owner.resultCount === 1 && !acc.isAccOp(owner) && isVariable(owner.result) ? movedBy(use, at) : undefined;
      return next !== undefined && follow(owner.result, next);
    }
    const moved = (operandIn(owner, "stored") ?? owner.results[0] ?? owner.regions[0]?.blocks[0]?.arguments[0])?.type;
    const isAccess = (kind === "read" || kind === "write" || kind === "atomic") && moved !== undefined;
    if (!isAccess || !note(at, moved, kind !== "read")) return false;
    return (
      kind !== "read" ||
      at.isInside ||
      !isVariable(owner.result) ||
      follow(owner.result, { ...start(at.depth + 1), callees: at.callees })
    );
  }

  const follow = (address: Value, at: Position): boolean => address.uses.every((use) => followUse(use, at));
  const isKnown = followLoads(pointer.result, start(0));
  return isKnown && levels.slice(0, -1).every(({ writes }) => !writes) ? levels : undefined;
}

function extentOf({ lows, highs }: Level, { formulas, assumed }: Intervals): { low: Formula; length: Formula } {
  const low = formulas.extreme("min", lows, assumed);
  const length = formulas.add(formulas.subtract(formulas.extreme("max", highs, assumed), low), formulas.of(1n));
  return { low, length };
}

function addSection(
  construct: ComputeOp,
  pointer: EntryOp,
  levels: readonly Level[],
  intervals: Intervals,
  isAllWritten: boolean,
): void {
  const builder = Builder.before(construct);
  const { formulas, assumed } = intervals;
  const math = new Integers(builder);
  const least = [...assumed].reduce<Term>((sofar, each) => math.min(sofar, formulas.emit(builder, each)), 0);
  const steps = levels.map((level, depth) => {
    const { low, length } = extentOf(level, intervals);
    const mayWrite = level.writes || (isAllWritten && depth + 1 === levels.length);
    return {
      bits: stepBits.pointer | stepBits.implied | (mayWrite ? stepBits.writes : 0),
      lower: math.multiply(formulas.emit(builder, low), level.size),
      extent: math.select(math.compare("slt", least, 0), 0, formulas.emit(builder, length)),
      stride: level.size,
    };
  });
  addPath(construct, pointer, variableName(pointer.result), steps);
}

function remarkOn(pointer: EntryOp, levels: readonly Level[], intervals: Intervals): string {
  const { formulas } = intervals;
  const extents = levels.map((level) => extentOf(level, intervals));
  const section = extents.map(({ low, length }) => `[${formulas.text(low)}:${formulas.text(length)}]`).join("");
  const clause = levels.at(-1)?.writes ? "copy" : "copyin";
  return `implicit ${clause}(${decode(variableName(pointer.result) + section)}), unless it is present`;
}
