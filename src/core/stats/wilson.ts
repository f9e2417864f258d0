const Z_95 = 1.959964;

export interface Interval {
  low: number;
  high: number;
}

/** The 95% Wilson interval, which keeps a width at 0% and 100%. */
export function computeWilsonInterval(passes: number, total: number): Interval {
  if (total === 0) return { low: 0, high: 1 };
  const centre = passes + Z_95 ** 2 / 2;
  const spread = Z_95 * Math.sqrt((passes * (total - passes)) / total + Z_95 ** 2 / 4);
  const scale = total + Z_95 ** 2;
  return { low: passes === 0 ? 0 : (centre - spread) / scale, high: passes === total ? 1 : (centre + spread) / scale };
}
