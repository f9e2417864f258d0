import type { AlertKind } from "./alert.ts";

/** Plain text, with `code` between backticks. */
export interface RunbookEntry {
  title: string;
  meaning: string;
  steps: string[];
  resolves: string;
}

/** The source of the dashboard's /runbook and of docs/runbook.md. */
export const RUNBOOK: Record<AlertKind, RunbookEntry> = {
  "target-down": {
    title: "The bot is down",
    meaning:
      "The bot gave only errors for `outageAfter`, or over half of a run's trials still got only errors after that time. Customers probably get no answers either. The suite's quality alerts wait until the bot answers again.",
    steps: [
      "Read the error in the message, and ask the bot something yourself.",
      "A 5xx or a timeout comes from the bot or its model provider: check their status, and roll back the last deploy.",
      "A 401 or 403 while the bot works for you means that the monitor's credentials expired. Set the secret again.",
      "A missing field means that the response changed shape. Correct `reply` in mihenk.yaml, and try it with `mihenk ask`.",
    ],
    resolves: "After two runs in which the bot answers at least half of the trials.",
  },
  "critical-failed": {
    title: "A critical case failed",
    meaning:
      "A case marked `critical` failed in most of its trials, or in `pageAfter` of them. A failure that only the judge sees was confirmed by judging and asking again. An error counts once it has lasted `outageAfter` while the bot answers other cases.",
    steps: [
      "Compare the reply with the last good reply. Could it harm a customer?",
      "If it could, roll back the bot's last change of prompt, model or content, or hand that topic to staff.",
      "If the reply is right and the judge is wrong, label each of its replies in the review queue. That clears the case from the alert.",
      "If the right answer has changed, edit the case and deploy.",
    ],
    resolves:
      "After two runs in which every trial of its cases passes. A case that failed only some of the time needs 14 passes in a row.",
  },
  "pass-rate-drop": {
    title: "The pass rate dropped",
    meaning:
      "Cases that used to pass now fail, by more than this bot's measured noise and by at least `minDrop` points. Extra trials confirmed it.",
    steps: [
      "Open the run and look for what the failing cases share: a topic, a tool, a language, an error type.",
      "Missing evidence points at retrieval or content. Good evidence with a bad reply points at the prompt or the model.",
      "Roll back what changed shortly before the alert began.",
      "If the change was meant, update the cases, or accept the new baseline on the suite's page.",
    ],
    resolves: "After two runs that show no drop, or when someone accepts the new baseline.",
  },
  "target-degraded": {
    title: "The bot errors on many calls",
    meaning:
      "At least 10% of first attempts got an error, and still did after `outageAfter`. The monitor's retry hides them from the pass rate, but customers see them. It mentions on-call from 25%.",
    steps: [
      "Open the run: each trial names the error after which it was asked again.",
      "Look for one unhealthy instance behind the load balancer, and check the model provider's status and quota.",
      "If only the monitor gets the errors, lower the target's `concurrency` or set its `rateLimit`.",
    ],
    resolves: "After two runs in which under 5% of first attempts get an error.",
  },
  "monitor-blind": {
    title: "The monitor cannot see",
    meaning:
      "Mihenk could not check enough cases to tell whether the bot works. A judge outage or a spent day's or month's budget is one alert for all suites. It mentions on-call once a critical case has gone unchecked for two runs.",
    steps: [
      "Too few verdicts: check the provider's status, the key, the quota and that the model is not retired. After a change of judge, label the failures in the review queue.",
      "Budget spent: raise the cap that the message names under `budget`, or lower `sample`.",
      "Low coverage: open the run and read its errors. Each names its cause.",
      "The user has no answer: add the line from the message to the case's `user`. If no customer could answer that question, fix the bot. This cause never mentions on-call.",
      "A page of `agreesWith` cannot be read, or has lost an item: open the URL in the message. Repair the site, or correct the case's `url` or `item` and deploy.",
      "No passages: the bot has stopped sending its evidence. Restore that, or accept the new baseline to go on without it.",
      "Zero cases: correct the filter or the `sample` that selected nothing.",
      "Stalled: look for `job.failed`, `tick.failed` and `enqueue.failed` in the Worker's logs, and check that the queue has a consumer.",
      "Until the alert resolves, ask the bot the critical questions yourself.",
    ],
    resolves:
      "After two runs with at least 90% coverage, no budget error, and a result for the critical cases that it names.",
  },
  "critical-flaky": {
    title: "A critical case is flaky",
    meaning: "A critical case failed in some of its trials, but in too few to page. Some customers get the bad reply.",
    steps: [
      "In working hours, compare the failing trial with the passing ones of the same run.",
      "If the bad reply is harmful, fix the bot and set `pageAfter: 1` on the case.",
      "If both replies are fine, loosen the case's checks or label the verdict.",
    ],
    resolves:
      "After two runs in which every trial of its cases passes. A case that failed only some of the time needs 14 passes in a row.",
  },
  "case-regressed": {
    title: "A case regressed",
    meaning:
      "A reliable case now keeps failing, fails far more often than it used to, or keeps making the bot error. The suite as a whole has not dropped.",
    steps: [
      "In working hours, compare the reply with the last good reply.",
      "If a price or a policy changed, the case is stale: edit it and deploy. If the diagnosis names a change of the page, the case is right: update the bot's content.",
      "Otherwise fix the bot, and silence that one case meanwhile. Other cases still alert.",
    ],
    resolves:
      "After two runs in which its cases pass, or when someone accepts the new baseline. A case that failed only some of the time needs 14 passes in a row.",
  },
  "case-failing": {
    title: "A case keeps failing",
    meaning:
      "A case fails whenever it is asked, nobody has accepted that, and its current version has no history of passing. It mentions on-call when most of the suite fails.",
    steps: [
      "If the bot has never given the expected value, its content or index is out of date: update it.",
      "If the reply is right, correct the case and deploy. If every case fails, check `reply` with `mihenk ask`.",
      "To tolerate the failure, accept the new baseline on the suite's page. The case is watched again once it passes.",
    ],
    resolves: "After two runs in which its cases pass, or when someone accepts the new baseline.",
  },
  "case-stale": {
    title: "A case expects an old value",
    meaning:
      "The expected value has left the bot's evidence, and the bot quotes what the evidence says now. The business has probably changed it. It mentions on-call when over a third of the suite is stale, since a broken index looks the same.",
    steps: [
      "Check the new values in the message against the business's own price list or policy.",
      "If they are right, run `mihenk update --write` or edit the cases, and deploy.",
      "If they are wrong, correct the bot's content: customers are being told them.",
    ],
    resolves: "After two runs in which its cases pass, or when someone accepts the new baseline.",
  },
  "latency-regressed": {
    title: "The bot got slower",
    meaning:
      "Replies, or their first tokens, take far longer than the same cases used to take at this hour of the day. The pass rate is not affected.",
    steps: [
      "Open the suite: its latency chart shows when this began. Look for a release or a change of model at that time.",
      "If only the first token is late, look at retrieval, tools and the model provider's queue. If only the total is, look at the length of the replies.",
      "If the slower replies are intended, accept the new baseline.",
    ],
    resolves: "After two runs at the usual speed, or when someone accepts the new baseline.",
  },
  "judge-changed": {
    title: "The test got stricter",
    meaning:
      "Stored replies that passed before now fail, under a new judge or after an edit across the suite. So the test changed, and the new failures are not held against the bot.",
    steps: [
      "Compare each reply with the last good reply, and read the reason.",
      "If the judge is wrong, label its verdicts in the review queue, or change it back.",
      "If the stricter test is right, fix the bot, or accept the new baseline on the suite's page.",
    ],
    resolves: "After two runs in which its cases pass, or when someone accepts the new baseline.",
  },
  "judge-drift": {
    title: "The judge drifted",
    meaning:
      "The judge agrees with the labels less than it did. Its verdicts, and the alerts that rest on them, are less certain.",
    steps: [
      "Read the examples that the judge now gets wrong, with `mihenk calibrate --remote URL`.",
      "If you changed the judge's model or settings, change them back.",
      "If the provider changed the model, choose another and try it with `mihenk calibrate`.",
      "To keep this judge, run `mihenk calibrate --remote URL --accept`. `--author` sets the name that is recorded.",
    ],
    resolves:
      "When a calibration is good again, or someone accepts the worse judge. The message then gives their name and its agreement.",
  },
  "budget-paced": {
    title: "Sampling is cut to fit the budget",
    meaning:
      "At the configured schedules and samples, the month would cost more than `budget.month`. Mihenk samples fewer cases so that critical ones are still checked on the last day. A drop takes longer to notice meanwhile.",
    steps: [
      "To sample in full, raise `budget.month` above the forecast in the message.",
      "To spend less, lower `sample`, run less often or choose a cheaper judge.",
    ],
    resolves: "When the forecast is under 90% of the cap.",
  },
  "notifier-failed": {
    title: "A notifier is failing",
    meaning:
      "A notifier rejected a message permanently, or has not accepted one for 10 minutes. It names the lost messages, mentions on-call if one of them did, and goes to every other notifier whatever its `onCall` setting.",
    steps: [
      "Open the alerts page and act on what is firing: its usual readers may not know.",
      "Read the error there or at `GET /api/deliveries`. A 403, 404 or 410 from Slack means a removed webhook or an archived channel. A 400 from PagerDuty usually means a wrong `routingKey`.",
      "Set the notifier's secret again, then call `POST /api/notifiers/test`. Once it accepts the test, it is sent the firing pages that it missed.",
      "`/health` is 503 while every notifier is failing, or while any firing page, this one included, has not been accepted by a notifier that takes pages.",
    ],
    resolves: "When the notifier accepts a message and has accepted its firing pages, or leaves the config.",
  },
};
