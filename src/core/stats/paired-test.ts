export interface Tally {
  pass: number;
  fail: number;
}

/** The probability of each count, starting at `first`. */
interface Distribution {
  first: number;
  probabilities: number[];
}

/** Tails below this are dropped, which keeps the work near the square root of the number of cases. */
const MIN_PROBABILITY = 1e-18;

/**
 * The hypergeometric distribution of a case's passes on side `b`, under the null hypothesis that the sides do not
 * differ.
 */
function computeNullDistribution(a: Tally, b: Tally): Distribution {
  const [passes, fails, trials] = [a.pass + b.pass, a.fail + b.fail, b.pass + b.fail];
  const first = Math.max(0, trials - fails);
  const weights = [1];
  for (let count = first, weight = 1; count < Math.min(passes, trials); count += 1) {
    weight *= ((passes - count) * (trials - count)) / ((count + 1) * (fails - trials + count + 1));
    weights.push(weight);
  }
  const total = sumNumbers(weights);
  return { first, probabilities: weights.map((weight) => weight / total) };
}

const sumNumbers = (values: number[]): number => values.reduce((total, value) => total + value, 0);

function addDistributions(a: Distribution, b: Distribution): Distribution {
  const probabilities = new Array<number>(a.probabilities.length + b.probabilities.length - 1).fill(0);
  b.probabilities.forEach((probabilityB, j) => {
    for (let i = 0; i < a.probabilities.length; i += 1)
      probabilities[i + j] = (probabilities[i + j] ?? 0) + (a.probabilities[i] ?? 0) * probabilityB;
  });
  const isSignificant = (probability: number): boolean => probability > MIN_PROBABILITY;
  const from = probabilities.findIndex(isSignificant);
  return {
    first: a.first + b.first + from,
    probabilities: probabilities.slice(from, probabilities.findLastIndex(isSignificant) + 1),
  };
}

/**
 * The two-sided p-value of the exact Mantel–Haenszel test, with each case as its own stratum. With one trial a side
 * it is McNemar's exact test, and with one case it is Fisher's.
 */
export function computePairedPValue(cases: readonly (readonly [Tally, Tally])[]): number {
  const { first, probabilities } = cases.reduce(
    (total, [a, b]) => addDistributions(total, computeNullDistribution(a, b)),
    {
      first: 0,
      probabilities: [1],
    },
  );
  const observed = sumNumbers(cases.map(([, b]) => b.pass)) - first;
  const sumTail = (isInTail: (count: number) => boolean): number =>
    sumNumbers(probabilities.filter((_, count) => isInTail(count)));
  return Math.min(
    1,
    2 *
      Math.min(
        sumTail((count) => count <= observed),
        sumTail((count) => count >= observed),
      ),
  );
}
