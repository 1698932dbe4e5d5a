/** The types of C and C++ that depend on the target. */
import type { CpuTarget } from "../../source/cpu-targets.ts";
import { layOut } from "./layout.ts";
import { arrayOf, floating, integer, intType, newRecord, pointerTo, unsignedType, voidPointerType } from "./types.ts";
import type { FloatType, IntegerType, RecordType, Type } from "./types.ts";

export interface TargetTypes {
  readonly char: IntegerType;
  readonly wchar: IntegerType;
  readonly longDouble: FloatType;
  /** `_Float128`. It is a type of its own only where `long double` has another format. */
  readonly quad: FloatType;
  readonly vaList: Type;
  /** The record that `va_list` is, or is an array of. */
  readonly vaListRecord: RecordType;
  /** The adjusted type of a `va_list` parameter. */
  readonly vaListParameter: Type;
}

const chars = { signed: integer("char", 1, true, 1), unsigned: integer("char", 1, false, 1) };
const wchars = { signed: integer("wchar_t", 4, true, 3), unsigned: integer("wchar_t", 4, false, 3) };
const longDoubles = { extended: floating("long double", 16, 64, 15), quad: floating("long double", 16, 113, 15) };
const float128 = floating("__float128", 16, 113, 15);

interface VaList {
  readonly name: string;
  /** How the C++ ABI mangles the record. */
  readonly mangled: string;
  readonly isArray: boolean;
  readonly fields: Readonly<Record<string, Type>>;
}

const vaLists: Readonly<Record<CpuTarget["convention"], VaList>> = {
  sysv: {
    name: "__va_list_tag",
    mangled: "13__va_list_tag",
    isArray: true,
    fields: {
      gp_offset: unsignedType,
      fp_offset: unsignedType,
      overflow_arg_area: voidPointerType,
      reg_save_area: voidPointerType,
    },
  },
  aapcs64: {
    name: "__va_list",
    mangled: "St9__va_list",
    isArray: false,
    fields: {
      __stack: voidPointerType,
      __gr_top: voidPointerType,
      __vr_top: voidPointerType,
      __gr_offs: intType,
      __vr_offs: intType,
    },
  },
};

export function mangledVaList({ convention }: CpuTarget): string {
  return vaLists[convention].mangled;
}

const vaListRecords = new Map<CpuTarget, RecordType>();

function vaListRecordOf(target: CpuTarget): RecordType {
  const known = vaListRecords.get(target);
  if (known) return known;
  const { name, fields } = vaLists[target.convention];
  const type = newRecord("struct", name, undefined);
  const members = Object.entries(fields).map(([name, type]) => ({ name, type, span: undefined }));
  layOut(type.record, members, target);
  vaListRecords.set(target, type);
  return type;
}

export function targetTypes(target: CpuTarget, signedChar = target.hasSignedChar): TargetTypes {
  const longDouble = longDoubles[target.longDouble];
  const vaListRecord = vaListRecordOf(target);
  const { isArray } = vaLists[target.convention];
  return {
    char: signedChar ? chars.signed : chars.unsigned,
    wchar: target.hasSignedWchar ? wchars.signed : wchars.unsigned,
    longDouble,
    quad: target.longDouble === "quad" ? longDouble : float128,
    vaList: isArray ? arrayOf(vaListRecord, 1) : vaListRecord,
    vaListRecord,
    vaListParameter: isArray ? pointerTo(vaListRecord) : vaListRecord,
  };
}
