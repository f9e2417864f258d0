import { availableParallelism } from "node:os";
import { defineConfig } from "vitest/config";

const shared = {
  // Files share a worker's module cache, so a test must restore any global that it changes.
  isolate: false,
  setupFiles: "test/support/setup.ts",
  // The simulations allocate many short-lived objects.
  execArgv: ["--max-semi-space-size=64"],
  // Timeouts only end a hung test: workerd starts slowly on a busy machine.
  testTimeout: 240_000,
  hookTimeout: 240_000,
};

export default defineConfig({
  test: {
    // One more than the cores, because some tests wait on a child process or a retry delay.
    maxWorkers: availableParallelism() + 1,
    projects: [
      { test: { ...shared, name: "unit", include: ["src/**/*.test.ts"] } },
      {
        test: {
          ...shared,
          name: "e2e",
          include: ["test/**/*.test.ts"],
          exclude: ["test/install.test.ts"],
          globalSetup: "test/support/build.ts",
        },
      },
      // Separate, because packing rebuilds dist/ and installing needs the registry.
      { test: { ...shared, name: "install", include: ["test/install.test.ts"], testTimeout: 900_000 } },
    ],
  },
});
