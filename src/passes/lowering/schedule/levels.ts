/** The levels of parallelism that loops and routines state for a device. */
import * as acc from "../../../dialects/acc/index.ts";
import type { DeviceType, ParDim, ParLevel } from "../../../dialects/acc/index.ts";
import type { Operation, Value } from "../../../ir/operation.ts";
import { routinesOf, type Routine } from "../../analysis/device-code.ts";
import { calledSymbol } from "../../analysis/variables.ts";
import { GANG_DIMS, VECTOR, WORKER } from "../dimensions.ts";
import type { Loop } from "../loops.ts";

/** The levels, outermost first. A level's rank is its position here, and `seq` ranks after all of them. */
export const LEVELS: readonly ParDim[] = [...GANG_DIMS.toReversed(), WORKER, VECTOR];
export const SEQUENTIAL = LEVELS.length;

const GANG_LEVELS: readonly ParLevel[] = ["gang_dim1", "gang_dim2", "gang_dim3"];
const routineRanks: Readonly<Record<ParLevel, number>> = {
  gang_dim3: 0,
  gang_dim2: 1,
  gang_dim1: 2,
  worker: 3,
  vector: 4,
  seq: 5,
};

export function rankOf(dim: ParDim): number {
  return LEVELS.indexOf(dim);
}

export function dimOfLevel(level: ParLevel): ParDim {
  return LEVELS[routineRanks[level]] ?? "sequential";
}

export type Mode = "seq" | "independent" | "auto";

/** Reads the clauses that apply on one device. */
export class Levels {
  constructor(
    readonly device: DeviceType,
    readonly symbols: ReadonlyMap<string, Operation>,
  ) {}

  modeOf({ fields }: Loop): Mode {
    const inMode = (mode: Mode, devices: readonly DeviceType[] = []): { mode: Mode; device: DeviceType }[] =>
      devices.map((device) => ({ mode, device }));
    const stated = [
      ...inMode("seq", fields.seq),
      ...inMode("independent", fields.independent),
      ...inMode("auto", fields.auto_),
    ];
    return acc.selectFor(fields, stated, this.device)[0]?.mode ?? "auto";
  }

  /** Returns the argument of a loop's clause for a level. For `gang`, `kind` selects the labelled argument. */
  argumentOf(loop: Loop, clause: "gang" | "worker" | "vector", kind?: acc.GangArgument): Value | undefined {
    const [group] = acc.perDevice[clause].readFor(loop.fields, this.device);
    return group?.values[kind ? (group.kinds?.indexOf(kind) ?? -1) : 0];
  }

  statedDims(loop: Loop): ParDim[] {
    if (this.modeOf(loop) === "seq") return [];
    const has = (clause: "gang" | "worker" | "vector"): boolean =>
      acc.perDevice[clause].readFor(loop.fields, this.device).length > 0;
    const gang = GANG_DIMS[Number(this.argumentOf(loop, "gang", "Dim")?.constant ?? 1) - 1];
    return [has("gang") && gang, has("worker") && WORKER, has("vector") && VECTOR].filter((dim) => dim !== false);
  }

  /** Returns how many of a loop's levels form one iteration space. Without `collapse` or `tile`, all of them do. */
  collapsedOf({ fields }: Loop): number {
    const [stated] = acc.selectFor(fields, acc.withDevices<number>(fields, "collapse"), this.device);
    return Math.min(
      stated?.value ?? (fields.collapse || fields.tileOperands.length > 0 ? 1 : Infinity),
      fields.step.length,
    );
  }

  routineLevel(procedure: Operation): ParLevel {
    const specialized = procedure.attributes?.get(acc.SPECIALIZED_ROUTINE)?.as(acc.SpecializedRoutineAttr);
    return specialized?.level ?? this.levelOf(routinesOf(procedure, this.symbols));
  }

  levelOf(routines: readonly Routine[]): ParLevel {
    const atLevel = (level: ParLevel, devices: readonly DeviceType[] = []): { level: ParLevel; device: DeviceType }[] =>
      devices.map((device) => ({ level, device }));
    const stated = routines.flatMap(({ fields }) => {
      const gangDims = acc.withDevices<number>(fields, "gangDim");
      const levels = [
        ...gangDims.map(({ value, device }) => ({ level: GANG_LEVELS[value - 1], device })),
        ...atLevel("gang_dim1", fields.gang),
        ...atLevel("worker", fields.worker),
        ...atLevel("vector", fields.vector),
        ...atLevel("seq", fields.seq),
      ];
      return acc.selectFor(fields, levels, this.device);
    });
    return stated[0]?.level ?? "seq";
  }

  routineRank(procedure: Operation): number {
    return routineRanks[this.routineLevel(procedure)];
  }

  /** Returns the rank of the routine that an op calls. Any other op is sequential. */
  calledRank(op: Operation): number {
    const callee = this.symbols.get(calledSymbol(op) ?? "");
    return callee ? this.routineRank(callee) : SEQUENTIAL;
  }

  /**
   * Returns the rank of the outermost level that the loops and calls within an op request. `counts` filters the loops'
   * levels.
   */
  rankWithin(outer: Operation, counts: (dim: ParDim) => boolean = () => true): number {
    let rank = SEQUENTIAL;
    outer.walk((op) => {
      rank = Math.min(
        rank,
        this.calledRank(op),
        ...(op.is(acc.LoopOp) ? this.statedDims(op).filter(counts).map(rankOf) : []),
      );
    });
    return rank;
  }
}
