import { createTarget } from "../../adapters/targets/index.ts";
import type { RecordedCall } from "../../adapters/targets/session.ts";
import type { Reply } from "../../core/checks/reply.ts";
import type { Message } from "../../core/config/message.ts";
import type { TargetConfig } from "../../core/config/target.ts";
import { TrialError } from "../../core/errors.ts";
import { createMemoryCallCounter, createRateLimiter } from "../../core/run/rate-limiter.ts";
import type { Runtime } from "../../core/runtime.ts";
import { buildMappingAdvice } from "./advice.ts";

export interface ProbeResult {
  /** Unredacted. All other fields are safe to print. */
  calls: RecordedCall[];
  replies: Reply[];
  error?: TrialError;
  /** Why the teardown failed, if it did. */
  warning?: string;
  /** Lines that suggest paths, where one finds nothing or a field is not mapped. */
  advice: string[];
}

/** Runs one conversation with a target, outside any suite and with no retry. */
export async function probeTarget(runtime: Runtime, config: TargetConfig, questions: string[]): Promise<ProbeResult> {
  const calls: RecordedCall[] = [];
  const replies: Reply[] = [];
  const conversation = createTarget(runtime, config, {}, (call) => calls.push(call)).open({
    runId: `ask-${runtime.uuid()}`,
    admit: createRateLimiter(runtime, config, createMemoryCallCounter()),
  });
  let error: TrialError | undefined;
  try {
    const history: Message[] = await conversation.begin([]);
    for (const content of questions) {
      const reply = await conversation.ask(content, history);
      replies.push(reply);
      history.push({ role: "user", content }, { role: "assistant", content: reply.text });
    }
  } catch (thrown) {
    if (!(thrown instanceof TrialError)) throw thrown;
    error = thrown;
  }
  const warning = await conversation.end();
  return { calls, replies, error, warning, advice: buildMappingAdvice(calls, config, runtime.secrets) };
}
