/** The only client-side script. Every page works without it. */
export const SCRIPT = `
const login = document.querySelector("form[data-login]");
const token = new URLSearchParams(location.hash.slice(1)).get("token");
if (login && token) {
  history.replaceState(null, "", location.pathname + location.search);
  login.elements.token.value = token;
  login.submit();
}

addEventListener("input", ({ target }) => target.matches("[data-name]") && localStorage.setItem("name", target.value));
addEventListener("click", async ({ target }) => {
  const source = target.dataset?.copy && document.getElementById(target.dataset.copy);
  if (!source) return;
  getSelection().selectAllChildren(source);
  const isCopied = await navigator.clipboard?.writeText(source.textContent).then(() => true, () => false);
  target.textContent = isCopied ? "Copied" : "Selected: press Ctrl+C";
});
function fillName() {
  for (const input of document.querySelectorAll("[data-name]")) input.value ||= localStorage.getItem("name") ?? "";
}

addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey || event.repeat) return;
  if (event.target.matches("input, textarea, select")) return;
  document.querySelector('[aria-keyshortcuts="' + CSS.escape(event.key.toLowerCase()) + '"]')?.click();
});

// The new page's style has another nonce, which this page's policy would report.
const parsePage = (html) => new DOMParser().parseFromString(html.replace(/<style[^]*?<.style>/, ""), "text/html");

// An open page must not show a stale healthy state: it refreshes, or shows the out-of-date banner.
let timer;
async function refreshPage() {
  const main = document.querySelector("main");
  if (!document.hidden) {
    const fresh = await fetch(location.href, { signal: AbortSignal.timeout(20000) })
      .then(async (response) => response.ok && parsePage(await response.text()))
      .catch(() => false);
    const isInUse = main.querySelector("details[open], :focus-visible") || !getSelection().isCollapsed;
    if (fresh && !isInUse) {
      main.replaceWith(fresh.querySelector("main"));
      document.title = fresh.title;
      shownAt = Date.now();
      fillName();
    }
    const isOld = isInUse && Date.now() - shownAt > 300000;
    document.getElementById("outdated").hidden = Boolean(fresh) && !isOld;
  }
  scheduleRefresh();
}
function scheduleRefresh(delay) {
  const seconds = document.querySelector("main").dataset.renew;
  clearTimeout(timer);
  if (seconds) timer = setTimeout(refreshPage, delay ?? seconds * 1000);
}
let shownAt = Date.now();
document.addEventListener("visibilitychange", () => scheduleRefresh(0));
scheduleRefresh();
fillName();
`;
