/** Checks that all the constructs of a program are for one device. */
import type { Target } from "../driver/target.ts";
import { deviceTypeCodes } from "../passes/lowering/abi.ts";
import { deviceWithCode, targetDevices } from "../passes/lowering/targets.ts";
import { Failure } from "../source/failure.ts";
import { noteTypes, readTargetNote, type TargetNote } from "../source/notes.ts";
import { notesOfType, type Note } from "./elf.ts";

export function targetNoteFor({ device, deviceType }: Target): TargetNote {
  return { device: targetDevices[device].code, deviceType: deviceTypeCodes[deviceType] };
}

export function targetsIn(notes: readonly Note[]): TargetNote[] {
  return notesOfType(notes, noteTypes.target).map(readTargetNote);
}

/** Returns the options that build for a note's target. */
function optionsFor(note: TargetNote): string {
  const device = deviceWithCode(note.device);
  if (device && deviceTypeCodes[device.deviceType] === note.deviceType) return `--device ${device.name}`;
  const [type] = Object.entries(deviceTypeCodes).find(([, code]) => code === note.deviceType) ?? [];
  return `--device ${device?.name} --device-type ${type}`;
}

/**
 * Throws a `Failure` unless the objects with directives in the output and in its shared libraries, whose notes are given
 * by path, agree with each other and with what the link's own options ask for.
 */
export function checkTargets(
  output: readonly Note[],
  libraries: ReadonlyMap<string, readonly Note[]>,
  asked: Partial<Target>,
): void {
  const objects = [["", output] as const, ...libraries].flatMap(([library, notes]) =>
    targetsIn(notes)
      .filter(({ source }) => source !== undefined)
      .map((note) => ({ ...note, name: library === "" ? `'${note.source}'` : `'${note.source}' in '${library}'` })),
  );
  const [first] = objects;
  if (!first) return;
  const built = `${first.name} was built with ${optionsFor(first)}`;
  const other = objects.find(({ device, deviceType }) => device !== first.device || deviceType !== first.deviceType);
  if (other) {
    const advice = "the constructs of a program must all be for one device";
    throw new Failure("toolchain", `${built}, and ${other.name} with ${optionsFor(other)}; ${advice}`);
  }
  const refuse = (option: string): never => {
    throw new Failure("toolchain", `${built}, so it cannot be linked with ${option}; compile it again with that`);
  };
  const { device, deviceType } = asked;
  if (device && targetDevices[device].code !== first.device) refuse(`--device ${device}`);
  if (deviceType && deviceTypeCodes[deviceType] !== first.deviceType) refuse(`--device-type ${deviceType}`);
}
