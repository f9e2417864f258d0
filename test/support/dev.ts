import { once } from "node:events";
import { cleanUp } from "./cleanup.ts";
import { createClient } from "./client.ts";
import { spawnCli } from "./project.ts";

/** Starts a long-running command. `waitForOutput(pattern)` resolves with the first match in standard output. */
export function spawnServer(directory, args, env) {
  const { child, output } = spawnCli(directory, args, env);
  // Fires only when wrangler's process, which shares standard error, has ended too.
  const closed = once(child, "close").then(([status]) => status);
  const stopServer = (signal = "SIGTERM") => {
    child.kill(signal);
    return closed;
  };
  cleanUp(() => stopServer());
  const waitForOutput = (pattern) =>
    new Promise((resolve, reject) => {
      const checkOutput = () => pattern.test(output.stdout) && resolve(pattern.exec(output.stdout));
      child.stdout.on("data", checkOutput);
      checkOutput();
      closed.then(() =>
        reject(new Error(`The process exited without printing ${pattern}:\n${output.stdout}${output.stderr}`)),
      );
    });
  return { child, output, closed, waitForOutput, stop: stopServer };
}

/** `mihenk dev` on a free port, in a directory from `writeProject`. `stop("SIGKILL")` resolves once workerd is gone too. */
export async function startDev(directory, args = [], env = {}) {
  const server = spawnServer(directory, ["dev", "--port", "0", ...args], env);
  const [, url] = await server.waitForOutput(/running at (\S+) /);
  return { ...server, url, ...createClient((path, init) => fetch(url + path, init)) };
}
