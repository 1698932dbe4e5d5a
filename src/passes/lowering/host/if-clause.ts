/**
 * Gives a compute construct a host version, which runs when the construct is not to be offloaded.
 *
 *     acc.parallel if(%c) { <body> }      ->      scf.if %c { acc.parallel { <body> } }
 *                                                 else { <body, as plain host code> }
 */
import * as acc from "../../../dialects/acc/index.ts";
import type { ComputeOp } from "../../../dialects/acc/index.ts";
import * as arith from "../../../dialects/arith.ts";
import { Integers } from "../../../dialects/integers.ts";
import * as scf from "../../../dialects/scf.ts";
import { Builder } from "../../../ir/builder.ts";
import { Cloner } from "../../../ir/clone.ts";
import { symbolsOf, tableOf } from "../../../ir/module.ts";
import type { Operation, Value } from "../../../ir/operation.ts";
import { computeConstructs } from "../../analysis/device-code.ts";
import { entriesOf } from "../../analysis/visible-clauses.ts";
import { definePass } from "../../pass.ts";
import { inlineRegion } from "../../rewrite.ts";
import { Runtime } from "../runtime.ts";
import { makeHostCode } from "./specialize.ts";

export const ifClauseLowering = definePass("acc-if-clause-lowering", {
  summary: "Turns a compute construct with an `if` or `self` clause into a choice between it and its host version.",
  description: "Run `acc-implicit-data` first, so that the host version has its implicit `firstprivate` variables.",
  options: {
    "ask-runtime": {
      summary: "give every construct a host version, for when the current device is the host",
      initial: false,
    },
  },
  local: true,
  run(root, { options, diagnostics }) {
    const module = tableOf(root);
    const symbols = symbolsOf(module);
    const runtime = new Runtime(module);
    for (const construct of computeConstructs(root)) {
      const condition = offloadCondition(construct, options["ask-runtime"] ? runtime : undefined);
      if (!condition) continue;
      construct.untyped.set({ ifCond: undefined, selfCond: undefined, selfAttr: false });
      const builder = Builder.before(construct);
      const ops = withDataOps(construct);
      const hostVersion = builder.create(scf.ExecuteRegionOp, {}, []);
      builder.fill(hostVersion.regions[0], [], () => {
        const cloner = new Cloner();
        for (const op of ops) builder.insert(cloner.op(op));
        builder.create(scf.YieldOp, {});
      });
      const onDevice = (): void => ops.forEach((op) => builder.insert(op));
      scf.buildIf(builder, condition, onDevice, () => builder.insert(hostVersion));
      makeHostCode(hostVersion, symbols, diagnostics);
      inlineRegion(hostVersion);
    }
  },
});

function offloadCondition(construct: ComputeOp, runtime: Runtime | undefined): Value | undefined {
  const builder = Builder.before(construct);
  const { ifCond, selfCond, selfAttr } = construct.fields;
  const not = (lhs: Value): Value => builder.value(arith.XOrIOp, { lhs, rhs: arith.boolConstant(builder, true) });
  const conditions = [
    ifCond,
    selfAttr ? arith.boolConstant(builder, false) : selfCond && not(selfCond),
    runtime && new Integers(builder).compare("ne", runtime.call(builder, "__acc_offloading", []), 0),
  ].filter((each) => each !== undefined);
  return conditions.length === 0
    ? undefined
    : conditions.reduce((lhs, rhs) => builder.value(arith.AndIOp, { lhs, rhs }));
}

/** Returns the construct, between the entry and exit ops that belong to it alone. */
function withDataOps(construct: ComputeOp): Operation[] {
  const { dataClauseOperands, privateOperands, firstprivateOperands, reductionOperands } = construct.fields;
  const entries = entriesOf([...dataClauseOperands, ...privateOperands, ...firstprivateOperands, ...reductionOperands]);
  const results = new Set(entries.map(({ result }) => result));
  const isPart = (user: Operation): boolean =>
    construct.contains(user) || acc.isExitOp(user) || results.has(user.results[0]);
  const own = entries.filter(({ result }) => result.users.every(isPart));
  const unordered = new Set<Operation>(own.flatMap(({ result }) => result.users.filter(acc.isExitOp)));
  // The exit ops keep their order, which decides the one that drops the last reference to the data.
  const exits: Operation[] = [];
  for (let op = construct.next; op && unordered.size > 0; op = op.next) if (unordered.delete(op)) exits.push(op);
  exits.push(...unordered);
  return [...new Set(own), construct, ...exits];
}
