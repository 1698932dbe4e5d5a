/** C's rule that an object is accessed only through its own type or a character type (C17 6.5), told to LLVM. */
import * as cir from "../../dialects/cir/index.ts";
import * as llvm from "../../dialects/llvm/index.ts";
import { ArrayAttr } from "../../ir/attributes.ts";
import type { Attribute, Type } from "../../ir/entity.ts";
import { typeText } from "../../ir/print/entities.ts";
import { i8 } from "../../ir/types.ts";

const tags = new Map<Type, Attribute | undefined>();

/** Types that LLVM does not tell apart, such as `long` and `unsigned long long`, or any two pointers, share a tag. */
export function accessTags(type: Type): Attribute | undefined {
  const stored = cir.memoryType(type);
  if (!tags.has(stored)) tags.set(stored, stored === i8 || stored.is(llvm.StructType) ? undefined : makeTags(stored));
  return tags.get(stored);
}

function makeTags(type: Type): Attribute {
  const id = type === llvm.ptr ? "pointer" : typeText(type);
  const access = llvm.TbaaTypeAttr.get({ id, members: [[llvm.TbaaRootAttr.get("acclower C"), 0]] });
  return ArrayAttr.get([llvm.TbaaTagAttr.get({ base: access, access, offset: 0 })]);
}
