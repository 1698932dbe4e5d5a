// Makes a failing program smaller, by edits that keep it valid. All the edits of one round are tried in one executable.
import { batchesOf, compare, unitOf } from "./batch.js";
import { childrenOf, constant, isWithin, nodesIn } from "./model.js";
import { generate } from "./program.js";

/** An edit makes a change, and returns a function that undoes it. */
function setting(node, key, change) {
  return () => {
    const old = node[key];
    node[key] = change(old);
    return () => Object.assign(node, { [key]: old });
  };
}

const replacing = (node, key, item, items) =>
  setting(node, key, (old) => old.flatMap((each) => (each === item ? items : [each])));

/** The statements that can stand in place of one that holds them. */
function unwrapped(node) {
  if (node.kind === "data") return node.body;
  const isGuard = node.condition?.kind === "given" || node.body?.some((inner) => inner.needed);
  return node.kind === "if" && !isGuard ? node.body : undefined;
}

/** Removals of the statements of a node, and then of the statements within those, a depth at a time. */
function removalsByDepth(nodes) {
  if (nodes.length === 0) return [];
  const lists = nodes.flatMap((node) => ["body", "otherwise"].filter((key) => node[key]).map((key) => [node, key]));
  const edits = lists.flatMap(([node, key]) =>
    node[key].filter(({ needed }) => !needed).map((item) => replacing(node, key, item, [])),
  );
  const inner = [...lists.flatMap(([node, key]) => node[key]), ...nodes.flatMap(({ cases }) => cases ?? [])];
  return [edits, ...removalsByDepth(inner)];
}

function simplerValues({ target, value }) {
  const parts = childrenOf(value).filter((part) => part.type && isWithin(part, target));
  return value.kind === "constant" ? [] : [constant(1), ...(value.kind === "reference" ? [] : parts)];
}

function simplifications(program) {
  const edits = [];
  for (const node of [program, ...nodesIn(program.body)]) {
    for (const item of node.body ?? []) {
      if (unwrapped(item)) edits.push(replacing(node, "body", item, unwrapped(item)));
    }
    for (const root of node.roots ?? []) edits.push(replacing(node, "roots", root, []));
    for (const clause of node.stated ?? []) {
      if (clause.text !== undefined && clause.text !== "1") edits.push(replacing(node, "stated", clause, []));
    }
    if (node.procedure?.far && !node.procedure.caller?.far && node.kind === "call") {
      edits.push(setting(node.procedure, "far", () => false));
    }
    if (node.kind === "assign" && !node.fixed) {
      edits.push(...simplerValues(node).map((value) => setting(node, "value", () => value)));
    }
  }
  return edits;
}

function printedAfter(program, edits, prefix) {
  const undoings = edits.map((edit) => edit());
  const unit = unitOf(program, prefix);
  for (const undo of undoings.reverse()) undo();
  return unit;
}

/** Returns the smallest program found that fails on the same device for the same cause. */
export async function shrink({ unit, device, cause }, level, settings) {
  const program = generate(unit.seed);
  const devices = device === "gcc" ? [] : [device];

  /** The groups of edits after which it still fails. */
  async function stillFailing(groups) {
    const units = groups.map((edits, position) => printedAfter(program, edits, `p${position}`));
    const failing = new Set();
    for (const batch of batchesOf(units, 100)) {
      const { failures } = await compare(batch, level, { ...settings, devices });
      for (const each of failures) if (each.device === device && each.cause === cause) failing.add(each.unit);
    }
    return groups.filter((_, position) => failing.has(units[position]));
  }

  /** Makes as many of the edits as it can together. */
  async function attempt(edits) {
    let good = (await stillFailing(edits.map((edit) => [edit]))).flat();
    while (good.length > 0) {
      // The first edit is known to keep the failure. The one that ends the longest run that does so is given up.
      const longer = await stillFailing(good.slice(1).map((_, last) => good.slice(0, last + 2)));
      const made = longer.at(-1) ?? good.slice(0, 1);
      for (const edit of made) edit();
      good = (await stillFailing(good.slice(made.length + 1).map((edit) => [edit]))).flat();
    }
  }

  if (program.entry.isMain) await attempt([setting(program.entry, "isMain", () => false)]);
  for (let depth = 0; depth < removalsByDepth([program]).length; depth++) {
    await attempt(removalsByDepth([program])[depth]);
  }
  await attempt(simplifications(program));
  await attempt(removalsByDepth([program]).flat());
  return unitOf(program);
}
