/** NaN for no values. */
export function computeMedian(values: readonly number[]): number {
  const sorted = values.toSorted((left, right) => left - right);
  const middle = (sorted.length - 1) / 2;
  return ((sorted[Math.floor(middle)] ?? NaN) + (sorted[Math.ceil(middle)] ?? NaN)) / 2;
}

/** The mean of the middle third: nearly as robust as the median, and less noisy. */
export function computeTrimmedMean(values: readonly number[]): number {
  const trimCount = Math.min(Math.round(values.length / 3), Math.floor((values.length - 1) / 2));
  const kept = values.toSorted((left, right) => left - right).slice(trimCount, values.length - trimCount);
  return kept.reduce((sum, value) => sum + value, 0) / kept.length;
}
