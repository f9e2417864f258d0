import { mkdirSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { getErrorMessage, UsageError } from "../../core/errors.ts";
import { MONTH_FORMAT, MONTH_PATTERN } from "../../core/monthly/period.ts";
import { monthlyReportSchema } from "../../core/monthly/schema.ts";
import { getReportFileName, renderReportDocument } from "../../http/monthly/document.tsx";
import { createApiClient } from "../api-client.ts";
import { readVariables } from "../project/env.ts";

export interface ReportOptions {
  config: string;
  remote: string;
  month?: string;
  lang?: string;
  out?: string;
}

export async function executeReportCommand(
  suite: string,
  { config, remote, month, lang, out }: ReportOptions,
): Promise<void> {
  if (month !== undefined && !MONTH_PATTERN.test(month)) throw new UsageError(`--month ${MONTH_FORMAT}.`);
  const variables = readVariables(config);
  const api = createApiClient(remote, { MIHENK_TOKEN: variables.MIHENK_TOKEN || variables.MIHENK_READ_TOKEN });
  const query = new URLSearchParams({ ...(month && { month }), ...(lang && { lang }) });
  const { data: report } = monthlyReportSchema.safeParse(
    await api.get(`/api/suites/${encodeURIComponent(suite)}/report?${query}`),
  );
  if (!report)
    throw new UsageError(
      `${remote} did not return a report of this version of Mihenk. Check the address, or deploy again.`,
    );
  const html = renderReportDocument(report);
  if (out === "-") {
    process.stdout.write(html);
    return;
  }
  const file = out ?? getReportFileName(report);
  try {
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(file, html);
  } catch (error) {
    throw new UsageError(`${file} could not be written (${getErrorMessage(error)}).`);
  }
  if (!report.isComplete)
    console.error(`${report.month} has not ended in ${report.timezone}, so the report is partial.`);
  console.log(file);
}
