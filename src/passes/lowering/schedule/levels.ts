/** The levels of parallelism that loops and routines state for a device. */
import * as acc from "../../../dialects/acc/index.ts";
import type { DeviceType, ParDim, ParLevel } from "../../../dialects/acc/index.ts";
import type { Operation, Value } from "../../../ir/operation.ts";
import { routinesOf, type Routine } from "../../analysis/device-code.ts";
import { calledSymbol } from "../../analysis/variables.ts";
import { GANG_DIMS, VECTOR, WORKER } from "../dimensions.ts";
import type { Loop } from "../loops.ts";

/** Outermost first. A level's rank is its position here, and `seq` comes after all. */
export const LEVELS: readonly ParDim[] = [...GANG_DIMS.toReversed(), WORKER, VECTOR];
export const SEQUENTIAL = LEVELS.length;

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
    const modes = Object.entries({ seq: fields.seq, independent: fields.independent, auto: fields.auto_ });
    const stated = modes.flatMap(([mode, devices = []]) => devices.map((device) => ({ mode: mode as Mode, device })));
    return acc.selectFor(fields, stated, this.device)[0]?.mode ?? "auto";
  }

  /** The argument of a loop's clause for a level, or of its `gang` clause with this label. */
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

  /** How many of a loop's levels form one iteration space. A loop with no directive says so of all that it has. */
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
    const stated = routines.flatMap(({ fields }) => {
      const levels = [
        ...acc
          .withDevices<number>(fields, "gangDim")
          .map(({ value, device }) => ({ level: `gang_dim${value}`, device })),
        ...Object.entries({
          gang_dim1: fields.gang,
          worker: fields.worker,
          vector: fields.vector,
          seq: fields.seq,
        }).flatMap(([level, devices = []]) => devices.map((device) => ({ level, device }))),
      ];
      return acc.selectFor(fields, levels, this.device);
    });
    return (stated[0]?.level as ParLevel | undefined) ?? "seq";
  }

  routineRank(procedure: Operation): number {
    return routineRanks[this.routineLevel(procedure)];
  }

  /** The rank of the routine that an op calls. Anything else is sequential. */
  calledRank(op: Operation): number {
    const callee = this.symbols.get(calledSymbol(op) ?? "");
    return callee ? this.routineRank(callee) : SEQUENTIAL;
  }

  /** The outermost level that the loops and calls within an op state. Of the loops' levels, only those that `count` do. */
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
