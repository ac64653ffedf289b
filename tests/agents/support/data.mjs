// Synthetic secrets and the text around them, built anew on every run.
import { generateKeyPairSync, randomInt } from "node:crypto";
import zlib from "node:zlib";

const DIGITS = "0123456789";
const UPPER = "ABCDEFGHIJKLMNOPQRSTUVWXYZ";
const BASE62 = DIGITS + UPPER + UPPER.toLowerCase();

export const random = (length, alphabet = BASE62) =>
  Array.from({ length }, () => alphabet[randomInt(alphabet.length)]).join("");

/** A value with no vendor prefix: only its label or its origin says that it is secret. */
export const opaque = () => random(11) + random(2, DIGITS) + random(11);

/** A GitHub-shaped token, checksum included. */
export function githubToken() {
  const body = random(30);
  let checksum = "";
  for (let n = zlib.crc32(body); checksum.length < 6; n = Math.floor(n / 62)) checksum = BASE62[n % 62] + checksum;
  return `ghp_${body}${checksum}`;
}

/** The lines of a throwaway PEM private key, BEGIN and END included. */
export function privateKeyLines() {
  const { privateKey } = generateKeyPairSync("rsa", { modulusLength: 2048 });
  return privateKey.export({ type: "pkcs8", format: "pem" }).trim().split("\n");
}

/** Valid base64 with a run that looks like an AWS key id: bait for a redactor that scans opaque data. */
export const baitedBase64 = () => `${random(47)}/AKIA${random(16, `${UPPER}234567`)}/${random(51)}`;

/** A one-pixel PNG whose base64 form contains the bait. */
export function baitedPng() {
  const u32 = (n) => Buffer.from([n >>> 24, n >>> 16, n >>> 8, n]);
  const chunk = (type, data) => {
    const body = Buffer.concat([Buffer.from(type), data]);
    return Buffer.concat([u32(data.length), body, u32(zlib.crc32(body))]);
  };
  return Buffer.concat([
    Buffer.from("89504e470d0a1a0a", "hex"),
    chunk("IHDR", Buffer.from("00000001000000010802000000", "hex")),
    // The leading zero byte puts the bait on a base64 group boundary (offset 42).
    chunk("prVt", Buffer.concat([Buffer.alloc(1), Buffer.from(baitedBase64(), "base64")])),
    chunk("IDAT", zlib.deflateSync(Buffer.from([0, 200, 60, 60]))),
    chunk("IEND", Buffer.alloc(0)),
  ]);
}

export const lines = (...rows) => `${rows.flat().join("\n")}\n`;
export const filler = (count) => Array.from({ length: count }, (_, i) => `step ${i} ok`);

/** Whether any 12-character piece of the secret occurs, so that half-redacted values count as leaks. */
export function exposes(text, secret) {
  for (let at = 0; at + 12 <= secret.length; at++) if (text.includes(secret.slice(at, at + 12))) return true;
  return false;
}

export const placeholdersIn = (text) => text.match(/<SECRET:[a-z0-9-]+:[0-9a-f]{12}>/g) ?? [];

export function dotenv(appName = "demo") {
  const [token, password, urlPassword] = [githubToken(), opaque(), opaque()];
  const text = lines(
    `APP_NAME=${appName}`,
    `GITHUB_TOKEN=${token}`,
    `DB_PASSWORD=${password}`,
    `DATABASE_URL=postgres://app:${urlPassword}@db.example.test/app`,
    "LOG_LEVEL=info",
  );
  return { text, secrets: [token, password, urlPassword] };
}
