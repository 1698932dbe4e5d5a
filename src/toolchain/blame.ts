/** Decides whose fault it is when a tool fails on a module that we wrote. */
import { Failure } from "../source/failure.ts";
import { internalError } from "../source/resolved.ts";
import { ToolFailure, type Tools } from "./tool.ts";

/**
 * The exit statuses, as a shell numbers them, of a program that could not be loaded, or that was stopped by SIGHUP,
 * SIGINT, SIGKILL, SIGTERM or a resource limit.
 */
const OUTSIDE_STATUSES = [126, 127, 129, 130, 137, 143, 152, 153];
const OUT_OF_ROOM = /No space left on device|Disk quota exceeded|File too large|out of memory/i;
/** Matches errors in inline assembly, which the user wrote and only LLVM reads. */
const ABOUT_ASSEMBLY = /^(?:<inline asm>:.*error|.*error: .*(?:inline asm|\bconstraints?(?: '|$)))/m;

/**
 * A failure that the machine, inline assembly or a forwarded flag caused is returned unchanged. Any other is our bug.
 */
export async function blame(failure: ToolFailure, tools: Tools, machineFlags: readonly string[]): Promise<Failure> {
  const { tool, status, output } = failure;
  if (OUTSIDE_STATUSES.includes(status) || OUT_OF_ROOM.test(output) || ABOUT_ASSEMBLY.test(output)) return failure;
  const aboutFlags = machineFlags.length > 0 ? await refusalOf(machineFlags, tools) : undefined;
  const what = status > 128 ? "crashed on" : "refused";
  const advice = "this is a bug in acclower, and --save-temps keeps the files for a report";
  return aboutFlags ?? new Failure(internalError, `${tool} ${what} the code that we made; ${advice}:\n${output}\n`);
}

async function refusalOf(machineFlags: readonly string[], tools: Tools): Promise<Failure | undefined> {
  try {
    await tools.output("clang", [...tools.platform.flags, ...machineFlags, "-fsyntax-only", "-x", "c", "/dev/null"]);
    return undefined;
  } catch (error) {
    if (error instanceof ToolFailure) return error;
    throw error;
  }
}
