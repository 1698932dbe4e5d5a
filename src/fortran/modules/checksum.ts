/** Checksums, which keep a damaged or outdated module file from being used. */

const HEADER = /^(?:\xef\xbb\xbf)?!mod\$ v1 sum:([\da-f]{16})\r?\n/;

/** The 64-bit FNV-1a hash, in four 16-bit digits. */
export function checksum(text: string): string {
  let [a, b, c, d] = [0x2325, 0x8422, 0x9ce4, 0xcbf2];
  for (let index = 0; index < text.length; index++) {
    a ^= text.charCodeAt(index);
    const first = a * 0x1b3;
    const second = b * 0x1b3 + (first >>> 16);
    const third = c * 0x1b3 + (a << 8) + (second >>> 16);
    d = (d * 0x1b3 + (b << 8) + (third >>> 16)) & 0xffff;
    a = first & 0xffff;
    b = second & 0xffff;
    c = third & 0xffff;
  }
  return [d, c, b, a].map((digit) => digit.toString(16).padStart(4, "0")).join("");
}

/** Starts a module file's text with Flang's header, which has its checksum. */
export function withHeader(text: string): string {
  return `\xef\xbb\xbf!mod$ v1 sum:${checksum(text)}\n${text}`;
}

/** The checksum in a module file's header. */
export function statedChecksum(file: string): string | undefined {
  return HEADER.exec(file)?.[1];
}

/** Version control may have changed the line endings, which is no damage. */
export function isIntact(file: string): boolean {
  const text = file.replace(HEADER, "");
  const stated = statedChecksum(file);
  return stated === checksum(text) || stated === checksum(text.replaceAll("\r\n", "\n"));
}

/**
 * Returns the comment that records which version of another module a module was compiled with. Each user reads the
 * module's declarations anew, so their meaning changes when the other module does. The comment makes this file change
 * too.
 */
export function usageMark(name: string, sum: string): string {
  return `\n!uses ${name} ${sum}`;
}

export function usageMarksIn(file: string): [name: string, sum: string][] {
  return [...file.matchAll(/^!uses (\S+) ([\da-f]{16})/gm)].map(([, name, sum]) => [name, sum]);
}
