/**
 * Clauses that `device_type` can vary. An op holds one as a flat list of operands and several parallel arrays;
 * a `PerDevice` reads, writes, prints and parses those as a list of groups.
 */
import { optional, type CustomSyntax, type Fields } from "../../ir/definition.ts";
import { listIn } from "../../ir/fields.ts";
import type { Operation, Value } from "../../ir/operation.ts";
import { arrayOf, attributeOf } from "../../ir/properties.ts";
import type { Parser, Printer } from "../../ir/syntax.ts";
import type { Syntax } from "../../ir/versions.ts";
import { keysOf } from "../../source/tables.ts";
import { DeviceTypeAttr, type DeviceType, type GangArgument } from "./attributes.ts";
import { chooseForDevice } from "./device-choice.ts";

export const deviceList = optional(arrayOf(attributeOf(DeviceTypeAttr)));

/** One clause for one device. It has no values if it is a keyword alone. */
export interface Group {
  readonly device: DeviceType;
  readonly values: readonly Value[];
  /** For `wait`, this says whether the first value is a device number. */
  readonly devnum?: boolean;
  /** For `gang`, this says which argument each value is. */
  readonly kinds?: readonly GangArgument[];
}

/** The names of the fields that hold a clause. */
interface Layout {
  readonly operands: string;
  readonly devices: string;
  /** The field that says how many operands each group has, if that is not always one. */
  readonly segments?: string;
  /** The field that lists the devices for which the clause has no operands. */
  readonly bare?: string;
  readonly devnum?: string;
  readonly kinds?: string;
}

const gangLabels = { num: "Num", dim: "Dim", static: "Static" } as const;

const DEVICE_LIST = /DeviceType$|Only$|^(?:seq|independent|auto_|gang|worker|vector)$/;

function namesDevice(fields: Fields, device: DeviceType): boolean {
  return Object.entries(fields).some(
    ([name, list]) => Array.isArray(list) && DEVICE_LIST.test(name) && list.includes(device),
  );
}

/** Selects the values of one of an op's clauses that apply on `device`. */
export function selectFor<T extends { readonly device: DeviceType }>(
  fields: Fields,
  items: readonly T[],
  device: DeviceType,
): T[] {
  const isNamed = (): boolean => device !== "none" && namesDevice(fields, device);
  return chooseForDevice(items, device, (item, wanted) => item.device === wanted, isNamed);
}

export function isDefaultOnly(devices: readonly DeviceType[]): boolean {
  return devices.length === 1 && devices[0] === "none";
}

export function printDevices(devices: readonly DeviceType[], printer: Printer): string {
  return `[${devices.map((device) => printer.attribute(DeviceTypeAttr.get(device))).join(", ")}]`;
}

export function parseDevices(parser: Parser): DeviceType[] {
  return parser.delimited(
    "[",
    "]",
    () => parser.attribute().as(DeviceTypeAttr) ?? parser.fail("expected a device type"),
  );
}

/** ` [#acc.device_type<host>]`, which is left out for the defaults. */
export function printDeviceSuffix(device: DeviceType, printer: Printer): string {
  return device === "none" ? "" : ` ${printDevices([device], printer)}`;
}

export function parseDeviceSuffix(parser: Parser): DeviceType {
  if (!parser.at("[")) return "none";
  const devices = parseDevices(parser);
  return devices.length === 1 ? devices[0] : parser.fail("expected one device type");
}

export class PerDevice implements CustomSyntax<Fields> {
  readonly fields: readonly string[];

  constructor(private readonly layout: Layout) {
    this.fields = Object.values(layout);
  }

  read(fields: Fields): Group[] {
    const list = <T>(name: string | undefined): readonly T[] => (name ? listIn<T>(fields, name) : []);
    const { layout } = this;
    const groups = list<DeviceType>(layout.bare).map((device): Group => ({ device, values: [] }));
    let end = 0;
    list<DeviceType>(layout.devices).forEach((device, position) => {
      const start = end;
      end += list<number>(layout.segments)[position] ?? 1;
      const values = list<Value>(layout.operands).slice(start, end);
      const kinds = list<GangArgument>(layout.kinds).slice(start, end);
      groups.push({ device, values, kinds, devnum: list<boolean>(layout.devnum)[position] });
    });
    return groups;
  }

  /** Returns the groups that apply on a device. */
  readFor(fields: Fields, device: DeviceType): Group[] {
    return selectFor(fields, this.read(fields), device);
  }

  write(groups: readonly Group[]): Record<string, unknown> {
    const valued = groups.filter(({ values }) => values.length > 0);
    const lists: Record<keyof Layout, readonly unknown[]> = {
      bare: [...new Set(groups.filter(({ values }) => values.length === 0).map(({ device }) => device))],
      operands: valued.flatMap(({ values }) => values),
      devices: valued.map(({ device }) => device),
      segments: valued.map(({ values }) => values.length),
      devnum: valued.map(({ devnum }) => devnum === true),
      kinds: valued.flatMap(({ kinds }) => kinds ?? []),
    };
    const fields: Record<string, unknown> = {};
    for (const part of keysOf(this.layout)) {
      const name = this.layout[part];
      if (name) fields[name] = lists[part].length > 0 ? lists[part] : undefined;
    }
    return fields;
  }

  /**
   * LLVM 22 prints the devices of a bare keyword in brackets, but reads them back only for `gang`, and for a `wait` that
   * has values too. Elsewhere it refuses them or drops them, whereas it reads an attribute rightly.
   */
  unshown(fields: Fields, op: Operation, syntax: Syntax): string | undefined {
    const { bare, operands, kinds, devnum } = this.layout;
    const devices = bare === undefined ? [] : listIn<DeviceType>(fields, bare);
    if (devices.length === 0 || kinds || !isForLlvm22(op, syntax)) return undefined;
    const hasValues = listIn(fields, operands).length > 0;
    return (hasValues ? devnum : isDefaultOnly(devices)) ? undefined : bare;
  }

  print(op: Operation, printer: Printer): string {
    const { fields } = op;
    const unshown = this.unshown(fields, op, printer.syntax);
    const groups = this.read(fields).filter(({ values }) => !unshown || values.length > 0);
    const bare = groups.filter(({ values }) => values.length === 0).map(({ device }) => device);
    if (groups.length === 1 && bare[0] === "none") return "";
    const parts = groups.filter(({ values }) => values.length > 0).map((group) => this.printGroup(group, printer));
    return `(${(bare.length > 0 ? [printDevices(bare, printer), ...parts] : parts).join(", ")})`;
  }

  parse(parser: Parser, state: { fields: Partial<Fields> }): void {
    const bare = (device: DeviceType): Group => ({ device, values: [] });
    const readItem = (): Group[] =>
      this.layout.bare && parser.at("[") ? parseDevices(parser).map(bare) : [this.parseGroup(parser)];
    const alone = this.layout.bare && !parser.at("(");
    const groups = alone ? [bare("none")] : parser.between("(", ")", () => parser.list(readItem)).flat();
    const fields = this.write(groups);
    // MLIR's parser sets the empty lists too, and doing the same keeps the generic forms equal.
    if (!alone && this.layout.segments) for (const name of this.fields) fields[name] ??= [];
    Object.assign(state.fields, fields);
  }

  private printGroup({ device, values, kinds, devnum }: Group, printer: Printer): string {
    const label = (position: number): string => (kinds?.[position] ? `${kinds[position].toLowerCase()}=` : "");
    const text = values.map((value, position) => label(position) + printer.typedValues([value])).join(", ");
    return (this.layout.segments ? `{${devnum ? "devnum: " : ""}${text}}` : text) + printDeviceSuffix(device, printer);
  }

  private parseGroup(parser: Parser): Group {
    if (!this.layout.segments) return { values: [parser.typedValue()], device: parseDeviceSuffix(parser) };
    parser.expect("{");
    const devnum = this.layout.devnum !== undefined && parser.accept("devnum");
    if (devnum) parser.expect(":");
    const kinds: GangArgument[] = [];
    const values = parser.list(() => {
      if (this.layout.kinds) {
        const missing =
          kinds.length > 0 ? "new value expected after comma" : "expect at least one of num, dim or static values";
        kinds.push(gangLabels[parser.acceptOneOf(["num", "dim", "static"]) ?? parser.fail(missing)]);
        parser.expect("=");
      }
      return parser.typedValue();
    });
    parser.expect("}");
    return { values, kinds, devnum, device: parseDeviceSuffix(parser) };
  }
}

export const perDevice = {
  async: new PerDevice({ operands: "asyncOperands", devices: "asyncOperandsDeviceType", bare: "asyncOnly" }),
  wait: new PerDevice({
    operands: "waitOperands",
    devices: "waitOperandsDeviceType",
    segments: "waitOperandsSegments",
    devnum: "hasWaitDevnum",
    bare: "waitOnly",
  }),
  num_gangs: new PerDevice({ operands: "numGangs", devices: "numGangsDeviceType", segments: "numGangsSegments" }),
  num_workers: new PerDevice({ operands: "numWorkers", devices: "numWorkersDeviceType" }),
  vector_length: new PerDevice({ operands: "vectorLength", devices: "vectorLengthDeviceType" }),
  gang: new PerDevice({
    operands: "gangOperands",
    devices: "gangOperandsDeviceType",
    segments: "gangOperandsSegments",
    kinds: "gangOperandsArgType",
    bare: "gang",
  }),
  worker: new PerDevice({ operands: "workerNumOperands", devices: "workerNumOperandsDeviceType", bare: "worker" }),
  vector: new PerDevice({ operands: "vectorOperands", devices: "vectorOperandsDeviceType", bare: "vector" }),
  tile: new PerDevice({
    operands: "tileOperands",
    devices: "tileOperandsDeviceType",
    segments: "tileOperandsSegments",
  }),
};

/** Whether LLVM 22 may have to read an op. It cannot read CIR at all, so there an op keeps the form that Clang prints. */
export function isForLlvm22(op: Operation, syntax: Syntax): boolean {
  return syntax === "llvm22" && !op.closest(({ attributes }) => attributes?.has("cir.triple") ?? false);
}

/** What follows the keyword of a property that lists devices: nothing for the default, or else the list in parentheses. */
export function devicesOfKeyword(name: string): CustomSyntax<Fields> {
  return {
    fields: [name],
    print({ fields }, printer) {
      const devices = listIn<DeviceType>(fields, name);
      return isDefaultOnly(devices) ? "" : ` (${printDevices(devices, printer)})`;
    },
    parse(parser, { fields }) {
      const devices = parser.at("(") ? parser.between("(", ")", () => parseDevices(parser)) : ["none"];
      Object.assign(fields, { [name]: devices });
    },
  };
}
