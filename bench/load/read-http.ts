const CONTENT_LENGTH = /\r\ncontent-length: *(\d+)/i;
const END_OF_HEAD = Buffer.from("\r\n\r\n");

/**
 * Cuts a socket's bytes into HTTP messages that state their length. The generator and the receiver share the cores
 * with what they measure, so they do without node:http and its objects for each request.
 */
export function readHttp(onMessage: (head: string, body: Buffer) => void): (chunk: Buffer) => void {
  let held: Buffer[] = [];
  let missing = 0;
  return (chunk: Buffer): void => {
    held.push(chunk);
    missing -= chunk.length;
    if (missing > 0) return;
    const bytes = held.length === 1 ? chunk : Buffer.concat(held);
    let start = 0;
    while (start < bytes.length) {
      const headEnd = bytes.indexOf(END_OF_HEAD, start);
      if (headEnd < 0) break;
      const head = bytes.toString("latin1", start, headEnd);
      const bodyStart = headEnd + END_OF_HEAD.length;
      const end = bodyStart + Number(CONTENT_LENGTH.exec(head)?.[1] ?? 0);
      missing = end - bytes.length;
      if (missing > 0) break;
      onMessage(head, bytes.subarray(bodyStart, end));
      start = end;
    }
    held = start < bytes.length ? [bytes.subarray(start)] : [];
  };
}
