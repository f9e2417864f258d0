export type Path = readonly PropertyKey[];

/** A validation error for the value at `path` in a config or a suite. */
export interface Problem {
  path: Path;
  message: string;
}
