/** Fills the tuple through which an internal procedure reaches its host's variables. `captures.ts` describes it. */
import * as fir from "../../dialects/fir/index.ts";
import type { Type } from "../../ir/entity.ts";
import type { Value } from "../../ir/operation.ts";
import * as model from "../model/index.ts";
import { convert } from "./arithmetic.ts";
import { capturedIn, hostLinkType, memberAddress } from "./captures.ts";
import type { Context } from "./context.ts";
import * as entities from "./entity.ts";
import { packProcedure } from "./procedure-values.ts";
import { choose } from "./regions.ts";
import { stringFunction } from "./types.ts";
import { lookUp } from "./variables.ts";

/**
 * Returns the host link that a call to a procedure, or a pointer to it, must carry. Device code creates a tuple of its
 * own, so that the procedure uses the copies that the clauses around the call have given the variables.
 */
export function hostLinkFor(cx: Context, procedure: model.Procedure): Value | undefined {
  if (procedure.linkage !== "internal") return undefined;
  if (!cx.device || !cx.hostLink) return cx.hostLink;
  const used = model.hostVariablesOf(procedure);
  const hasCopies = cx.computeFrame !== undefined || [...used].some((variable) => cx.bindings.get(variable));
  return hasCopies ? createHostLink(cx, procedure.scope, procedure) : cx.hostLink;
}

/** Converts a variable to the type of its member of the tuple. */
function memberValue(cx: Context, variable: model.Variable, type: Type): Value {
  const entity = lookUp(cx, variable);
  if (type === stringFunction) return packProcedure(cx, variable.type, entity);
  if (!fir.isBox(type)) return convert(cx, fir.isAddress(type) ? entities.addressOf(cx, entity) : entity, type);
  const box = (): Value => convert(cx, entities.boxOf(cx, entity), type);
  if (!variable.optional) return box();
  if (variable.form === "assumed-rank") cx.unsupported("an optional assumed-rank argument in an internal procedure");
  return choose(cx, entities.isPresent(cx, entity), type, box, () => entities.nullBox(cx, type));
}

/** Passing a copy shows that the descriptor stays as it is, so a `kernels` construct can be split around the call. */
function copyOfDescriptor(cx: Context, address: Value): Value {
  const copy = cx.alloca(fir.unwrap(address.type));
  fir.store(cx.builder, fir.load(cx.builder, address), copy);
  return copy;
}

/** Fills the tuple, or the part of it that a callee uses. The host's variables must all exist. */
export function createHostLink(cx: Context, host: model.Scope, callee?: model.Procedure): Value | undefined {
  const type = hostLinkType(cx.unit, host);
  if (!type) return undefined;
  const link = cx.alloca(fir.unwrap(type));
  const used = callee && model.hostVariablesOf(callee);
  const unchanged = callee && model.hostVariablesOnlySelectedFrom(callee);
  capturedIn(cx.unit, host).forEach((variable, at) => {
    if (used && !used.has(variable)) return;
    const slot = memberAddress(cx, link, at);
    const member = memberValue(cx, variable, fir.unwrap(slot.type));
    const isCopied = fir.isBoxAddress(member.type) && !variable.optional && unchanged?.has(variable);
    fir.store(cx.builder, isCopied ? copyOfDescriptor(cx, member) : member, slot);
  });
  return link;
}
