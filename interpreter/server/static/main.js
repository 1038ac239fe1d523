// Starts the page that the link asks for. Without a token, the notice in index.html stays.

import { kept } from "./kept.js";

const page = document.getElementById("page");
const link = new URLSearchParams(location.hash.slice(1));
addEventListener("hashchange", () => location.reload());

// The host's token leaves the address bar, where it could be seen or passed on by mistake.
if (link.has("host") && kept.forTab.set("host", link.get("host"))) history.replaceState(null, "", "/");
const host = link.get("host") ?? kept.forTab.get("host");

if (link.has("seat")) {
  const { TableScreen } = await import("./table/screen.js");
  page.replaceChildren(new TableScreen(link.get("seat")).element);
} else if (host) {
  const { HostShell } = await import("./host/shell.js");
  document.documentElement.lang = "en";
  page.replaceChildren(new HostShell(host).element);
} else {
  // The server wrote the notice, and does not know of a language that was picked in this browser.
  const lang = kept.forGood.get("language");
  if (lang && lang !== document.documentElement.lang && !location.search)
    location.replace(`/?${new URLSearchParams({ lang })}`);
}
