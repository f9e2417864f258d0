export const computeMedian = (values: number[]): number =>
  values.toSorted((a, b) => a - b)[values.length >> 1] ?? Number.NaN;

/** Wall time in milliseconds. */
export async function measureWallMs(task: () => Promise<unknown>): Promise<number> {
  const start = performance.now();
  await task();
  return performance.now() - start;
}

/** CPU time of one call in milliseconds. If `iterationCount` exceeds 1, as many warm-up calls come first. */
export async function measureCpuMs(task: () => unknown, iterationCount = 1): Promise<number> {
  for (let iteration = 0; iterationCount > 1 && iteration < iterationCount; iteration += 1) await task();
  const before = process.cpuUsage();
  for (let iteration = 0; iteration < iterationCount; iteration += 1) await task();
  const { user, system } = process.cpuUsage(before);
  return (user + system) / 1000 / iterationCount;
}

export function printTable(header: string[], rows: (string | number)[][]): void {
  for (const cells of [header, header.map(() => "---"), ...rows]) console.log(`| ${cells.join(" | ")} |`);
  console.log();
}
