import { randomInt } from "node:crypto";
import getPort, { portNumbers } from "get-port";
import { UsageError } from "../../core/errors.ts";

/**
 * Ports below the OS's ephemeral range, where any socket could take the port while the Worker starts. The random
 * lower bound keeps two processes that start together from choosing the same port.
 */
const listCandidatePorts = (): Iterable<number> => portNumbers(randomInt(20_000, 31_000), 32_000);

/** Returns `requestedPort` if it is free, or any free port for 0. The Worker needs its own URL before it starts. */
export async function findFreePort(requestedPort: number): Promise<number> {
  const port = await getPort({ host: "127.0.0.1", port: requestedPort || listCandidatePorts() });
  if (requestedPort === 0 || port === requestedPort) return port;
  throw new UsageError(
    `Port ${requestedPort} is in use, or needs privileges. Choose another with --port, or --port 0 for any free one.`,
  );
}
