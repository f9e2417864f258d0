// As much of Cloudflare's API as the real wrangler calls to deploy, export and import, with SQLite behind its D1 routes.
import { createHash } from "node:crypto";
import { DatabaseSync } from "node:sqlite";
import { unstable_splitSqlQuery } from "wrangler";
import { startServer } from "./server.ts";

const createSuccess = (result) => ({ success: true, errors: [], messages: [], result });
const createNotFound = (code) =>
  Response.json({ success: false, errors: [{ code, message: "not found" }], result: null }, { status: 404 });

const MAX_STATEMENT_BYTES = 100_000;

/**
 * `cloud.events` lists what changed, in order; `cloud.env` points wrangler here. An export serves `cloud.dump`. An
 * import is rolled back at the first statement that matches `cloud.failImportAt`, and with `cloud.losesImportResponse`
 * it commits and then reports an error.
 */
export async function startCloudflare() {
  const cloud = {
    events: [],
    secrets: {},
    databases: [],
    queues: [],
    bindings: undefined,
    crons: [],
    accounts: [{ id: "local", name: "Local" }],
    db: new DatabaseSync(":memory:"),
  };

  async function handleUpload({ text, headers }) {
    const form = await new Response(text, { headers: { "content-type": headers.get("content-type") } }).formData();
    cloud.bindings = JSON.parse(form.get("metadata")).bindings;
    for (const { type, name, text: value } of cloud.bindings) if (type === "secret_text") cloud.secrets[name] = value;
    cloud.events.push("deploy");
    return createSuccess({
      id: "version",
      deployment_id: "deployment",
      startup_time_ms: 1,
      resources: { script: { etag: "1" } },
    });
  }

  function handleQuery({ body }) {
    if (body.sql.includes("INSERT INTO")) cloud.events.push("migrate");
    return createSuccess(
      unstable_splitSqlQuery(body.sql).map((sql) => ({
        success: true,
        meta: { duration: 1 },
        results: cloud.db.prepare(sql).all(),
      })),
    );
  }

  let uploadedSql = "";
  function handleImport({ body }) {
    if (body.action === "init") return createSuccess({ upload_url: `${server.url}/upload`, filename: "import.sql" });
    const createStatus = (status, fields) => createSuccess({ success: true, status, messages: [], ...fields });
    cloud.db.exec("BEGIN");
    try {
      for (const sql of unstable_splitSqlQuery(uploadedSql)) {
        if (Buffer.byteLength(sql) > MAX_STATEMENT_BYTES) throw new Error("statement too long: SQLITE_TOOBIG");
        if (cloud.failImportAt?.test(sql)) throw new Error("Network connection lost.");
        cloud.db.exec(sql);
      }
      cloud.db.exec("COMMIT");
    } catch (error) {
      cloud.db.exec("ROLLBACK");
      return createStatus("error", { errors: [error.message] });
    }
    cloud.events.push("import");
    if (cloud.losesImportResponse) return createStatus("error", { errors: ["Network connection lost."] });
    return createStatus("complete", { result: { num_queries: 1, meta: { duration: 1, size_after: 1 } } });
  }

  function handleImportUpload({ text }) {
    uploadedSql = text;
    return new Response("", { headers: { etag: createHash("md5").update(text).digest("hex") } });
  }

  function createResource(list, event, item) {
    cloud.events.push(event);
    list.push(item);
    return createSuccess(item);
  }

  const respondIfDeployed = (result) => (cloud.bindings ? createSuccess(result) : createNotFound(10007));
  const routes = [
    [
      /^GET .*\/secrets$/,
      () => respondIfDeployed(Object.keys(cloud.secrets).map((name) => ({ name, type: "secret_text" }))),
    ],
    [
      /^GET .*\/d1\/database$/,
      (_, url) => createSuccess(Number(url.searchParams.get("page") ?? 1) > 1 ? [] : cloud.databases),
    ],
    [
      /^POST .*\/d1\/database$/,
      ({ body }) => createResource(cloud.databases, "create database", { ...body, uuid: crypto.randomUUID() }),
    ],
    [
      /^GET .*\/d1\/database\/[^/]+$/,
      () => (cloud.databases[0] ? createSuccess(cloud.databases[0]) : createNotFound(7404)),
    ],
    [/^POST .*\/query$/, handleQuery],
    [/^POST .*\/import$/, handleImport],
    [/^PUT \/upload$/, handleImportUpload],
    [
      /^POST .*\/export$/,
      () =>
        createSuccess({
          success: true,
          status: "complete",
          messages: [],
          result: { signed_url: `${server.url}/dump` },
        }),
    ],
    [/^GET \/dump$/, () => new Response(cloud.dump)],
    [/^GET \/accounts$/, () => createSuccess(cloud.accounts)],
    [/^GET \/memberships$/, () => createSuccess(cloud.accounts.map((account) => ({ account })))],
    [/^GET .*\/queues$/, (_, url) => createSuccess(Number(url.searchParams.get("page") ?? 1) > 1 ? [] : cloud.queues)],
    [
      /^POST .*\/queues$/,
      ({ body }) =>
        createResource(cloud.queues, "create queue", { ...body, queue_id: "q1", consumers: [], producers: [] }),
    ],
    [/^(POST|PUT) .*\/consumers/, ({ body }) => createSuccess(Object.assign(cloud, { consumer: body }).consumer)],
    [/^PUT .*\/schedules$/, ({ body }) => createSuccess(Object.assign(cloud, { crons: body }).crons)],
    [/^PUT .*\/scripts\/[^/]+$|^POST .*\/versions$/, handleUpload],
    [
      /^GET .*\/services\/[^/]+$/,
      () =>
        respondIfDeployed({
          default_environment: { environment: "production", script: { last_deployed_from: "wrangler" } },
        }),
    ],
    [
      /^GET .*\/settings$/,
      () =>
        respondIfDeployed({ bindings: cloud.bindings?.map((binding) => ({ id: binding.database_id, ...binding })) }),
    ],
    [/^GET .*\/deployments$/, () => respondIfDeployed({ deployments: [] })],
    [/^GET .*\/workers\/workers\//, () => respondIfDeployed({ subdomain: { enabled: true, previews_enabled: false } })],
    [/subdomain$/, () => createSuccess({ subdomain: "team", enabled: true, previews_enabled: false })],
    [/^(POST .*\/deployments|PATCH .*settings)$/, () => createSuccess({ id: "deployment" })],
  ];
  const server = await startServer((request) => {
    const url = new URL(request.path, server.url);
    const route = routes.find(([pattern]) => pattern.test(`${request.method} ${url.pathname}`));
    return route ? route[1](request, url) : createNotFound(7000);
  });
  const env = {
    CLOUDFLARE_API_BASE_URL: server.url,
    CLOUDFLARE_API_TOKEN: "local",
    CLOUDFLARE_ACCOUNT_ID: "local",
    WRANGLER_LOG: "log",
  };
  return Object.assign(cloud, { env, requests: server.requests });
}
