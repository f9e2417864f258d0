import type { Queries } from "../../app/queries/index.ts";
import { NotFoundError } from "../../core/errors.ts";
import { CSV_HEADER, formatCsvRows } from "../../core/report/csv.ts";
import type { ExportedResult, ExportedRun } from "../../core/report/exported.ts";
import { buildJunitCase, formatJunitSuites } from "../../core/report/junit.ts";
import type { Run } from "../../core/run/records.ts";
import type { PageContext } from "./page.tsx";
import { loadRunFindings, type RunFindings } from "./run-findings.ts";

type Pages = AsyncIterable<ExportedResult[]>;

const CASES_PER_PAGE = 200;

async function* iterateResultPages(queries: Queries, run: Run, findings: RunFindings): Pages {
  for (let position: number | undefined = 0; position !== undefined;) {
    const query = { extra: true, cursor: String(position), limit: CASES_PER_PAGE };
    const { items, next } = await queries.listLabelledResults(run.id, query);
    yield items.map((result) => ({
      ...result,
      trials: result.trials.map((trial) => ({
        ...trial,
        isOverruled: findings.overruledTrialIds.has(trial.id) || undefined,
        isDiagnosed: (findings.diagnosis.length > 0 && findings.diagnosedTrialIds.has(trial.id)) || undefined,
      })),
    }));
    // Pruning keeps labelled trials, so a page with no `next` may be followed by more cases.
    const end: number = position + CASES_PER_PAGE;
    position = next === null ? (end < run.counts.planned ? end : undefined) : Number(next);
  }
}

async function* streamJson(run: ExportedRun, pages: Pages): AsyncGenerator<string> {
  yield `{"runs":[${JSON.stringify(run).slice(0, -1)},"results":[`;
  let comma = "";
  for await (const results of pages) {
    if (results.length === 0) continue;
    yield comma + JSON.stringify(results).slice(1, -1);
    comma = ",";
  }
  yield "]}]}\n";
}

async function* streamCsv(run: ExportedRun, pages: Pages): AsyncGenerator<string> {
  yield CSV_HEADER;
  for await (const results of pages) yield results.map((result) => formatCsvRows(run, result)).join("");
}

/** JUnit's counts precede its cases, so it is buffered. Only each case's XML is kept, which has no evidence. */
async function* streamJunit(run: ExportedRun, pages: Pages): AsyncGenerator<string> {
  const cases = await Array.fromAsync(pages, (results) => results.map((result) => buildJunitCase(run, result)));
  yield formatJunitSuites([[run, cases.flat()]]);
}

export const EXPORT_FORMATS = [
  { name: "JSON", extension: "json", type: "application/json", write: streamJson },
  { name: "JUnit", extension: "xml", type: "application/xml", write: streamJunit },
  { name: "CSV", extension: "csv", type: "text/csv", write: streamCsv },
];

export async function exportRun(c: PageContext, id: string, extension: string): Promise<Response> {
  const format = EXPORT_FORMATS.find((candidate) => candidate.extension === extension);
  if (!format) throw new NotFoundError("A run is exported as json, xml (JUnit) or csv.");
  const { queries } = c.var;
  const run = await queries.awaitRun(id);
  const findings = await loadRunFindings(queries, run);
  const alerts = findings.alerts.map(({ id, kind, firedAt, resolvedAt }) => ({ id, kind, firedAt, resolvedAt }));
  const exported = { ...run, diagnosis: findings.diagnosis, alerts };
  const chunks = format.write(exported, iterateResultPages(queries, run, findings));
  const body = new ReadableStream({
    async pull(controller) {
      const { done, value } = await chunks.next();
      if (done) controller.close();
      else controller.enqueue(new TextEncoder().encode(value));
    },
  });
  return c.body(body, 200, {
    "content-type": `${format.type}; charset=utf-8`,
    "content-disposition": `attachment; filename="mihenk-${run.id}.${extension}"`,
    "cache-control": "no-store",
    "x-content-type-options": "nosniff",
  });
}
