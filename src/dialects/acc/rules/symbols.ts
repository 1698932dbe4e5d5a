/** The rules of recipes and routines. */
import { listIn } from "../../../ir/fields.ts";
import type { Operation } from "../../../ir/operation.ts";
import type { DeviceType } from "../attributes.ts";
import { never, rules, type Rule } from "./clauses.ts";

/** Whether a region's first arguments have the recipe's type. */
function takes({ fields, regions }: Operation, position: number, count: number): boolean {
  const given = regions[position].blocks[0].arguments.slice(0, count);
  return given.length === count && given.every(({ type }) => type === fields.type);
}

function present(name: string, position: number): Rule {
  return never(`expects non-empty ${name} region`, (_, op) => op.regions[position].blocks.length === 0);
}

function init(purpose: string): Rule[] {
  return [
    present("init", 0),
    never(`expects init region first argument of the ${purpose} type`, (_, op) => !takes(op, 0, 1)),
  ];
}

const destroy = never("expects destroy region first argument of the privatization type", (_, op) => {
  const position = op.regions.length - 1;
  return op.regions[position].blocks.length > 0 && !takes(op, position, 1);
});

export const privateRecipe = rules(...init("privatization"), destroy);

export const firstprivateRecipe = rules(
  ...init("privatization"),
  present("copy", 1),
  never(
    "expects copy region with two arguments of the privatization type",
    (_, op) => !takes(op, 1, 1) || op.regions[1].blocks[0].arguments.length < 2,
  ),
  destroy,
);

export const reductionRecipe = rules(
  ...init("reduction"),
  present("combiner", 1),
  never("expects combiner region with the first two arguments of the reduction type", (_, op) => !takes(op, 1, 2)),
  never("expects combiner region to yield a value of the reduction type", ({ type }, op) =>
    op.regions[1].blocks.some(
      ({ last }) => last?.name === "acc.yield" && (last.uses.length !== 1 || last.operands[0].type !== type),
    ),
  ),
);

const ONE_LEVEL = "only one of `gang`, `worker`, `vector`, `seq` can be present at the same time";

export const routine = rules(
  ({ fields }) => {
    const gang = [...listIn<DeviceType>(fields, "gang"), ...listIn<DeviceType>(fields, "gangDimDeviceType")];
    const levels = [gang, ...["worker", "vector", "seq"].map((field) => listIn<DeviceType>(fields, field))];
    const count = (device: DeviceType): number => levels.filter((devices) => devices.includes(device)).length;
    if (count("none") > 1) return ONE_LEVEL;
    const clash = levels.flat().find((device) => device !== "none" && count(device) + count("none") > 1);
    return clash && `${ONE_LEVEL} for device_type \`${clash}\``;
  },
  ...["bindIdName", "bindStrName", "gangDim"].map((field) =>
    never(
      `${field} count must match its device_type count`,
      (fields) => listIn(fields, field).length !== listIn(fields, `${field}DeviceType`).length,
    ),
  ),
);
