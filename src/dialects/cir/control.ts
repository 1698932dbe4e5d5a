/** Structured control flow, and the jumps that cross it. */
import { anyType, defineOp, optional, variadic } from "../../ir/definition.ts";
import { family } from "../../ir/family.ts";
import { anyAttribute, arrayOf, int32, numberedEnum, string } from "../../ir/properties.ts";
import { anyInt, anyPointer, bool } from "./types.ts";

export const YieldOp = defineOp("cir.yield", {
  summary: "Ends a region, and goes on with whatever follows it.",
  operands: { args: variadic(anyType) },
  traits: ["terminator"],
  format: "{{$args : type($args)}} attr-dict",
});

export const ScopeOp = defineOp("cir.scope", {
  summary: "A compound statement.",
  regions: ["scopeRegion"],
  traits: ["runsOnce"],
  implicitTerminator: "cir.yield",
  format: "$scopeRegion attr-dict",
});

export const CleanupScopeOp = defineOp("cir.cleanup.scope", {
  summary: "Runs its body, and its cleanup when the body is left.",
  properties: { cleanupKind: numberedEnum(["none", "normal", "eh", "all"], int32) },
  regions: ["bodyRegion", "cleanupRegion"],
  format: "$bodyRegion cleanup $cleanupKind $cleanupRegion attr-dict",
});

export const IfOp = defineOp("cir.if", {
  summary: "An `if` statement.",
  operands: { condition: bool },
  regions: ["thenRegion", "elseRegion"],
  traits: ["conditional"],
  implicitTerminator: "cir.yield",
  format: "$condition $thenRegion {{else $elseRegion}} attr-dict",
});

export const TernaryOp = defineOp("cir.ternary", {
  summary: "The value that one of two regions yields.",
  operands: { cond: bool },
  results: { result: optional(anyType) },
  regions: ["trueRegion", "falseRegion"],
  traits: ["conditional"],
  format: "($cond, true $trueRegion, false $falseRegion) : signature() attr-dict",
});

export const ConditionOp = defineOp("cir.condition", {
  summary: "Ends the test of a loop.",
  operands: { condition: bool },
  traits: ["terminator"],
  format: "($condition) attr-dict",
});

export const ForOp = defineOp("cir.for", {
  summary: "A `for` loop, after its initialisation.",
  regions: ["cond", "body", "step"],
  traits: ["loop"],
  format: ": cond $cond body $body step $step attr-dict",
});

export const WhileOp = defineOp("cir.while", {
  summary: "A `while` loop.",
  regions: ["cond", "body"],
  traits: ["loop"],
  format: "$cond do $body attr-dict",
});

export const DoOp = defineOp("cir.do", {
  summary: "A `do` loop.",
  regions: ["body", "cond"],
  traits: ["loop"],
  format: "$body while $cond attr-dict",
});

export const SwitchOp = defineOp("cir.switch", {
  summary: "Goes to the `cir.case` for a value, at any depth in its region.",
  operands: { condition: anyInt },
  regions: ["body"],
  traits: ["transparent"],
  format: "($condition : type($condition)) $body attr-dict",
});

export const CaseOp = defineOp("cir.case", {
  summary: "A label of a `cir.switch`, and the statements after it.",
  properties: { kind: numberedEnum(["default", "equal", "anyof", "range"], int32), value: arrayOf(anyAttribute) },
  regions: ["caseRegion"],
  traits: ["transparent"],
  format: "($kind, $value) $caseRegion attr-dict",
});

export const {
  break: BreakOp,
  continue: ContinueOp,
  unreachable: UnreachableOp,
  trap: TrapOp,
} = family(["break", "continue", "unreachable", "trap"], (name) =>
  defineOp(`cir.${name}`, {
    summary: `C's \`${name}\`.`,
    traits: ["terminator", name === "unreachable" ? "unreachable" : "jump"],
    format: "attr-dict",
  }),
);

export const ReturnOp = defineOp("cir.return", {
  summary: "Leaves the function.",
  operands: { input: optional(anyType) },
  traits: ["terminator", "return"],
  format: "{{$input : type($input)}} attr-dict",
});

export const BrOp = defineOp("cir.br", {
  summary: "Goes to a block of the same region.",
  successors: { dest: "one" },
  traits: ["terminator"],
  format: "$dest attr-dict",
});

export const LabelOp = defineOp("cir.label", {
  summary: "Names a place in a function.",
  properties: { label: string },
  traits: ["transparent"],
  format: "$label attr-dict",
});

export const GotoOp = defineOp("cir.goto", {
  summary: "Goes to a `cir.label`, which may be in another of CIR's regions.",
  properties: { label: string },
  traits: ["terminator", "jump"],
  format: "$label attr-dict",
});

export const IndirectGotoOp = defineOp("cir.indirect_goto", {
  summary: "Goes to whichever of some labels has this address.",
  operands: { addr: anyPointer },
  properties: { labels: arrayOf(string) },
  traits: ["terminator", "jump"],
  format: "$addr : type($addr), $labels attr-dict",
});
