/** The `atomic` construct. */
import { anyType, defineOp, pointerLike } from "../../ir/definition.ts";
import { type } from "../../ir/properties.ts";
import { condition, IF } from "./clauses.ts";
import * as rules from "./rules/atomic.ts";

export const AtomicReadOp = defineOp("acc.atomic.read", {
  summary: "Reads `x` atomically into `v`.",
  traits: ["atomic"],
  verify: rules.read,
  operands: { x: pointerLike, v: pointerLike, ifCond: condition },
  properties: { element_type: type },
  roles: { reads: "x", writes: "v" },
  format: `{{${IF}}} $v = $x : type($v), type($x), $element_type attr-dict`,
});

export const AtomicWriteOp = defineOp("acc.atomic.write", {
  summary: "Writes a value to `x` atomically.",
  traits: ["atomic"],
  verify: rules.write,
  operands: { x: pointerLike, expr: anyType, ifCond: condition },
  roles: { writes: "x", stored: "expr" },
  format: `{{${IF}}} $x = $expr : type($x), type($expr) attr-dict`,
});

export const AtomicUpdateOp = defineOp("acc.atomic.update", {
  summary: "Replaces `x` atomically with what its region makes of it.",
  verify: rules.update,
  operands: { x: pointerLike, ifCond: condition },
  regions: ["region"],
  traits: ["singleBlock", "atomic"],
  roles: { reads: "x", writes: "x" },
  implicitTerminator: "acc.yield",
  format: `{{${IF}}} $x : type($x) $region attr-dict`,
});

export const AtomicCaptureOp = defineOp("acc.atomic.capture", {
  summary: "Performs a read and an update or write of one variable as one step.",
  verify: rules.capture,
  operands: { ifCond: condition },
  regions: ["region"],
  traits: ["singleBlock", "atomic", "transparent"],
  implicitTerminator: "acc.terminator",
  format: `{{${IF}}} $region attr-dict`,
});
