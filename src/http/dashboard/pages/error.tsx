import { type PageContext, renderPage } from "../page.tsx";
import { EmptyState, Title } from "../parts/basics.tsx";

const TITLES = { 400: "That did not work", 404: "Not found", 500: "Mihenk had an error" };

/** Reads nothing from D1, which may be what failed. */
export function renderErrorPage(
  c: PageContext,
  status: keyof typeof TITLES,
  message: string,
): Response | Promise<Response> {
  const title = TITLES[status];
  return renderPage(
    c,
    { title, status },
    <>
      <Title title={title} />
      <EmptyState title={message}>
        {status === 500 ? "This says nothing about your bots. Reload" : "Go back"}, or start from the{" "}
        <a href="/">overview</a>.
      </EmptyState>
    </>,
  );
}
