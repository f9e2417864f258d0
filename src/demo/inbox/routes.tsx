import { Hono } from "hono";
import { csrf } from "hono/csrf";
import { raw } from "hono/html";
import { FAULTS, type Fault, isFault } from "../bot/faults.ts";
import { MessageView, type SlackMessage, slackSchema } from "./message.tsx";
import { STYLE } from "./style.ts";

export interface Inbox {
  /** Newest first. */
  messages: SlackMessage[];
  faults: Set<Fault>;
  /** Set once Mihenk is up. */
  monitor?: { url: string; runNow(): Promise<unknown> };
}

const MAX_MESSAGES = 200;

const REFRESH = `let shown;
setInterval(async () => {
  const html = await (await fetch("/messages")).text();
  if (html !== shown) document.getElementById("messages").innerHTML = shown = html;
}, 1000);`;

const Messages = ({ messages }: Pick<Inbox, "messages">) => (
  <div>
    {messages.length === 0 && <p class="empty">No alerts yet.</p>}
    {messages.map((message) => (
      <MessageView {...message} />
    ))}
  </div>
);

const Page = ({ messages, faults, monitor }: Inbox) => (
  <html lang="en">
    <head>
      <meta name="viewport" content="width=device-width, initial-scale=1" />
      <title>Inbox · Mihenk demo</title>
      <link rel="icon" href="data:," />
      <style>{raw(STYLE)}</style>
    </head>
    <body>
      <aside>
        <form method="post" action="/faults">
          <h2>Break the bot</h2>
          <p>Tick a fault to get an alert. Clear it, and the alert resolves after two clean runs.</p>
          {Object.entries(FAULTS).map(([name, effect]) => (
            <label>
              <input type="checkbox" name={name} checked={faults.has(name as Fault)} />
              <b>{name}</b>
              <small>{effect}</small>
            </label>
          ))}
          <button type="submit">Apply and run now</button>
          {monitor && <a href={monitor.url}>Open the dashboard</a>}
        </form>
      </aside>
      <main>
        <header>
          <h1># bot-alerts</h1>
          <p>What Mihenk sent to its Slack webhook, newest first. This page stands in for Slack.</p>
        </header>
        <div id="messages">
          <Messages messages={messages} />
        </div>
      </main>
      <script>{raw(REFRESH)}</script>
    </body>
  </html>
);

/** Stands in for a Slack channel and its incoming webhook, and switches the bot's faults. */
export const createInboxRoutes = (inbox: Inbox): Hono =>
  new Hono()
    .use(csrf())
    .get("/", (c) => c.html(`<!doctype html>${<Page {...inbox} />}`))
    .get("/messages", (c) => c.html(<Messages messages={inbox.messages} />))
    .post("/slack", async (c) => {
      const { data } = slackSchema.safeParse(await c.req.json().catch(() => undefined));
      if (!data) return c.text("invalid_payload", 400);
      inbox.messages = [{ ...data, at: new Date() }, ...inbox.messages].slice(0, MAX_MESSAGES);
      return c.text("ok");
    })
    .post("/faults", async (c) => {
      const selectedFaults = Object.keys(await c.req.parseBody()).filter(isFault);
      inbox.faults.clear();
      for (const fault of selectedFaults) inbox.faults.add(fault);
      await inbox.monitor?.runNow();
      return c.redirect("/", 303);
    });
