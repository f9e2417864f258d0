import { getCheckTraits, type TargetConfig } from "../../core/config/target.ts";
import type { Target } from "../../core/run/target.ts";
import type { Runtime } from "../../core/runtime.ts";
import { openConversation, type Templates } from "./conversation.ts";
import { buildRequestTemplate } from "./request.ts";
import type { Bindings, RecordedCall } from "./session.ts";

export type { Bindings };

/** Runs after secrets are filled in, because only then can USER:PASSWORD be told from a token. */
function applyBasicAuth(target: TargetConfig): TargetConfig {
  const [, credentials] =
    (target.acceptsBasicAuth && /^Bearer (.*:.*)$/.exec(target.headers.authorization ?? "")) || [];
  if (!credentials) return target;
  const authorization = `Basic ${new TextEncoder().encode(credentials).toBase64()}`;
  return { ...target, headers: { ...target.headers, authorization } };
}

function buildTemplates(target: TargetConfig): Templates {
  return {
    question: buildRequestTemplate(target, target),
    setup: target.setup.map((step) => ({ ...buildRequestTemplate(step, target), save: step.save })),
    teardown: target.teardown && buildRequestTemplate(target.teardown, target),
  };
}

/** `onCall` sees each request as it goes out, for `mihenk ask`. */
export function createTarget(
  runtime: Runtime,
  config: TargetConfig,
  bindings: Bindings = {},
  onCall?: (call: RecordedCall) => void,
): Target {
  // Built lazily, so that a missing secret is a trial error and does not abort the run.
  let cachedTemplates: Templates | undefined;
  const getTemplates = (): Templates => {
    cachedTemplates ??= buildTemplates(applyBasicAuth(runtime.secrets.fill({ ...config, knowledge: [] })));
    return cachedTemplates;
  };
  return {
    traits: getCheckTraits(config),
    open: (options) => openConversation({ runtime, config, bindings, onCall }, getTemplates, options),
  };
}
