import { gzipSync } from "node:zlib";
import type { Deployable } from "../../core/deploy/bundle.ts";
import { UsageError } from "../../core/errors.ts";
import type { BuiltWorker } from "./write-worker.ts";

/** Cloudflare counts MiB. The difference leaves room for wrangler, which formats the code again. */
const MAX_BYTES = { uncompressed: 64_000_000, gzipped: 10_000_000 };
const LISTED_PART_COUNT = 3;

/** As wrangler's bundler does before the upload. */
const escapeNonAscii = (source: string): string =>
  source.replace(/[^\0-\x7f]/g, (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`);

const formatMegabytes = (byteCount: number): string => `${Math.ceil(byteCount / 100_000) / 10} MB`;

function describeLargestParts({ config, suites, examples = [] }: Deployable): string {
  const parts: [name: string, value: unknown][] = [
    ...suites.map((suite): [string, unknown] => [`suite ${suite.name}`, suite]),
    ...Object.entries(config.targets).map(([name, target]): [string, unknown] => [`target ${name}`, target]),
    ["the calibration examples", examples],
  ];
  return parts
    .map(([name, value]) => ({ name, byteCount: Buffer.byteLength(JSON.stringify(value)) }))
    .sort((left, right) => right.byteCount - left.byteCount)
    .slice(0, LISTED_PART_COUNT)
    .map(({ name, byteCount }) => `${name} (${formatMegabytes(byteCount)})`)
    .join(", ");
}

/** Throws a `UsageError` if Cloudflare would refuse the upload of `worker`. */
export function assertWorkerSize(worker: BuiltWorker, project: Deployable): void {
  const source = Buffer.from(escapeNonAscii(Object.values(worker.modules).join("")));
  if (source.length <= MAX_BYTES.gzipped) return;
  for (const form of ["uncompressed", "gzipped"] as const) {
    const byteCount = form === "gzipped" ? gzipSync(source).length : source.length;
    if (byteCount > MAX_BYTES[form])
      throw new UsageError(
        `The Worker is ${formatMegabytes(byteCount)} ${form}, and Cloudflare's limit is ${formatMegabytes(MAX_BYTES[form])}. The largest parts, uncompressed, are ${describeLargestParts(project)}. Remove cases or knowledge, or split the suites between two Workers.`,
      );
  }
}
