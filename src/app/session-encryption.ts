// A paused conversation's session may hold cookies or a login token, so it is encrypted with a key that is not stored
// in D1.
import type { Runtime } from "../core/runtime.ts";

const IV_BYTES = 12;
const MISSING_TOKEN_MESSAGE =
  'The secret MIHENK_TOKEN is not set, and paused conversations are encrypted with it. Run "mihenk deploy".';

export const findSessionKeyProblem = ({ secrets }: Runtime): string | undefined =>
  secrets.get("MIHENK_TOKEN") ? undefined : MISSING_TOKEN_MESSAGE;

async function deriveKey({ secrets }: Runtime): Promise<CryptoKey> {
  const token = secrets.get("MIHENK_TOKEN");
  if (!token) throw new Error(MISSING_TOKEN_MESSAGE);
  const material = await crypto.subtle.digest("SHA-256", new TextEncoder().encode(`session:${token}`));
  return crypto.subtle.importKey("raw", material, "AES-GCM", false, ["encrypt", "decrypt"]);
}

export async function encryptSession(runtime: Runtime, value: object): Promise<string> {
  const iv = crypto.getRandomValues(new Uint8Array(IV_BYTES));
  const plaintext = new TextEncoder().encode(JSON.stringify(value));
  const ciphertext = await crypto.subtle.encrypt({ name: "AES-GCM", iv }, await deriveKey(runtime), plaintext);
  return new Uint8Array([...iv, ...new Uint8Array(ciphertext)]).toBase64();
}

/** Returns undefined if `MIHENK_TOKEN` changed after encryption; the conversation then restarts. */
export async function decryptSession<Value>(runtime: Runtime, encrypted: string): Promise<Value | undefined> {
  const bytes = Uint8Array.fromBase64(encrypted);
  const plaintext = await crypto.subtle
    .decrypt({ name: "AES-GCM", iv: bytes.slice(0, IV_BYTES) }, await deriveKey(runtime), bytes.slice(IV_BYTES))
    .catch(() => undefined);
  return plaintext && JSON.parse(new TextDecoder().decode(plaintext));
}
