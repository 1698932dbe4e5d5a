/** `if`, `select case`, `select rank` and `select type`. LLVM turns a chain of comparisons back into a switch. */
import * as fir from "../../dialects/fir/index.ts";
import { unit } from "../../ir/attributes.ts";
import type { Type } from "../../ir/entity.ts";
import { Block, type Value } from "../../ir/operation.ts";
import { i1, i32 } from "../../ir/types.ts";
import type { Span } from "../../source/text.ts";
import * as model from "../model/index.ts";
import { withRank } from "./arguments.ts";
import { all, any, convert, not } from "./arithmetic.ts";
import { emitBody, type BodyContext } from "./body.ts";
import { declare, declareAlias } from "./declarations.ts";
import * as entities from "./entity.ts";
import { emitBox, emitCondition, emitReference, emitValue } from "./expressions.ts";
import type { Nest } from "./flow.ts";
import { applyRelation, toCondition } from "./operators.ts";
import { isContiguous } from "./properties.ts";
import { buildIf } from "./regions.ts";
import { reclaimingStack, toVariable } from "./temporaries.ts";
import { descriptorOf } from "./types.ts";

interface Choice {
  readonly span: Span;
  /** The default choice has no test. */
  readonly test?: () => Value;
  emit(): void;
}

/** Emits code that takes the first choice whose test holds. */
function emitChoices(cx: BodyContext, nest: Nest, given: readonly Choice[]): void {
  const choices = [...given.filter(({ test }) => test), ...given.filter(({ test }) => !test)];
  const decide = (span: Span, test: () => Value): Value => {
    cx.builder.location = span;
    return reclaimingStack(cx, test);
  };
  if (!nest.unstructured) {
    const emitFrom = (at: number): void => {
      const { span, test, emit } = choices[at];
      if (!test) cx.scoped(emit);
      else buildIf(cx, decide(span, test), emit, at + 1 < choices.length ? () => emitFrom(at + 1) : undefined);
    };
    if (choices.length > 0) emitFrom(0);
    return;
  }
  const end = new Block();
  choices.forEach((choice, at) => {
    const next = at + 1 < choices.length ? new Block() : end;
    if (choice.test) cx.branchUnless(decide(choice.span, choice.test), next);
    cx.scoped(choice.emit);
    cx.branch(end);
    cx.enter(next);
  });
}

export function emitIf(cx: BodyContext, { branches }: model.If, nest: Nest): void {
  const choices = branches.map(({ span, condition, body }) => ({
    span,
    test: condition && (() => emitCondition(cx, condition)),
    emit: () => emitBody(cx, body),
  }));
  emitChoices(cx, nest, choices);
}

export function emitSelectCase(cx: BodyContext, { selector, cases }: model.SelectCase, nest: Nest): void {
  const { category } = selector.type;
  const value =
    category === "character" ? toVariable(cx, emitValue(cx, selector)) : cx.scoped(() => emitValue(cx, selector));
  const holds = (relation: model.RelationalOperator, bound: model.Constant | undefined): Value[] =>
    bound ? [applyRelation(cx, relation, value, emitValue(cx, bound))] : [];
  const matches = ({ low, high }: model.CaseRange): Value => {
    if (category === "logical") return low?.value ? toCondition(cx, value) : not(cx, toCondition(cx, value));
    return all(cx, low === high ? holds("==", low) : [...holds(">=", low), ...holds("<=", high)]);
  };
  const choices = cases.map(({ span, ranges, body }) => ({
    span,
    test: ranges && (() => any(cx, ranges.map(matches))),
    emit: () => emitBody(cx, body),
  }));
  emitChoices(cx, nest, choices);
}

function withKnownRank(cx: BodyContext, variable: model.Variable, selector: Value, rank: number | "*"): Value {
  if (rank === "*") {
    const memref = convert(cx, entities.addressOf(cx, selector), fir.ref(cx.types.data(variable)));
    const extents = [cx.builder.value(fir.AssumedSizeExtentOp, {})];
    return declare(cx, variable, memref, { extents, length: entities.typeParametersOf(cx, selector)[0] });
  }
  const mutable = fir.isBoxAddress(selector.type);
  const type = mutable ? fir.ref(withRank(fir.unwrap(selector.type), rank)) : withRank(selector.type, rank);
  const ranked = convert(cx, selector, type);
  if (mutable && (variable.pointer || variable.allocatable)) return declare(cx, variable, ranked, { extents: [] });
  return declareAlias(cx, variable, entities.dereference(cx, ranked), rank === 0);
}

export function emitSelectRank(cx: BodyContext, { selector, cases }: model.SelectRank, nest: Nest): void {
  const reference = emitReference(cx, selector);
  const box = entities.dereference(cx, reference);
  const assumedSize = cx.builder.value(fir.IsAssumedSizeOp, { val: box }, i1);
  const actual = cx.math.select(assumedSize, cx.integer(-1, i32), cx.builder.value(fir.BoxRankOp, { box }, i32));
  const hasRank = (rank: number | "*"): Value => cx.math.compare(actual, "==", rank === "*" ? -1 : rank);
  const choices = cases.map(({ span, rank, variable, body }) => ({
    span,
    test: rank === "default" ? undefined : () => hasRank(rank),
    emit() {
      const whole = variable.pointer || variable.allocatable ? reference : box;
      cx.bindings.set(variable, rank === "default" ? whole : withKnownRank(cx, variable, reference, rank));
      emitBody(cx, body);
    },
  }));
  emitChoices(cx, nest, choices);
}

export function emitSelectType(cx: BodyContext, { selector, cases }: model.SelectType): void {
  const box = emitBox(cx, selector);
  const lowers = entities.lowerBoundsOf(cx, box);
  const end = new Block();
  const guarded = cases.map((each) => ({ ...each, target: new Block(), type: cx.types.element(each.variable.type) }));
  const tag = (guard: string, type: Type): typeof unit =>
    (guard === "type" ? fir.ExactTypeAttr : fir.SubclassAttr).get(type);
  const tests = guarded.flatMap(({ guard, type, target }) =>
    guard === "default" ? [] : { tag: tag(guard, type), target },
  );
  const otherwise = { tag: unit, target: guarded.find(({ guard }) => guard === "default")?.target ?? end };
  cx.builder.create(fir.SelectTypeOp, { selector: box, ...fir.cases([...tests, otherwise]) });
  for (const { span, target, type, variable, body } of guarded) {
    cx.enter(target);
    cx.builder.location = span;
    cx.scoped(() => {
      const polymorphic = model.isPolymorphic(variable.type);
      const view = convert(cx, box, descriptorOf(fir.array(fir.shapeOf(box.type), type), polymorphic));
      cx.bindings.set(variable, declareAlias(cx, variable, view, isContiguous(selector), lowers));
      emitBody(cx, body);
    });
    cx.branch(end);
  }
  cx.enter(end);
}
