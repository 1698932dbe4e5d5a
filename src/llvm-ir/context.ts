/** The state that the writers of one module's text share. */
import { IntegerAttr, TypeAttr, UnitAttr, type NamedAttribute } from "../ir/attributes.ts";
import { DESCRIBED } from "../source/debug.ts";
import { Constants } from "./constants.ts";
import type { Metadata } from "./metadata.ts";
import { noSuch, Types } from "./types.ts";

export class Context {
  readonly types = new Types();
  readonly constants = new Constants(this.types);
  /** The declarations of the intrinsics that are called. */
  readonly intrinsics = new Set<string>();

  constructor(readonly metadata: Metadata) {}

  /** Returns the attributes of a parameter or a result, each followed by a space. */
  attributes(attributes: readonly NamedAttribute[] | undefined): string {
    let text = "";
    for (const [qualified, value] of attributes ?? []) {
      if (qualified === DESCRIBED) continue;
      const name = qualified.replace(/^llvm\./, "");
      if (value.is(UnitAttr)) text += `${name} `;
      else if (value.is(TypeAttr)) text += `${name}(${this.types.of(value.params)}) `;
      else text += `${name}(${value.as(IntegerAttr)?.value ?? noSuch(`attribute '${qualified}'`)}) `;
    }
    return text;
  }
}

export const conventionOf = (convention: string): string =>
  convention === "ccc" ? "" : `${convention.replace(/^(ptx_\w+|spir_\w+|amdgpu_\w+)cc$/, "$1")} `;
