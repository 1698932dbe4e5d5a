/** The directives that choose, start and stop a device. */
import { defineOp, intOrIndex, optional } from "../../ir/definition.ts";
import { attributeOf } from "../../ir/properties.ts";
import { i1 } from "../../ir/types.ts";
import { DeviceTypeAttr } from "./attributes.ts";
import { anyOrder, condition, IF, named, qualified, trailing, typed } from "./clauses.ts";
import { deviceList } from "./per-device.ts";
import * as rules from "./rules/constructs.ts";

const DEVICE_NUM = typed("device_num", "deviceNum");

const connection = {
  operands: { deviceNum: optional(intOrIndex), ifCond: condition },
  properties: { device_types: deviceList },
  format: `${anyOrder(DEVICE_NUM, IF)} attr-dict-with-keyword`,
  mainFormat: trailing(named("device_types"), DEVICE_NUM, IF),
};

export const InitOp = defineOp("acc.init", {
  summary: "Connects the program to a device.",
  verify: rules.connection,
  ...connection,
});
export const ShutdownOp = defineOp("acc.shutdown", {
  summary: "Disconnects the program from a device.",
  verify: rules.connection,
  ...connection,
});

export const SetOp = defineOp("acc.set", {
  summary: "Chooses the current device or the default queue.",
  verify: rules.set,
  operands: { defaultAsync: optional(intOrIndex), ...connection.operands },
  properties: { device_type: optional(qualified(attributeOf(DeviceTypeAttr))) },
  format: `${anyOrder(typed("default_async", "defaultAsync"), DEVICE_NUM, IF)} attr-dict-with-keyword`,
  mainFormat: trailing(named("device_type"), typed("default_async", "defaultAsync"), DEVICE_NUM, IF),
});

export const OnDeviceOp = defineOp("acc.on_device", {
  summary: "Whether the code runs on a kind of device, as `acc_on_device` tells.",
  operands: { deviceType: intOrIndex },
  results: { result: i1 },
  traits: ["removable", "transparent"],
  format: "$deviceType : type($deviceType) -> type($result) attr-dict",
});
