/** Recognises files that are not text in an encoding that extends ASCII. */
import { InputError } from "./diagnostic.ts";
import { SourceFile } from "./text.ts";

export const byteOrderMark = "\xef\xbb\xbf";

/** Tried in order. Without a byte-order mark, wide text shows by the zero bytes of its first characters. */
const wideEncodings: readonly (readonly [name: string, start: RegExp])[] = [
  ["UTF-32", /^(?:\xff\xfe\0\0|\0\0\xfe\xff)/],
  ["UTF-16", /^(?:\xff\xfe|\xfe\xff|(?:[\s -~]\0){4}|(?:\0[\s -~]){4})/],
];

/** Throws an `InputError` unless the file can be source text. */
export function requireText({ path, text }: SourceFile): void {
  const wide = wideEncodings.find(([, start]) => start.test(text));
  if (!wide && !text.includes("\0")) return;
  const message = wide
    ? `this file is encoded as ${wide[0]}; save it as UTF-8`
    : "this is a binary file, not source text";
  throw new InputError("encoding", { source: new SourceFile(path, ""), start: 0, end: 0 }, message);
}
