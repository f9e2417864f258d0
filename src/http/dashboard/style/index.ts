import { BASE } from "./base.ts";
import { CHARTS } from "./charts.ts";
import { PARTS } from "./parts.ts";

export const STYLE = BASE + PARTS + CHARTS;
