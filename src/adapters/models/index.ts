import type { JudgeConfig } from "../../core/config/judge.ts";
import { TrialError } from "../../core/errors.ts";
import { createJudge, type Judge } from "../../core/judge/judge.ts";
import type { Complete } from "../../core/model/model.ts";
import type { Runtime } from "../../core/runtime.ts";
import { findModelPrice, formatUnknownPriceMessage } from "./price.ts";

// Each SDK is loaded on first use, to keep start-up fast.
const CLIENT_LOADERS: Record<JudgeConfig["type"], () => Promise<(config: JudgeConfig, runtime: Runtime) => Complete>> =
  {
    gemini: async () => (await import("./gemini.ts")).createGeminiClient,
    openai: async () => (await import("./openai.ts")).createOpenAiClient,
  };

export const createConfiguredJudge = (runtime: Runtime, config: JudgeConfig): Judge =>
  createJudge(runtime, async () => {
    const price = await findModelPrice(config, runtime.now());
    if (!price) throw new TrialError("config", formatUnknownPriceMessage(config));
    const createClient = await CLIENT_LOADERS[config.type]();
    return {
      complete: createClient(runtime.secrets.fill(config), runtime),
      price,
      maxOutputTokens: config.maxOutputTokens,
      timeoutMs: config.timeout,
    };
  });
