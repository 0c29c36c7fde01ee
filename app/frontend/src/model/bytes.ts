// Bytes as they travel: whole, or as base64 where only a script can bring them.

/** Not a Blob: WebKit cannot read one from disk. */
export type Packed = ArrayBuffer | string;

export function bytesOf(packed: Packed): Uint8Array<ArrayBuffer> {
  if (typeof packed !== "string") return new Uint8Array(packed);
  const letters = atob(packed);
  const bytes = new Uint8Array(letters.length);
  for (let place = 0; place < bytes.length; place++) bytes[place] = letters.charCodeAt(place);
  return bytes;
}

export function gunzip(packed: Packed): Response {
  return new Response(new Response(bytesOf(packed)).body?.pipeThrough(new DecompressionStream("gzip")));
}
