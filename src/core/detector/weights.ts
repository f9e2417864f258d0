/** Arithmetic on the short lists of probabilities that the detector keeps. */
export type Weights = readonly number[];

export function sumValues(values: Weights): number {
  let total = 0;
  for (let index = 0; index < values.length; index += 1) total += values[index] as number;
  return total;
}

export function computeDotProduct(left: Weights, right: Weights): number {
  let total = 0;
  for (let index = 0; index < left.length; index += 1) total += (left[index] as number) * (right[index] as number);
  return total;
}

export function scaleWeights(values: Weights, factor: number): number[] {
  const result = values.slice();
  for (let index = 0; index < result.length; index += 1) result[index] = (result[index] as number) * factor;
  return result;
}

export const normalizeWeights = (values: Weights): number[] => scaleWeights(values, 1 / sumValues(values));

export function multiplyWeights(left: Weights, right: Weights): number[] {
  const result = left.slice();
  for (let index = 0; index < result.length; index += 1)
    result[index] = (result[index] as number) * (right[index] as number);
  return result;
}

/** `left`, moved towards `right` by the share. */
export const interpolateWeights = (left: Weights, right: Weights, share: number): number[] =>
  left.map((value, index) => value * (1 - share) + (right[index] as number) * share);

/** Likelihoods from their logs, scaled so that the largest is 1. */
export function convertLogWeights(logs: Weights): number[] {
  const largest = Math.max(...logs);
  return logs.map((log) => Math.exp(log - largest));
}
