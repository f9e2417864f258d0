// Runs before each test file, while cleanup.ts is loaded once for all files of a worker.
import { afterAll } from "vitest";
import { closeFileResources } from "./cleanup.ts";

afterAll(closeFileResources);
