// Bundles the command line and the Worker into dist/. Bundling keeps start-up short, and leaves wrangler
// as the only package that a user installs.
import { chmod, rm } from "node:fs/promises";
import { build } from "esbuild";
import { deferPackages } from "./defer-packages.mjs";

const shared = { bundle: true, format: "esm", minify: true, logLevel: "warning" };

const commandLine = {
  ...shared,
  platform: "node",
  target: "node26",
  // One chunk per dynamic import, so that a command loads only what it uses.
  splitting: true,
  external: ["wrangler"],
  // These packages build large tables when evaluated, and most runs do not use them.
  plugins: [deferPackages(["tinyld/light", "character-entities"])],
  // Bundled CommonJS packages call require() for Node's own modules.
  banner: { js: 'import{createRequire as __require}from"node:module";const require=__require(import.meta.url);' },
};

/** Leaves out the implementations that the commands other than `run` import lazily. */
const omitOtherCommands = {
  name: "omit-other-commands",
  setup(build) {
    build.onResolve({ filter: /^\./ }, ({ kind, importer }) =>
      kind === "dynamic-import" && /cli[\\/]commands[\\/](?!run\.ts$)/.test(importer) ? { external: true } : undefined,
    );
  },
};

await rm("dist", { recursive: true, force: true });
await Promise.all([
  build({ ...shared, entryPoints: { cli: "src/cli/bin.ts" }, outdir: "dist", platform: "node" }),
  build({ ...commandLine, entryPoints: { main: "src/cli/main.ts", host: "src/cli/local/host.ts" }, outdir: "dist" }),
  // Sharing modules with the other commands splits `run` into about 40 chunks, which take 20 ms longer to load.
  build({
    ...commandLine,
    entryPoints: ["src/cli/main.ts"],
    outdir: "dist/run",
    plugins: [...commandLine.plugins, omitOtherCommands],
  }),
  build({
    ...shared,
    entryPoints: ["src/worker.ts"],
    outdir: "dist",
    platform: "browser",
    target: "es2025",
    conditions: ["workerd", "worker"],
  }),
]);
await chmod("dist/cli.js", 0o755);
