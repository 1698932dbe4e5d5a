/**
 * Splits a loop with a `tile` clause into loops over tiles and loops over a tile's elements (OpenACC 2.9.8).
 *
 *     acc.loop tile(4) control(%i) = (0) to (%n)    ->    acc.loop control(%t) = (0) to (%n) step (4) {
 *                                                           acc.loop control(%i) = (%t) to (min(%t + 4, %n))
 */
import * as acc from "../../dialects/acc/index.ts";
import type { DeviceType } from "../../dialects/acc/index.ts";
import { rangesOf, tripCount, valueAt, type Range } from "../../dialects/acc/trip-count.ts";
import { Integers, type Term } from "../../dialects/integers.ts";
import { ArrayAttr, IntegerAttr } from "../../ir/attributes.ts";
import { Builder } from "../../ir/builder.ts";
import { Cloner } from "../../ir/clone.ts";
import type { OpOf } from "../../ir/definition.ts";
import { spanOf } from "../../ir/module.ts";
import { typesOf, type Operation, type Value } from "../../ir/operation.ts";
import { typeText } from "../../ir/print/entities.ts";
import { i32, i64, IntegerType, widthOf } from "../../ir/types.ts";
import { syntaxOf } from "../../ir/versions.ts";
import type { Diagnostics } from "../../source/diagnostic.ts";
import { deviceTypeOption } from "../analysis/device-code.ts";
import { entriesOf } from "../analysis/visible-clauses.ts";
import { tidyFunctionsOf } from "../canonicalize/simplify.ts";
import { TILE_SIZES } from "../lowering/dimensions.ts";
import { definePass } from "../pass.ts";
import { replaceUsesWithin } from "../rewrite.ts";
import { remarker } from "./emit-remarks.ts";

type Loop = OpOf<typeof acc.LoopOp>;

export const loopTiling = definePass("acc-loop-tiling", {
  summary: "Splits each loop that has a `tile` clause into loops over tiles and loops over their elements.",
  description: `\`gang\` goes to the tile loops and \`vector\` to the element loops; \`worker\` goes to the tile loops if there is a
\`vector\`, and else to the element loops. As upstream does, it makes an \`acc.loop\` for each level. The first size is the
outermost's, as in LLVM 22, or in the syntax \`main\` the innermost's; there, a \`collapse\` clause and a size wider than its
counter are errors. With the option \`collapse\`, it follows the specification: the first size is the innermost loop's, and the tile loops
are collapsed, as are the element loops. They then count iterations, in 64 bits.`,
  local: true,
  options: {
    "default-tile-size": { summary: "the size that `*` stands for", initial: 32 },
    "device-type": deviceTypeOption,
    collapse: { summary: "make one loop over all tiles, and one over all elements", initial: false },
  },
  run(root, { options, diagnostics }) {
    const device = options["device-type"];
    const fallback = Math.max(1, options["default-tile-size"]);
    const isMain = syntaxOf(root) === "main";
    const tiled: Operation[] = [];
    for (const loop of root.collect(acc.LoopOp)) {
      const given = acc.perDevice.tile.readFor(loop.fields, device)[0]?.values.slice(0, loop.fields.step.length);
      // A loop that cannot be counted, or may be left early, keeps its order of iterations.
      if (!given?.length || loop.results.length > 0) continue;
      const sizes = given.map((size) => (size.constant !== undefined && size.constant <= 0n ? fallback : size));
      const message = `tile(${sizes.map((size) => (typeof size === "number" ? size : (size.constant ?? "?"))).join(", ")})`;
      const obstacle = isMain && !options.collapse ? refusalOfMain(loop, given) : undefined;
      if (obstacle !== undefined) {
        diagnostics.notYetImplemented(spanOf(loop), obstacle);
        continue;
      }
      if (options.collapse)
        diagnostics.report({ rule: "loop-tiling", severity: "remark", span: spanOf(loop), message });
      else remarkAsUpstream(loop, sizes, diagnostics);
      if (options.collapse || isMain) sizes.reverse();
      tiled.push(options.collapse ? tileCollapsed(loop, sizes, device) : tileNested(loop, sizes, device));
    }
    tidyFunctionsOf(tiled);
  },
});

/**
 * Returns the reason why the pass on LLVM's main branch would not tile a loop, if any. The first size is the innermost
 * loop's.
 */
function refusalOfMain({ fields }: Loop, sizes: readonly Value[]): string | undefined {
  if (fields.collapse?.length) return "a tile clause combined with a collapse clause on the same loop";
  for (const [level, size] of sizes.toReversed().entries()) {
    const counter = fields.step[level].type;
    if (!size.type.is(IntegerType) || !counter.is(IntegerType) || widthOf(size.type) <= widthOf(counter)) continue;
    return `tile size type (${typeText(size.type)}) is wider than loop IV type (${typeText(counter)})`;
  }
  return undefined;
}

/** Reports the remarks that MLIR's pass does. A size that is a plain number is the default that replaced `*`. */
function remarkAsUpstream(loop: Loop, sizes: readonly (Value | number)[], diagnostics: Diagnostics): void {
  const say = remarker(diagnostics, "loop-tiling", "acc-loop-tile");
  const written = sizes.map((size) => (typeof size === "number" ? "*" : (size.constant ?? "?")));
  say(loop, `Tiling ${sizes.length}-level loop nest with tile(${written.join(",")})`);
  for (const size of sizes)
    if (typeof size === "number") say(loop, `Picking default tile size ${size} for unknown tile size '*'`);
}

function tileNested(loop: Loop, sizes: readonly Term[], device: DeviceType): Operation {
  const nest = new Nest(loop, device);
  const all = rangesOf(loop);
  const levels = sizes.map((size, level) => {
    const { lower, upper, step, inclusive } = all[level];
    // The end of the last tile need not fit in a narrow type.
    const math = new Integers(nest.builder, widthOf(lower.type) < 32 ? i32 : lower.type);
    const range = { lower: math.of(lower), upper: math.of(upper), step: math.of(step), inclusive };
    return { math, range, stride: math.multiply(step, size) };
  });
  const tiles = levels.map(({ range, stride }): Range => ({ ...range, step: stride }));
  // Levels that `collapse` joins stay in one loop, which iterates over the tiles.
  const joined = sizes.length < all.length || loop.fields.collapse?.some((count) => count >= sizes.length);
  const loops = joined ? [[...tiles, ...all.slice(sizes.length)]] : tiles.map((range) => [range]);
  const starts = loops.flatMap((ranges) => nest.open(ranges, "tile"));
  const elements = levels.map(({ math, range, stride }, level): Range => {
    const { upper, step, inclusive } = range;
    const down = math.compare("slt", step, 0);
    const next = math.add(starts[level], stride);
    const end = inclusive ? math.subtract(next, math.select(down, -1, 1)) : next;
    return { ...range, lower: starts[level], upper: math.select(down, math.max(end, upper), math.min(end, upper)) };
  });
  const counters = [...elements.flatMap((range) => nest.open([range], "element")), ...starts.slice(sizes.length)];
  return nest.close(counters.map((counter, level) => new Integers(nest.builder, all[level].lower.type).of(counter)));
}

function tileCollapsed(loop: Loop, sizes: readonly Term[], device: DeviceType): Operation {
  const nest = new Nest(loop, device);
  const { builder } = nest;
  const math = new Integers(builder);
  const between = (lower: Term, upper: Term, step: Term): Range => ({
    lower: math.of(lower),
    upper: math.of(upper),
    step: math.of(step),
    inclusive: false,
  });
  const all = rangesOf(loop);
  const counts = all.map((range) => tripCount(builder, range));
  // A collapsed level that has no size has tiles of one element.
  const strides = counts.map((_, level) => math.max(sizes[level] ?? 1, 1));
  const tiles = counts.map((count, level) => between(0, count, strides[level]));
  const starts = nest.open(tiles, "tile");
  const elements = starts.map((start, level) =>
    between(start, math.min(math.add(start, strides[level]), counts[level]), 1),
  );
  const iterations = nest.open(elements, "element");
  const known = strides.flatMap(({ constant: value }) =>
    value === undefined ? [] : IntegerAttr.get({ value, type: i64 }),
  );
  if (known.length === strides.length) nest.innermost.setAttribute(TILE_SIZES, ArrayAttr.get(known));
  return nest.close(iterations.map((iteration, level) => valueAt(builder, all[level], iteration)));
}

/** Builds the loops that replace a tiled loop, from the outside in, and distributes its clauses among them. */
class Nest {
  readonly builder: Builder;
  private readonly loops: Loop[] = [];
  private readonly placed = new Set<string>();

  constructor(
    private readonly original: Loop,
    private readonly device: DeviceType,
  ) {
    this.builder = Builder.before(original);
  }

  get innermost(): Loop {
    return this.loops[this.loops.length - 1];
  }

  /** Creates a loop inside the last one, and returns its induction variables. */
  open(ranges: readonly Range[], kind: "tile" | "element"): Value[] {
    const { builder, loops } = this;
    const { seq, independent, auto_, combined, inclusiveUpperbound, cacheOperands } = this.original.fields;
    const collapsed = ranges.length > 1 && { collapse: [ranges.length], collapseDeviceType: ["none" as const] };
    const loop = builder.create(acc.LoopOp, {
      ...this.levelsFor(kind),
      ...collapsed,
      seq,
      independent,
      auto_,
      cacheOperands,
      combined: loops.length === 0 ? combined : undefined,
      lowerbound: ranges.map(({ lower }) => lower),
      upperbound: ranges.map(({ upper }) => upper),
      step: ranges.map(({ step }) => step),
      inclusiveUpperbound: inclusiveUpperbound && ranges.map(({ inclusive }) => inclusive),
      reductionOperands: this.nextReductions(),
    });
    loops.push(loop);
    const counters = builder.fill(loop.regions[0], typesOf(loop.fields.lowerbound), (values) => {
      builder.create(acc.YieldOp, {});
      return values;
    });
    builder.moveTo(loop.body, loop.body.last);
    return [...counters];
  }

  /** Moves the original's body into the innermost loop, with these values for its induction variables. */
  close(counters: readonly Value[]): Operation {
    const { original, loops, innermost } = this;
    const { privateOperands, firstprivateOperands, reductionOperands } = original.fields;
    const [entry, ...others] = original.regions[0].blocks;
    entry.arguments.forEach((argument, level) => argument.replaceUsesWith(counters[level]));
    innermost.body.terminator?.erase();
    for (const op of entry.ops) innermost.body.insert(op);
    for (const block of others) innermost.regions[0].append(block);
    original.regions[0].blocks = [];
    loops[0].attributes = original.attributes;
    original.erase();

    // The thread that runs an element needs its own private variables, so they go on the innermost loop.
    const copies = entriesOf([...privateOperands, ...firstprivateOperands]);
    for (const op of copies)
      if (op.result.users.every((user) => innermost.contains(user))) Builder.before(innermost).insert(op);
    innermost.set({ privateOperands, firstprivateOperands });
    const inner = innermost.fields.reductionOperands;
    replaceUsesWithin(innermost, new Map(reductionOperands.map((outer, position) => [outer, inner[position]])));
    return loops[0];
  }

  private levelsFor(kind: "tile" | "element"): Record<string, unknown> {
    if (this.placed.has(kind)) return {};
    this.placed.add(kind);
    const { fields } = this.original;
    const { gang, worker, vector } = acc.perDevice;
    const hasVector = vector.readFor(fields, this.device).length > 0;
    const levels = [kind === "tile" ? gang : vector, ...(hasVector === (kind === "tile") ? [worker] : [])];
    return Object.assign({}, ...levels.map((level) => level.write(level.read(fields))));
  }

  /**
   * Creates the reduction operands of the next loop, just before it. Each loop reduces into the copies of the loop
   * around it.
   */
  private nextReductions(): readonly Value[] {
    const outer = this.loops.at(-1);
    if (!outer) return this.original.fields.reductionOperands;
    return outer.fields.reductionOperands.map((value) => {
      const op = value.definingOp;
      if (!acc.isEntryOp(op)) return value;
      const copy = new Cloner(new Map([[op.fields.var, value]])).op(op);
      this.builder.insert(copy);
      return copy.result;
    });
  }
}
