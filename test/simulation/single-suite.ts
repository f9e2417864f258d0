// One suite in virtual time, with random fault injection turned off.

import { join } from "node:path";
import { onTestFinished } from "vitest";
import { MINUTE_MS } from "../../src/core/time.ts";
import "../../src/adapters/models/openai.ts";
import { runTick } from "../../src/app/tick.ts";
import { loadProject } from "../../src/cli/project/load.ts";
import { createBundle } from "../../src/core/deploy/bundle.ts";
import { createSeededRandom } from "../../src/core/stats/random.ts";
import { writeProject } from "../support/project.ts";
import { createBotTarget } from "../support/server.ts";
import { createCloud } from "./cloud.ts";
import { JUDGE } from "./judge.ts";
import { openSqlite } from "./sqlite.ts";
import { createVirtualTime } from "./virtual-time.ts";

export const createBotResponse = (text = "OK") => Response.json({ answer: text, cost: 0.01 });

export async function startSimulation({ target, cases = 1, bindings, bot = () => createBotResponse(), judge }) {
  const directory = writeProject({
    config: {
      targets: { bot: createBotTarget({ url: "https://bot.test" }, { reply: { text: "$.answer" }, ...target }) },
      ...(judge && { judge: JUDGE }),
    },
    suites: {
      s: {
        cases: cases.length ? cases : Array.from({ length: cases }, (_, index) => ({ id: `c${index}`, ask: "hi" })),
      },
    },
  });
  const project = await createBundle(await loadProject(join(directory, "mihenk.yaml")));
  const time = createVirtualTime(Date.parse("2027-03-01T09:00:00Z"));
  const db = openSqlite();
  onTestFinished(() => {
    time.restore();
    db.close();
  });
  const services = { "bot.test": bot, "judge.test": judge };
  const cloud = Object.assign(createCloud({ project, db, random: createSeededRandom(1), services, bindings }), {
    isFaulty: false,
  });
  const advanceClock = (ms) => time.runUntil(Date.now() + ms);
  async function runTicks(minutes) {
    for (let minute = 0; minute < minutes; minute += 1) {
      cloud.runInvocation((app) => runTick(app, Date.now()));
      await advanceClock(MINUTE_MS);
    }
  }
  return { cloud, db, advanceClock, runTicks };
}
