#!/usr/bin/env node
// The executable. It loads one of the two bundles of main.ts that scripts/build.mjs writes.
import nodeModule from "node:module";
import { EXIT } from "./exit.ts";

if (Number.parseInt(process.versions.node, 10) < 26) {
  console.error(`Mihenk needs Node 26 or later, and this is ${process.version}: install it from nodejs.org.`);
  process.exit(EXIT.usage);
}

// After the version check, because older Node lacks this function.
nodeModule.enableCompileCache();

const bundlePath = process.argv[2] === "run" ? "./run/main.js" : "./main.js";
await import(bundlePath);
