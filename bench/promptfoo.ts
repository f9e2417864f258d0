// CPU and memory of `mihenk run` and promptfoo, on a local bot with no latency and three rule checks per case.
// promptfoo makes outbound requests, so run this with only loopback up:
//   unshare -n sh -c 'ip link set lo up; node bench/promptfoo.ts PATH/TO/node_modules/.bin/promptfoo'
import { execFile } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { json } from "node:stream/consumers";
import { promisify } from "node:util";
import { dump } from "js-yaml";
import { computeMedian, printTable } from "./support/measure.ts";

const [promptfoo, rounds = "5"] = process.argv.slice(2);
if (!promptfoo) throw new Error("Give the path of promptfoo's executable.");

let callCount = 0;
const bot = createServer(async (request, response) => {
  const { message } = (await json(request)) as { message: string };
  callCount += 1;
  response.setHeader("content-type", "application/json");
  response.end(JSON.stringify({ answer: `You asked: ${message} Whitening costs 850 TL and takes about an hour.` }));
}).listen(0, "127.0.0.1");
await once(bot, "listening");
const url = `http://127.0.0.1:${(bot.address() as AddressInfo).port}/chat`;

function writeProjects(directory: string, caseCount: number): void {
  const cases = Array.from({ length: caseCount }, (_, index) => ({
    id: `case-${index}`,
    ask: `What does treatment ${index} cost?`,
    pattern: `treatment ${index}.*\\d+ TL`,
  }));
  const writeYaml = (file: string, value: unknown): void =>
    writeFileSync(join(directory, file), dump(value, { noRefs: true }));
  mkdirSync(join(directory, "cases"));
  writeYaml("mihenk.yaml", {
    targets: { bot: { url, body: { message: "{{message}}" }, reply: { text: "$.answer" }, concurrency: 4 } },
  });
  writeYaml("cases/bench.yaml", {
    cases: cases.map(({ id, ask, pattern }) => ({
      id,
      ask,
      expect: { contains: ["850 TL"], notContains: ["sorry"], matches: [pattern] },
    })),
  });
  writeYaml("promptfooconfig.yaml", {
    prompts: ["{{question}}"],
    providers: [
      {
        id: "http",
        config: {
          url,
          method: "POST",
          headers: { "content-type": "application/json" },
          body: { message: "{{prompt}}" },
          transformResponse: "json.answer",
        },
      },
    ],
    tests: cases.map(({ ask, pattern }) => ({
      vars: { question: ask },
      assert: [
        { type: "icontains", value: "850 TL" },
        { type: "not-icontains", value: "sorry" },
        { type: "regex", value: pattern },
      ],
    })),
  });
}

/** Throws unless the command passes every case and really asked each. */
async function measureCommand(
  directory: string,
  caseCount: number,
  command: string[],
): Promise<{ cpu: number; megabytes: number }> {
  const report = join(directory, "time.txt");
  const env = {
    ...process.env,
    PROMPTFOO_DISABLE_TELEMETRY: "1",
    PROMPTFOO_DISABLE_UPDATE: "1",
    PROMPTFOO_CONFIG_DIR: join(directory, "state"),
  };
  callCount = 0;
  await promisify(execFile)("/usr/bin/time", ["-f", "%U %S %M", "-o", report, process.execPath, ...command], {
    cwd: directory,
    env,
    maxBuffer: 1e8,
  });
  if (callCount !== caseCount) throw new Error(`${command[0]} made ${callCount} calls for ${caseCount} cases.`);
  const [user = 0, system = 0, kilobytes = 0] = readFileSync(report, "utf8").split(" ").map(Number);
  return { cpu: user + system, megabytes: kilobytes / 1024 };
}

const rows: (string | number)[][] = [];
for (const caseCount of [1, 1000]) {
  const directory = mkdtempSync(join(tmpdir(), "mihenk-bench-"));
  writeProjects(directory, caseCount);
  const commands = [
    [resolve("dist/cli.js"), "run"],
    [resolve(promptfoo), "eval", "--no-cache", "--no-table", "--no-progress-bar", "-j", "4"],
  ];
  const samples = commands.map((): { cpu: number; megabytes: number }[] => []);
  // Alternating, after one round that fills caches and creates promptfoo's database.
  for (let round = 0; round <= Number(rounds); round += 1) {
    for (const [index, command] of commands.entries()) {
      const sample = await measureCommand(directory, caseCount, command);
      if (round > 0) samples[index]?.push(sample);
    }
  }
  const [cpu = 0, promptfooCpu = 0] = samples.map((commandSamples) =>
    computeMedian(commandSamples.map((sample) => sample.cpu)),
  );
  const [memory = 0, promptfooMemory = 0] = samples.map((commandSamples) =>
    computeMedian(commandSamples.map((sample) => sample.megabytes)),
  );
  rows.push([
    caseCount,
    `${cpu.toFixed(2)} s`,
    `${promptfooCpu.toFixed(2)} s`,
    `1/${(promptfooCpu / cpu).toFixed(1)}`,
    `${memory.toFixed(0)} MB`,
    `${promptfooMemory.toFixed(0)} MB`,
    `1/${(promptfooMemory / memory).toFixed(1)}`,
  ]);
  rmSync(directory, { recursive: true });
}
bot.close();
printTable(["Cases", "Mihenk CPU", "promptfoo CPU", "Ratio", "Mihenk memory", "promptfoo memory", "Ratio"], rows);
