/** Gathers the values of `data` statements into one initializer for each variable. */
import { remembered } from "../../../source/maps.ts";
import type { Span } from "../../../source/text.ts";
import {
  asComplex,
  asStructure,
  asText,
  automaticParts,
  elementCount,
  integerValue,
  rootVariable,
  SCALAR,
} from "../../model/index.ts";
import type { Component, Constant, DataEntity, Expr, Scalar, Type, Variable } from "../../model/index.ts";
import type * as ast from "../../syntax/nodes.ts";
import { equalValues } from "../constants/arithmetic.ts";
import { chargeFor, currentBudget } from "../constants/budget.ts";
import { selectedPositions } from "../constants/designators.ts";
import { constant, fit, folded } from "../constants/index.ts";
import { forEachIteration, impliedDoSyntax } from "../expressions/array-constructors.ts";
import { nameValue } from "../expressions/designators.ts";
import { constantExpression, constantInteger } from "../expressions/index.ts";
import { defaultValue } from "../expressions/structure-constructors.ts";
import { isUnknown, type Names } from "../scope.ts";
import { initialValue } from "./entities.ts";

/** The elements of a variable or component that have been given values, by position. */
type Store = Map<number, Cell>;

interface Cell {
  value?: Expr;
  components?: Map<Component, Store>;
}

/** Hands out the values of one list in turn, repeating each as its repeat count says. */
class ValueList {
  private next = 0;
  private left = 0;
  private value: Expr | undefined;
  private last: { type: Type; value: Expr } | undefined;
  private readonly nodes: ast.DataValues["children"];

  constructor(
    readonly span: ast.DataValues,
    private readonly scope: Names,
  ) {
    this.nodes = span.children;
  }

  /** How many times the next value is still to be repeated. It is 0 at the end of the list. */
  get run(): number {
    while (this.left <= 0 && this.next < this.nodes.length) {
      const node = this.nodes[this.next++];
      const [count, value] = node.kind === "repeated" ? node.children : [undefined, node];
      this.left = count ? (constantInteger(count, this.scope) ?? 1) : 1;
      this.value = constantExpression(value, this.scope);
      this.last = undefined;
    }
    return Math.max(this.left, 0);
  }

  take(entity: DataEntity, type: Type, count = 1): Expr | undefined {
    if (this.run === 0 || !this.value) return undefined;
    this.left -= count;
    const element = { ...entity, type, shape: entity.pointer ? entity.shape : SCALAR };
    if (this.last?.type !== type) this.last = { type, value: initialValue(element, this.value, this.scope) };
    return this.last.value;
  }
}

function componentStore(cell: Cell, component: Component): Store {
  cell.components ??= new Map();
  return remembered(cell.components, component, () => new Map());
}

function zeroOf(type: Type): Scalar {
  if (type.category === "derived")
    return type.derived.components.map((component) => defaultValue(component, component.span));
  const zeros: Record<string, Scalar> = { integer: 0n, real: 0, complex: { re: 0, im: 0 }, logical: false };
  return type.category === "character" ? "\0".repeat(Number(type.length) || 0) : zeros[type.category];
}

/** Builds the initial value of an entity from its stored cells, on top of any value that it had before. */
function buildInitial(entity: DataEntity, store: Store, before: Expr | undefined): Expr | undefined {
  const { type, shape, span } = entity;
  if (entity.pointer) return store.get(0)?.value;
  // A shape that is not constant has been reported.
  const count = elementCount(shape) ?? 1;
  chargeFor("stored", count, span, type);
  const values =
    before?.kind === "array-constant"
      ? [...before.values]
      : new Array<Scalar>(count).fill(before?.kind === "constant" ? before.value : zeroOf(type));
  for (const [position, { value, components }] of store) {
    if (value && value.kind !== "constant") return value;
    if (value) values[position] = value.value;
    for (const [component, inner] of components ?? []) {
      const structure = asStructure(values[position]);
      values[position] = structure.with(component.index, buildInitial(component, inner, structure[component.index]));
    }
  }
  return folded(type, shape, values, span);
}

export class DataValues {
  private readonly stores = new Map<Variable, Store>();
  /** The starts of the implied loops that have been entered. */
  private readonly entered = new Set<number>();

  constructor(private readonly scope: Names) {}

  read(statement: ast.Data, scope: Names): void {
    for (const set of statement.children) {
      const values = new ValueList(set.field("values"), scope);
      if (this.initializeAll(set.fields("object"), values, scope)) this.requireEmpty(values);
    }
  }

  /** Reads an initialization in the old style, as in `integer a(2) /1, 2/`. */
  initialize(name: string, span: Span, list: ast.DataValues): void {
    const values = new ValueList(list, this.scope);
    if (this.initializeObject(nameValue(name, span, this.scope), values)) this.requireEmpty(values);
  }

  /** Sets each variable's `initial`. */
  finish(): void {
    for (const [variable, store] of this.stores) variable.initial = buildInitial(variable, store, variable.initial);
    this.stores.clear();
  }

  private requireEmpty(values: ValueList): void {
    if (values.run > 0) this.scope.fault(values.span, "there are more values than variables");
  }

  /**
   * Initializes the objects of a list, and returns whether to continue. `repeats` is the product of the trip counts of
   * the loops around the nodes.
   */
  private initializeAll(nodes: readonly ast.Argument[], values: ValueList, scope: Names, repeats = 1): boolean {
    return nodes.every((node) => {
      const syntax = impliedDoSyntax(node);
      if (!syntax) return this.initializeObject(constantExpression(node, scope), values);
      let stopped = false;
      let isFirst = true;
      const done = forEachIteration(syntax, scope, (inner, trips) => {
        // The first pass through a nest tells how long it will take, or twice that if it is a triangle.
        if (isFirst && !this.entered.has(node.start)) currentBudget().require("computed", (repeats * trips) / 2, node);
        if (isFirst) currentBudget().spend("computed", trips, node);
        this.entered.add(node.start);
        isFirst = false;
        stopped = !this.initializeAll(syntax.items, values, inner, repeats * trips);
        return !stopped;
      });
      if (!done && !stopped && !scope.mayHide(""))
        scope.fault(node, "the limits of this implied 'do' must be constant");
      return done;
    });
  }

  /** Initializes one object, and returns whether to continue. */
  private initializeObject(object: Expr, values: ValueList): boolean {
    const { scope } = this;
    const variable = rootVariable(object);
    if (isUnknown(object) || (variable && elementCount(variable.shape) === undefined && scope.mayHide("")))
      return false;
    if (
      variable?.role !== "local" ||
      variable.allocatable ||
      automaticParts(variable).length > 0 ||
      variable.scope.unit !== scope.unit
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
        ? [remembered(this.stores, named.symbol, () => new Map())]
        : this.cells(named.base)?.map((cell) => componentStore(cell, named.component));
    const count = entity.pointer ? 1 : elementCount(entity.shape);
    const isWhole = expr.kind !== "element";
    chargeFor("computed", isWhole ? (stores?.length ?? 0) * (count ?? 0) : (elementCount(expr.shape) ?? 0), expr.span);
    let positions: number[] | undefined;
    if (expr.kind === "element") positions = selectedPositions(expr);
    else if (count !== undefined) positions = [...new Array(count).keys()];
    return (
      positions && stores?.flatMap((store) => positions.map((position) => remembered(store, position, () => ({}))))
    );
  }
}

/** Whether two constants are equal. Structures always count as different. */
function isSameValue(a: Scalar, b: Scalar): boolean {
  return !Array.isArray(a) && equalValues(a, b);
}

/** A character or complex value with one part replaced. */
function withPart(before: Expr | undefined, part: Expr, { value, span }: Constant, type: Type): Expr {
  const blank = (): Scalar => (type.category === "character" ? fit("", type) : zeroOf(type));
  const old = before?.kind === "constant" ? before.value : blank();
  if (part.kind === "complex-part") return constant(type, { ...asComplex(old), [part.part]: value }, span);
  const start = part.kind === "substring" ? (integerValue(part.lower) ?? 1) - 1 : 0;
  const [text, piece] = [asText(old), asText(value)];
  return constant(type, fit(text.slice(0, start) + piece + text.slice(start + piece.length), type), span);
}
