/** How much of each end of a stream is kept. */
const keptBytes = 16 * 1024 * 1024;

/** Collects a stream in bounded memory: of a flood, the beginning and the end. */
export class Output {
  private readonly head: Buffer[] = [];
  private readonly tail: Buffer[] = [];
  private tailBytes = 0;
  private cutBytes = 0;
  /** Everything that was written, kept or not. */
  bytes = 0;

  add(chunk: Buffer): void {
    if (this.bytes < keptBytes) {
      this.head.push(chunk);
    } else {
      this.tail.push(chunk);
      this.tailBytes += chunk.length;
    }
    this.bytes += chunk.length;
    while (this.tailBytes > keptBytes) {
      const dropped = this.tail.shift()?.length ?? 0;
      this.tailBytes -= dropped;
      this.cutBytes += dropped;
    }
  }

  get isCut(): boolean {
    return this.cutBytes > 0;
  }

  /** Without its final line ending. */
  text(): string {
    const gap = this.isCut ? [Buffer.from(`\n[${this.cutBytes} bytes cut]\n`)] : [];
    const text = Buffer.concat([...this.head, ...gap, ...this.tail]).toString();
    if (!text.endsWith('\n')) return text;
    return text.slice(0, text.endsWith('\r\n') ? -2 : -1);
  }
}
