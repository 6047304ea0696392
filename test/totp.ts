/** An authenticator app's key, from its Base32. */
export function totpKey(secret: string): Uint8Array<ArrayBuffer> {
  const bits = secret.replace(/./g, (letter) =>
    "ABCDEFGHIJKLMNOPQRSTUVWXYZ234567".indexOf(letter).toString(2).padStart(5, "0"),
  );
  return Uint8Array.from(bits.match(/.{8}/g) ?? [], (byte) => Number.parseInt(byte, 2));
}

/**
 * What an authenticator app shows now (RFC 6238), or that many half minutes later.
 * On Web Crypto, so that the browser tests can use it too.
 */
export async function totpCode(secret: string, stepsAhead = 0): Promise<string> {
  const step = new DataView(new ArrayBuffer(8));
  step.setUint32(4, Math.floor(Date.now() / 30_000) + stepsAhead);
  const key = await crypto.subtle.importKey("raw", totpKey(secret), { name: "HMAC", hash: "SHA-1" }, false, ["sign"]);
  const mac = new DataView(await crypto.subtle.sign("HMAC", key, step));
  return `${(mac.getUint32(mac.getUint8(19) & 15) & 0x7fffffff) % 1e6}`.padStart(6, "0");
}
