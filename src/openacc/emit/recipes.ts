/** Writes the recipes of private, firstprivate and reduction variables, once each for a module. */
import * as acc from "../../dialects/acc/index.ts";
import type { ReductionOperator } from "../../dialects/acc/index.ts";
import type { Host, Identity, Storage } from "../../hosts/host.ts";
import { Builder } from "../../ir/builder.ts";
import type { Type } from "../../ir/entity.ts";
import { nameOf } from "../../ir/module.ts";
import type { Operation, Region, Value } from "../../ir/operation.ts";
import { known } from "../../source/invariant.ts";

export interface RecipeRequest {
  readonly purpose: "private" | "firstprivate" | ReductionOperator;
  readonly host: Host;
  readonly storage: Storage;
  /** The type of the data op's variable. */
  readonly type: Type;
  /** How many bounds the data op has. */
  readonly rank: number;
}

const identities: Readonly<Record<ReductionOperator, Identity>> = {
  add: "zero",
  mul: "one",
  max: "least",
  min: "greatest",
  iand: "allBits",
  ior: "zero",
  xor: "zero",
  eqv: "true",
  neqv: "false",
  land: "true",
  lor: "false",
};

const prefixes: Readonly<Record<string, string>> = { private: "privatization", firstprivate: "firstprivatization" };

export function recipeName(clause: string, typeName: string): string {
  return `${prefixes[clause] ?? clause}_${typeName}`;
}

export class Recipes {
  private readonly byName = new Map<string, Operation>();
  private last: Operation | undefined;

  /** `symbols` is a table of the module's symbols, which is to learn of each new recipe. */
  constructor(
    private readonly module: Operation,
    private readonly symbols?: Map<string, Operation>,
  ) {
    for (const op of module.body.ops) {
      if (!acc.isRecipeOp(op)) continue;
      this.byName.set(known(nameOf(op), "the name of a recipe"), op);
      this.last = op;
    }
  }

  /** The recipe's symbol. */
  get(request: RecipeRequest): string {
    const { purpose, storage } = request;
    const name = recipeName(purpose in prefixes ? purpose : `reduction_${purpose}`, storage.name);
    if (this.byName.has(name)) return name;
    const builder = this.last ? Builder.after(this.last) : Builder.atStart(this.module.body, this.module.location);
    this.last = writeRecipe(builder, name, request);
    this.byName.set(name, this.last);
    this.symbols?.set(name, this.last);
    return name;
  }
}

export function writeRecipe(
  builder: Builder,
  sym_name: string,
  { purpose, host, storage, type, rank }: RecipeRequest,
): Operation {
  const operator = purpose === "private" || purpose === "firstprivate" ? undefined : purpose;
  let recipe: Operation;
  if (operator) recipe = builder.create(acc.ReductionRecipeOp, { sym_name, type, reductionOperator: operator });
  else if (purpose === "private") recipe = builder.create(acc.PrivateRecipeOp, { sym_name, type });
  else recipe = builder.create(acc.FirstprivateRecipeOp, { sym_name, type });
  const forEachScalar: NonNullable<typeof storage.forEachScalar> = (...args) =>
    known(storage.forEachScalar, "the scalars of a reduction").apply(storage, args);

  /** A region takes its variables, then the bounds. It yields the value that `emit` gives, if any. */
  function fill(region: Region, count: number, emit: (variables: Value[], bounds: Value[]) => Value | void): void {
    const types = [...Array<Type>(count).fill(type), ...Array<Type>(rank).fill(acc.boundsType)];
    builder.fill(region, types, (values) => {
      const result = emit(values.slice(0, count), values.slice(count));
      if (result) builder.create(acc.YieldOp, { operands: [result] });
      else builder.create(acc.TerminatorOp, {});
    });
  }

  fill(recipe.regions[0], 1, ([original], bounds) => {
    const copy = storage.allocate(builder, original, bounds);
    if (!operator) return copy;
    forEachScalar(builder, [copy], bounds, (scalar, [address]) =>
      host.store(builder, scalar.identity(builder, identities[operator]), address),
    );
    return copy;
  });
  if (purpose === "firstprivate") {
    fill(recipe.regions[1], 2, ([original, copy], bounds) => storage.copy(builder, original, copy, bounds));
  } else if (operator) {
    fill(recipe.regions[1], 2, (variables, bounds) => {
      forEachScalar(builder, variables, bounds, (scalar, addresses) => {
        const [total, part] = addresses.map((address) => host.load(builder, address, scalar.type));
        host.store(builder, scalar.combine(builder, operator, total, part), addresses[0]);
      });
      return variables[0];
    });
  }
  if (storage.release)
    fill(recipe.regions[recipe.regions.length - 1], 2, ([, copy], bounds) => storage.release?.(builder, copy, bounds));
  return recipe;
}
