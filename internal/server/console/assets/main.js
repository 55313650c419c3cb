// Signing in, and showing the page that the address names.

import { forgetToken, getJSON, hasToken, session, setToken } from "./api.js";
import { byId, onSubmit, Status } from "./dom.js";
import { showLog } from "./log.js";
import "./open.js";
import "./submit.js";
import "./verify.js";

const status = new Status(byId("page-sign-in"));

function show(name) {
  for (const page of document.querySelectorAll(".page")) page.hidden = page.id !== `page-${name}`;
  for (const link of byId("nav").children) link.ariaCurrent = link.hash === `#${name}` ? "page" : null;
  byId("nav").hidden = byId("session").hidden = name === "sign-in";
  const heading = byId(`page-${name}`).querySelector("h1");
  document.title = `${heading.textContent} · Sealbook`;
  heading.focus();
}

/** restart loads the console afresh, so that nothing which one identity opened stays for the next. */
function restart(token) {
  if (token) setToken(token);
  else forgetToken();
  history.replaceState(null, "", "/");
  location.reload();
}

function route() {
  const [name, query] = location.hash.slice(1).split("?");
  if (name.startsWith("token=")) return restart(name.slice("token=".length));
  if (!session.identity) return show("sign-in");
  const known = [...byId("nav").children].some((link) => link.hash === `#${name}`);
  show(known ? name : "submit");
  if (name === "log") showLog(new URLSearchParams(query));
}

async function start() {
  const [, linked] = location.hash.match(/^#token=(.*)/) ?? [];
  if (linked !== undefined) {
    setToken(linked);
    history.replaceState(null, "", "/"); // keeps the token out of bookmarks and the tab's history
  }
  if (hasToken()) {
    await status.run("", async () => {
      byId("identity").textContent = Object.assign(session, await getJSON("/v1/whoami")).identity;
    });
  }
  route();
}

addEventListener("hashchange", route);
addEventListener("unauthorized", ({ detail }) => {
  forgetToken();
  delete session.identity;
  status.say(detail, true);
  show("sign-in");
});
byId("sign-out").addEventListener("click", () => restart());
onSubmit(byId("sign-in-form"), ({ token }) => restart(token.value.trim().replace(/.*#token=/, "")));
start();
