/** Gathers the values of `data` statements into one initializer for each variable. */
import type { Span } from "../../../source/text.ts";
import type { SyntaxNode } from "../../../syntax/tree.ts";
import { elementCount, integerValue, rootVariable, SCALAR } from "../../model/index.ts";
import type {
  Complex,
  Component,
  Constant,
  DataEntity,
  Expr,
  Scalar,
  StructureValue,
  Type,
  Variable,
} from "../../model/index.ts";
import { equalValues } from "../constants/arithmetic.ts";
import { forEachIteration, impliedDoSyntax } from "../expressions/array-constructors.ts";
import { currentBudget, payFor } from "../constants/budget.ts";
import { constant, fit, folded } from "../constants/index.ts";
import { nameValue } from "../expressions/designators.ts";
import { automaticParts, initialValue } from "./entities.ts";
import { constantInteger, eagerExpression } from "../expressions/index.ts";
import { selectedPositions } from "../constants/designators.ts";
import { isUnknown, type Names } from "../scope.ts";
import { defaultValue } from "../expressions/structure-constructors.ts";

/** The elements of a variable or component that have been given values, by position. */
type Store = Map<number, Cell>;

interface Cell {
  value?: Expr;
  components?: Map<Component, Store>;
}

/** Hands out the values of one list, with its repeat counts. */
class ValueList {
  private next = 0;
  private left = 0;
  private value: Expr | undefined;
  private last: { type: Type; value: Expr } | undefined;
  private readonly nodes: SyntaxNode[];

  constructor(
    readonly span: SyntaxNode,
    private readonly scope: Names,
  ) {
    this.nodes = span.children;
  }

  /** How many more times the next value is repeated; 0 at the end. */
  get run(): number {
    while (this.left <= 0 && this.next < this.nodes.length) {
      const node = this.nodes[this.next++];
      const [count, value] = node.kind === "repeated" ? node.children : [undefined, node];
      this.left = count ? (constantInteger(count, this.scope) ?? 1) : 1;
      this.value = eagerExpression(value, this.scope);
      this.last = undefined;
    }
    return Math.max(this.left, 0);
  }

  take(entity: DataEntity, type: Type, count = 1): Expr | undefined {
    if (this.run === 0) return undefined;
    this.left -= count;
    const element = { ...entity, type, shape: entity.pointer ? entity.shape : SCALAR };
    if (this.last?.type !== type) this.last = { type, value: initialValue(element, this.value!, this.scope) };
    return this.last.value;
  }
}

function entry<K, V>(map: Map<K, V>, key: K, fresh: V): V {
  if (!map.has(key)) map.set(key, fresh);
  return map.get(key)!;
}

function zeroOf(type: Type): Scalar {
  if (type.category === "derived")
    return type.derived.components.map((component) => defaultValue(component, component.span));
  const zeros: Record<string, Scalar> = { integer: 0n, real: 0, complex: { re: 0, im: 0 }, logical: false };
  return type.category === "character" ? "\0".repeat(Number(type.length) || 0) : zeros[type.category];
}

function build(entity: DataEntity, store: Store, before: Expr | undefined): Expr | undefined {
  const { type, shape, span } = entity;
  if (entity.pointer) return store.get(0)?.value;
  payFor("stored", elementCount(shape)!, span, type);
  const values =
    before?.kind === "array-constant"
      ? [...before.values]
      : new Array<Scalar>(elementCount(shape)!).fill(before?.kind === "constant" ? before.value : zeroOf(type));
  for (const [position, { value, components }] of store) {
    if (value && value.kind !== "constant") return value;
    if (value) values[position] = value.value;
    for (const [component, inner] of components ?? []) {
      const structure = values[position] as StructureValue;
      values[position] = structure.with(component.index, build(component, inner, structure[component.index]));
    }
  }
  return folded(type, shape, values, span);
}

export class DataValues {
  private readonly stores = new Map<Variable, Store>();
  /** The starts of the implied loops that have been entered. */
  private readonly entered = new Set<number>();

  constructor(private readonly scope: Names) {}

  read(statement: SyntaxNode, scope: Names): void {
    for (const set of statement.children) {
      const values = new ValueList(set.field("values")!, scope);
      if (this.giveAll(set.fields("object"), values, scope)) this.requireEmpty(values);
    }
  }

  /** For `integer a(2) /1, 2/`. */
  initialize(name: string, span: Span, list: SyntaxNode): void {
    const values = new ValueList(list, this.scope);
    if (this.give(nameValue(name, span, this.scope), values)) this.requireEmpty(values);
  }

  /** Sets each variable's `initial`. */
  finish(): void {
    for (const [variable, store] of this.stores) variable.initial = build(variable, store, variable.initial);
    this.stores.clear();
  }

  private requireEmpty(values: ValueList): void {
    if (values.run > 0) this.scope.fault(values.span, "there are more values than variables");
  }

  /** Each of these says whether to go on. `repeats` is the product of the trip counts of the loops around the nodes. */
  private giveAll(nodes: readonly SyntaxNode[], values: ValueList, scope: Names, repeats = 1): boolean {
    return nodes.every((node) => {
      const syntax = impliedDoSyntax(node);
      if (!syntax) return this.give(eagerExpression(node, scope), values);
      let stopped = false;
      let isFirst = true;
      const done = forEachIteration(syntax, scope, (inner, trips) => {
        // The first pass through a nest tells how long it will take, or twice that if it is a triangle.
        if (isFirst && !this.entered.has(node.start)) currentBudget().require("computed", (repeats * trips) / 2, node);
        if (isFirst) currentBudget().spend("computed", trips, node);
        this.entered.add(node.start);
        isFirst = false;
        stopped = !this.giveAll(syntax.items, values, inner, repeats * trips);
        return !stopped;
      });
      if (!done && !stopped && !scope.mayHide(""))
        scope.fault(node, "the limits of this implied 'do' must be constant");
      return done;
    });
  }

  private give(object: Expr, values: ValueList): boolean {
    const { scope } = this;
    const variable = rootVariable(object);
    if (isUnknown(object) || (variable && elementCount(variable.shape) === undefined && scope.mayHide("")))
      return false;
    if (
      variable?.role !== "local" ||
      variable.allocatable ||
      automaticParts(variable).length > 0 ||
      (variable.scope as Names).unit !== scope.unit
    ) {
      return !scope.fault(object.span, "'data' can initialize only this unit's own variables of fixed size");
    }
    variable.saved = true;
    const count = elementCount(variable.shape) ?? 0;
    if (
      object.kind === "variable" &&
      count > 0 &&
      !variable.pointer &&
      values.run >= count &&
      !variable.initial &&
      !this.stores.has(variable)
    ) {
      variable.initial = values.take(variable, variable.type, count);
      return true;
    }
    const whole = object.kind === "substring" || object.kind === "complex-part" ? object.base : object;
    const cells = this.cells(whole);
    if (!cells) return !scope.fault(object.span, "the subscripts of this must be constant and within its bounds");
    const named = whole.kind === "element" ? whole.base : whole;
    const entity = named.kind === "component" ? named.component : variable;
    for (const cell of cells) {
      const value = values.take(entity, object.type);
      if (!value) {
        scope.diagnostics.extension(values.span, "there are fewer values than variables");
        return false;
      }
      const old = variable.initial ?? (whole === object ? cell.value : undefined);
      if (
        old &&
        !isUnknown(value) &&
        !(old.kind === "constant" && value.kind === "constant" && isSameValue(old.value, value.value))
      ) {
        return !scope.fault(
          object.span,
          `this part of '${variable.name}' already has another initial value`,
          "redeclared",
        );
      }
      cell.value =
        whole === object || value.kind !== "constant" ? value : withPart(cell.value, object, value, whole.type);
    }
    return true;
  }

  private cells(expr: Expr): Cell[] | undefined {
    const named = expr.kind === "element" ? expr.base : expr;
    if (named.kind !== "variable" && named.kind !== "component") return undefined;
    const entity = named.kind === "variable" ? named.symbol : named.component;
    const stores =
      named.kind === "variable"
        ? [entry(this.stores, named.symbol, new Map())]
        : this.cells(named.base)?.map((cell) => entry((cell.components ??= new Map()), named.component, new Map()));
    const count = entity.pointer ? 1 : elementCount(entity.shape);
    const isWhole = expr.kind !== "element";
    payFor("computed", isWhole ? (stores?.length ?? 0) * (count ?? 0) : (elementCount(expr.shape) ?? 0), expr.span);
    const positions =
      expr.kind === "element"
        ? selectedPositions(expr)
        : count === undefined
          ? undefined
          : [...new Array(count).keys()];
    return (
      positions && stores?.flatMap((store) => positions.map((position) => entry<number, Cell>(store, position, {})))
    );
  }
}

/** Structures count as different. */
function isSameValue(a: Scalar, b: Scalar): boolean {
  return !Array.isArray(a) && equalValues(a, b);
}

/** A character or complex value with one part replaced. */
function withPart(before: Expr | undefined, part: Expr, { value, span }: Constant, type: Type): Expr {
  const old = before?.kind === "constant" ? before.value : type.category === "character" ? fit("", type) : zeroOf(type);
  if (part.kind === "complex-part") return constant(type, { ...(old as Complex), [part.part]: value }, span);
  const start = part.kind === "substring" ? (integerValue(part.lower) ?? 1) - 1 : 0;
  const [text, piece] = [old as string, value as string];
  return constant(type, fit(text.slice(0, start) + piece + text.slice(start + piece.length), type), span);
}
