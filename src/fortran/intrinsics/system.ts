/** The intrinsic subroutines, and the procedures of `iso_c_binding`, `iso_fortran_env` and the IEEE modules. */
import { characterType, UNKNOWN } from "../model/index.ts";
import { constant, integer, text } from "../semantics/constants/index.ts";
import { defaultInteger, defaultLogical, elemental, integerOfKind, likeFirst, ofKind } from "./definition.ts";
import type { Definition, Definitions, TypeRule } from "./definition.ts";

const STATUS = "length?:i0! status?:i0!";
const MESSAGE = "errmsg?:c0!";
const COLLECTIVE = `stat?:i0! ${MESSAGE}`;

/** The parameters of each subroutine. Those from `abort` on are extensions that Flang has too. */
const subroutines: Readonly<Record<string, string>> = {
  cpu_time: "time:r0!",
  date_and_time: "date?:c0! time?:c0! zone?:c0! values?:i1!",
  execute_command_line: "command:c0 wait?:l0 exitstat?:i0! cmdstat?:i0! cmdmsg?:c0!",
  get_command: `command?:c0! ${STATUS} ${MESSAGE}`,
  get_command_argument: `number:i0 value?:c0! ${STATUS} ${MESSAGE}`,
  get_environment_variable: `name:c0 value?:c0! ${STATUS} trim_name?:l0 ${MESSAGE}`,
  move_alloc: `from:*! to:*! stat?:i0! ${MESSAGE}`,
  random_init: "repeatable:l0 image_distinct:l0",
  random_number: "harvest:r!",
  random_seed: "size?:i0! put?:i1 get?:i1!",
  system_clock: "count?:i0! count_rate?:ir0! count_max?:i0!",
  co_broadcast: `a:*! source_image:i0 ${COLLECTIVE}`,
  co_max: `a:irc! result_image?:i0 ${COLLECTIVE}`,
  co_min: `a:irc! result_image?:i0 ${COLLECTIVE}`,
  co_reduce: `a:*! operation:p result_image?:i0 ${COLLECTIVE}`,
  co_sum: `a:irz! result_image?:i0 ${COLLECTIVE}`,
  abort: "",
  exit: "status?:i0",
  sleep: "seconds:i0",
  system: "command:c0 exitstat?:i0!",
};

const moduleSubroutines: Readonly<Record<string, string>> = {
  c_f_pointer: "cptr:d0 fptr:*! shape?:i1 lower?:i1",
  c_f_procpointer: "cptr:d0 fptr:p",
  ieee_get_flag: "flag:d flag_value:l!",
  ieee_set_flag: "flag:d flag_value:l",
  ieee_get_halting_mode: "flag:d halting:l!",
  ieee_set_halting_mode: "flag:d halting:l",
  ieee_get_modes: "modes:d0!",
  ieee_set_modes: "modes:d0",
  ieee_get_status: "status_value:d0!",
  ieee_set_status: "status_value:d0",
  ieee_get_rounding_mode: "round_value:d0! radix?:i0",
  ieee_set_rounding_mode: "round_value:d0 radix?:i0",
  ieee_get_underflow_mode: "gradual:l0!",
  ieee_set_underflow_mode: "gradual:l0",
};

function moduleType(module: string, name: string): TypeRule {
  return ({ scope, span }) => {
    const derived = scope.analysis.loadModule(module, "intrinsic", span, scope)?.own(name);
    return derived?.kind === "type" ? { category: "derived", derived, polymorphic: false } : UNKNOWN;
  };
}

function allNamed(names: string, definition: Definition): Definitions {
  return Object.fromEntries(names.split(" ").map((name) => [name, definition]));
}

function withParameters(table: Readonly<Record<string, string>>): Definitions {
  return Object.fromEntries(Object.entries(table).map(([name, parameters]) => [name, { parameters }]));
}

function fixedText(value: string): Definition {
  return { parameters: "", type: () => characterType(value.length), fold: ({ span }) => text(value, span) };
}

const oneImage: Definition["fold"] = ({ args: [coarray], scope }, { type, span }) =>
  coarray ? scope.unsupported(span, "'this_image' of a coarray") : integer(1, span, type);

const moduleProcedures = (): Definitions => ({
  ...withParameters(moduleSubroutines),
  c_loc: { parameters: "x:*", type: moduleType("__fortran_builtins", "__builtin_c_ptr") },
  c_funloc: { parameters: "x:p", type: moduleType("__fortran_builtins", "__builtin_c_funptr") },
  c_associated: { parameters: "c_ptr_1:d0 c_ptr_2?:d0=", type: defaultLogical },
  compiler_version: fixedText("acclower"),
  compiler_options: fixedText(""),

  ieee_class: elemental("x:r", moduleType("ieee_arithmetic", "ieee_class_type")),
  ieee_value: elemental("x:r class:d", likeFirst),
  ieee_is_nan: elemental("x:r", defaultLogical, ([x]: number[]) => Number.isNaN(x)),
  ieee_is_finite: elemental("x:r", defaultLogical, ([x]: number[]) => Number.isFinite(x)),
  ...allNamed("ieee_is_negative ieee_is_normal ieee_signbit", elemental("x:r", defaultLogical)),
  ...allNamed("ieee_logb ieee_next_down ieee_next_up", elemental("x:r", likeFirst)),
  ...allNamed("ieee_copy_sign ieee_next_after", elemental("x:r y:r", likeFirst)),
  ...allNamed("ieee_max_num ieee_max_num_mag ieee_min_num ieee_min_num_mag ieee_rem", elemental("x:r y:r=", likeFirst)),
  ieee_unordered: elemental("x:r y:r", defaultLogical),
  ieee_fma: elemental("a:r b:r= c:r=", likeFirst),
  ieee_int: elemental("a:r round:d kind?", integerOfKind),
  ieee_real: elemental("a:ir kind?", ofKind("real")),
  ieee_rint: elemental("x:r round?:d", likeFirst),
  ieee_scalb: elemental("x:r i:i", likeFirst),
  ...allNamed(
    ["datatype", "denormal", "divide", "inf", "io", "nan", "sqrt", "standard", "subnormal"]
      .map((what) => `ieee_support_${what}`)
      .join(" "),
    { parameters: "x?:r", type: defaultLogical, fold: (_, { type, span }) => constant(type, true, span) },
  ),
  ieee_support_underflow_control: { parameters: "x?:r", type: defaultLogical },
  ieee_support_rounding: { parameters: "round_value:d0 x?:r", type: defaultLogical },
  ieee_support_flag: { parameters: "flag:d0 x?:r", type: defaultLogical },
  ieee_support_halting: { parameters: "flag:d0", type: defaultLogical },
});

export const system = (): Definitions => ({
  ...withParameters(subroutines),
  mvbits: { parameters: "from:i frompos:i len:i to:i! topos:i", elemental: true },
  command_argument_count: { parameters: "", type: defaultInteger },
  num_images: { parameters: "", type: defaultInteger, fold: oneImage },
  this_image: { parameters: "coarray?:* dim?", type: defaultInteger, fold: oneImage },
  getpid: { parameters: "", type: defaultInteger },
  ...Object.fromEntries(
    Object.entries(moduleProcedures()).map(([name, definition]) => [name, { ...definition, inModule: true }]),
  ),
});

/** Names outside the standard that programs also give to procedures of their own. */
export const EXTENSION_NAMES =
  /^(abort|d?bes[jy][01n]|complex|d?erfc?|exit|getpid|iargc|imag|int[28]|isnan|loc|sizeof|sleep|system|[dl]gamma)$/;

/** The intrinsic procedures of coarrays that are not supported. */
export const COARRAY_NAMES =
  /^(atomic_(add|and|cas|define|fetch_(add|and|or|xor)|or|ref|xor)|coshape|event_query|(failed|stopped)_images|get_team|image_(index|status)|[lu]cobound|team_number)$/;
