import { appendFileSync, mkdtempDisposableSync, readFileSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Wrangler } from "./wrangler.ts";

/** `targets` are wrangler's descriptions of a Worker's triggers. A route pattern is no URL, so it is skipped. */
export function findWorkerUrl(targets: readonly string[]): string | undefined {
  const customDomain = targets.find(
    (target) => /^\S+ \(custom domain/.test(target) && !target.includes("production: disabled"),
  );
  return (
    targets.find((target) => /^https:\/\/\S+\.workers\.dev$/.test(target)) ??
    (customDomain && `https://${customDomain.split(" ")[0]}`)
  );
}

/** Deploys the Worker together with `secrets`, and returns its URL if it has one. */
export async function uploadWorker(wrangler: Wrangler, secrets: Record<string, string>): Promise<string | undefined> {
  using directory = mkdtempDisposableSync(join(tmpdir(), "mihenk-"));
  const secretsFile = join(directory.path, "secrets.json");
  const outputFile = join(directory.path, "output.ndjson");
  writeFileSync(secretsFile, JSON.stringify(secrets), { mode: 0o600 });
  writeFileSync(outputFile, "");
  await wrangler.run(["deploy", "--secrets-file", secretsFile], { WRANGLER_OUTPUT_FILE_PATH: outputFile });
  const output = readFileSync(outputFile, "utf8");
  // A CI step may read the same records.
  const { WRANGLER_OUTPUT_FILE_PATH: userOutputFile } = process.env;
  if (userOutputFile) appendFileSync(userOutputFile, output);
  const records: { type: string; targets?: string[] }[] = output
    .split("\n")
    .filter(Boolean)
    .map((line) => JSON.parse(line));
  return findWorkerUrl(records.findLast(({ type }) => type === "deploy")?.targets ?? []);
}
