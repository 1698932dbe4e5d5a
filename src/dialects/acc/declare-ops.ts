/** The `declare` directive. */
import { defineOp, optional } from "../../ir/definition.ts";
import { symbolDefinition } from "../../ir/properties.ts";
import { anyOrder, DATA_OPERANDS, variables } from "./clauses.ts";
import { declareToken } from "./types.ts";
import * as rules from "./rules/constructs.ts";

/** The attribute that marks a declared variable with a `DeclareAttr`. */
export const DECLARE = "acc.declare";

export const DeclareEnterOp = defineOp("acc.declare_enter", {
  summary: "Starts the data region of a `declare` directive.",
  verify: rules.declare,
  operands: { dataClauseOperands: variables },
  results: { token: declareToken },
  format: `{{${DATA_OPERANDS}}} attr-dict-with-keyword`,
});

export const DeclareExitOp = defineOp("acc.declare_exit", {
  summary: "Ends the data region of a `declare` directive.",
  verify: rules.declare,
  operands: { token: optional(declareToken), dataClauseOperands: variables },
  format: `${anyOrder("token($token)", DATA_OPERANDS)} attr-dict-with-keyword`,
});

export const DeclareOp = defineOp("acc.declare", {
  summary: "The data region of a `declare` directive, where it has one way out.",
  verify: rules.declare,
  operands: { dataClauseOperands: variables },
  regions: ["region"],
  format: `${DATA_OPERANDS} $region attr-dict-with-keyword`,
});

const globalAction = {
  properties: { sym_name: symbolDefinition },
  regions: ["region"],
  traits: ["isolated", "symbol"],
  format: "$sym_name $region attr-dict-with-keyword",
} as const;

export const GlobalCtorOp = defineOp("acc.global_ctor", { summary: "Runs when the program starts.", ...globalAction });
export const GlobalDtorOp = defineOp("acc.global_dtor", { summary: "Runs when the program ends.", ...globalAction });
