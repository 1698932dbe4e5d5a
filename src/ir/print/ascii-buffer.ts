/** Text that grows at its end. Bytes outside V8's heap cost the garbage collector nothing, unlike a string's pieces. */
import { Buffer } from "node:buffer";

/** Strings have many layouts, so V8 would look this up again for each character, and `length` for each string. */
const { charCodeAt } = String.prototype;

export class AsciiBuffer {
  length = 0;
  private bytes = Buffer.allocUnsafeSlow(1 << 12);

  add(text: string): void {
    const count = `${text}`.length;
    let { length } = this;
    if (length + count > this.bytes.length) this.grow(length + count);
    const { bytes } = this;
    if (count > 100) length += bytes.write(text, length, "latin1");
    else for (let at = 0; at < count; at++) bytes[length++] = charCodeAt.call(text, at);
    this.length = length;
  }

  addByte(byte: number): void {
    if (this.length === this.bytes.length) this.grow(this.length + 1);
    this.bytes[this.length++] = byte;
  }

  /** All the bytes, with a head put before them. Nothing more may be added. */
  after(head: string): Buffer {
    const total = head.length + this.length;
    if (total > this.bytes.length) this.grow(total);
    this.bytes.copyWithin(head.length, 0, this.length).write(head, "latin1");
    return this.bytes.subarray(0, total);
  }

  private grow(needed: number): void {
    const larger = Buffer.allocUnsafeSlow(4 * needed);
    this.bytes.copy(larger, 0, 0, this.length);
    this.bytes = larger;
  }
}
