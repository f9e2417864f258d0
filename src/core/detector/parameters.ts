// Every tuning constant of the detector. `node bench/ablation.ts` shows what each heuristic is for.

export const DETECTOR_PARAMETERS = {
  /** What the detector remembers of each case. */
  history: {
    /** The runs in which a new suite repeats its sample and reports `learning`. */
    learningRuns: 3,
    /** The newest third of the runs, up to this many, is held back so that a fault is not learned as normal. */
    maxHeldRuns: 48,
    /** Held trials are stored by blocks of this many runs, which bounds a case's row. */
    blockRuns: 4,
    /** A case's first trials count at once: there is nothing older to protect. */
    firstTrials: 3,
    /** Older trials fade beyond this many. */
    memoryTrials: 150,
    /** The most trials learned from one run, so that a run with many repeats does not outweigh the others. */
    maxTrialsPerRun: 3,
    /** A case with fewer trials also learns from its extra trials, if the log odds of a drop end below `clearedOdds`. */
    wellKnownTrials: 12,
    clearedOdds: -1,
    /** A streak of passes that is less probable than this shows that a failing case was repaired. */
    repairedProbability: 1e-5,
    /** Trials kept from a fault, which accepting the baseline turns into the history. */
    faultTrials: 12,
    /** The weight, in trials, of a history that is scaled to a new level. */
    estimatedTrials: 2,
  },
  /** The distribution of pass probabilities over a suite's cases. */
  prior: {
    /** Finer near 1, where one failure says most. Stored profiles have one weight for each value. */
    probabilityGrid: [0.01, 0.08, 0.22, 0.38, 0.54, 0.69, 0.81, 0.9, 0.95, 0.98, 0.998],
    /** Added to the suite's own cases at each grid value: most cases nearly always pass or nearly always fail. */
    pseudocounts: [0.5, 0.2, 0.2, 0.2, 0.2, 0.2, 0.25, 0.3, 0.4, 0.6, 1],
    /** Expectation-maximisation steps of the first fit, and of each later one. */
    firstFitSteps: 20,
    laterFitSteps: 2,
    /** The relative fall that a case's weight in the suite's level is tuned to is 1 minus this. */
    weightLevel: 0.93,
  },
  /** The test of one case against its own history. */
  caseRegression: {
    /** Only a case with at least this pass probability is tested. */
    reliableProbability: 0.8,
    brokenProbability: 0.05,
    /** The log likelihood ratio at which a case is broken. */
    confirmedLogRatio: 9,
    /** A case must fail more than it would at this level, which is a poor run of a healthy bot. */
    poorRunLevel: 0.95,
    /** A suspect is asked until it has this many trials, one step a round. */
    trialSteps: [2, 5, 10],
    /** A broken case that passes is asked until it has this many passes or trials. */
    repairPasses: 3,
    repairTrials: 6,
  },
  /** The test of the level: the factor by which every case's pass probability has moved. */
  suiteShift: {
    /** Stored beliefs have one weight for each value. */
    levelGrid: [
      0.03, 0.15, 0.3, 0.4, 0.5, 0.58, 0.65, 0.71, 0.76, 0.8, 0.83, 0.86, 0.88, 0.9, 0.92, 0.94, 0.96, 0.98, 1, 1.02,
      1.04, 1.06, 1.09, 1.12, 1.16, 1.22,
    ],
    /** The prior of the level after a change: nothing above `maxLevel`, and `peakWeight` between the two peak levels. */
    fallPrior: { maxLevel: 0.95, peakFrom: 0.86, peakTo: 0.93, peakWeight: 4 },
    /** Standard deviations of the level between healthy runs, their prior, and the decay of their log likelihoods. */
    deviationGrid: [0.005, 0.015, 0.03, 0.05, 0.08, 0.13],
    deviationPrior: [0.4, 0.35, 0.17, 0.06, 0.015, 0.005],
    deviationMemory: 0.995,
    /** Probabilities per hourly run: that the bot gets worse, and that a drop ends. */
    fallProbability: 0.01,
    recoveryProbability: 0.5,
    /** One good run is common on a bot that is only a little worse, so above this level recovery is less probable. */
    smallFall: { level: 0.85, recoveryProbability: 0.02 },
    /** The probability per hourly run that a harmless offset of the level changes, or that a drop changes its size. */
    driftProbability: 0.05,
    resizeProbability: 0.1,
    /** The prior share of changes in which some cases break and the others stay as they were. */
    partialShare: 0.5,
    /** A level this close to 1 is never evidence, however long it lasts. */
    tolerance: 0.008,
    /** The probability that one case breaks by itself. It bounds what any one case can say about the level. */
    loneBreakProbability: 0.002,
    /** A case counts for at most this many trials. */
    maxCaseTrials: 24,
    /** Log odds at which a drop starts: that the bot has changed, and that the fall reaches `minDrop`. */
    changedOdds: 2,
    largeOdds: 0,
    /** Added to `changedOdds` for each factor of e by which runs are more frequent than hourly. */
    oddsPerFrequency: 0.5,
    /** While learning, the prior rests on too few trials, so only a fall to this level or below is a drop. */
    maxLevelWhileLearning: 0.75,
    /** Below these log odds without its broken cases, they are the whole of a drop. */
    otherCasesOdds: -1,
    recoveredOdds: -3,
    /** Half the band's width in standard deviations: about 1 healthy run in 100 falls below it. */
    bandDeviations: 2.2,
  },
  /** The test of the held trials against the settled ones, for a slow slide. */
  trend: {
    /** Standard errors by which the held trials must be worse. */
    confirmedScore: 3,
    /** No case counts for more standard deviations than this, so that one case is never a trend. */
    maxCaseScore: 2.5,
    /** Fewer runs say too little about the variance between runs. */
    minRuns: 8,
    /** Below these log odds of a change, a trend has stopped by itself and is not worth an alert. */
    ongoingOdds: -5,
  },
  /** Which trials a run adds, and how many. */
  extraTrials: {
    /** With a sample of 30, this many judged trials about fill the default budget of a run. */
    maxPerRun: 220,
    maxPerCase: 12,
    minPerRound: 8,
    /** While learning, each sampled case gets this many trials, with at most `maxWhileLearning` extra ones. */
    trialsWhileLearning: 3,
    maxWhileLearning: 60,
    /** How many other cases are asked when one has just broken. */
    searchCases: 120,
    /** How many passing cases are asked beside one that gets only errors, to show that the bot is up. */
    referenceCases: 4,
    /** Below this pass probability, even a dozen failures say too little to be worth asking for. */
    minFlakyProbability: 0.35,
    /** For this many trials, cases with no history count as if they were like the others. */
    hintTrials: 32,
    /** The log odds of a drop above which more is asked. Overrun and trials already spent raise them. */
    suspicionOdds: -4.2,
    oddsPerOverrun: 0.05,
    oddsPerTrial: 0.01,
    /** More is also asked above this log likelihood ratio that half of the passes are gone. */
    halvedLogRatio: -2.5,
    /** Added to it for each factor of e by which runs are more frequent than hourly: the next run is due soon. */
    halvedPerFrequency: 2,
    /** During a drop, the log odds between which it is worth asking whether it is over. */
    recoveryOdds: { low: -6.5, high: 3.8 },
    /** Extra trials that quiet runs may use, as a share of the planned ones, and the most overrun that is remembered. */
    allowance: 0.06,
    maxOverrun: 70,
  },
};

export type DetectorParameters = typeof DETECTOR_PARAMETERS;
