import type { Calibration } from "../../core/review/calibration.ts";
import { formatCount } from "../../core/text.ts";
import { createApiClient } from "../api-client.ts";
import { readVariables } from "../project/env.ts";

/** Starts a calibration or a rejudging on a Worker, and waits for its report. */
export async function judgeRemotely<
  Judging extends Pick<Calibration, "id" | "status" | "planned"> & { report: unknown },
>(
  { remote, config }: { remote: string; config: string },
  { noun, start, list }: Record<"noun" | "start" | "list", string>,
): Promise<Judging & { report: NonNullable<Judging["report"]> }> {
  const api = createApiClient(remote, readVariables(config));
  let judging = await api.post<Judging>(start);
  console.error(`Judging ${formatCount(judging.planned, noun)} on ${remote}`);
  while (judging.status === "running") judging = await api.get<Judging>(`${list}/${judging.id}?wait=20`);
  const { report } = judging;
  if (!report)
    throw new Error("The Worker cancelled it: the judge's config changed, or the queue consumer crashed repeatedly.");
  return { ...judging, report };
}
