// The ledger's log. Its filters are in the page's address, so that a view can be linked to.

import { getBlob, getJSON } from "./api.js";
import { byId, download, facts, fill, h, latest, onSubmit, Status } from "./dom.js";
import { typeName } from "./entities.js";
import { count, documentName, partyNames, when } from "./format.js";

const PAGE = 50;
const kinds = {
  anchor: ["Anchored", "party"], grant: ["Granted", "place"], revoke: ["Revoked", "money"], erase: ["Erased", "payment"], policy: ["Policy", "identifier"],
};

const status = new Status(byId("page-log"));
const form = byId("filters");
const nextPage = latest();
let filters = [];
let cursor = "";

/** documentLink leads to a document's history. */
export function documentLink(name, text = name) {
  return h("a", { href: `#log?${new URLSearchParams({ document: name })}`, title: `The history of ${name}` }, h("code", {}, text));
}

/** onExport makes a group's buttons download a report, each in the format that is its value. */
export function onExport(buttons, pageStatus, name, path, describe) {
  for (const button of buttons.children) {
    button.addEventListener("click", () => pageStatus.run("Writing the report…", async () => {
      const { files, options } = describe();
      download(await getBlob(path, { files, options: [...options, ["format", button.value]] }), `${name}.${button.value}`);
      return `Exported ${name}.${button.value}.`;
    }));
  }
}

function summary(e) {
  const records = count(e.records ?? 0, "record");
  switch (e.kind) {
    case "anchor":
      return `${records}, ${count(e.entities ?? 0, "entity hash", "entity hashes")}${e.parties?.length ? `, for ${partyNames(e.parties)}` : ""}`;
    case "grant":
      return [count(e.types.length, "type"), e.purpose && [", for “", h("bdi", {}, e.purpose), "”"]];
    case "revoke":
      return `The grant to ${e.reader}`;
    case "erase":
      return e.erased?.length === 1 ? `Record ${e.erased[0]}` : records;
    default:
      return `Version ${e.policyVersion} of the policy of ${e.owner}`;
  }
}

function row(e) {
  const [name, family] = kinds[e.kind];
  const details = facts([
    ["Types", e.types?.map(typeName).join(", ")],
    ["Records", e.erased?.join(", ")],
    ["Grant", e.grant && h("code", {}, e.grant)],
    ["Expires", e.expires && when(e.expires)],
    ["Policy", e.kind === "grant" && (e.policyVersion ? `version ${e.policyVersion}` : "the default")],
    ["Transaction", h("code", {}, e.txId)],
  ]);
  return h("tr", { "data-kind": e.kind }, [
    h("time", { datetime: e.time }, when(e.time)),
    h("span", { class: "chip", "data-family": family }, name),
    e.actor,
    e.document && documentLink(documentName(e.document), `${e.document.owner}/${e.document.id.slice(0, 8)}…`),
    h("details", {}, h("summary", {}, summary(e)), details),
    e.block,
  ].map((cell) => h("td", {}, cell)));
}

function load() {
  status.run("Reading the log…", async () => {
    const page = await getJSON("/v1/log", { options: [...filters, ["limit", PAGE], ["cursor", cursor]], signal: nextPage() });
    const entries = byId("entries");
    entries.append(...page.entries.map(row));
    cursor = page.next;
    byId("older").hidden = !cursor;
    if (entries.rows.length === 0 && !cursor) return filters.length > 0 ? "No entry matches these filters." : "The log is empty.";
    return `${cursor ? "The newest " : ""}${count(entries.rows.length, "entry", "entries")}.`;
  });
}

/** showLog starts again from the newest entry that a query selects. */
export function showLog(query) {
  for (const [name] of new FormData(form)) form.elements[name].value = query.get(name) ?? "";
  [filters, cursor] = [[...new FormData(form)].filter(([, value]) => value !== ""), ""];
  fill(byId("entries"));
  byId("older").hidden = true;
  load();
}

function filter(query) {
  history.pushState(null, "", `#log?${query}`);
  showLog(query);
}

onSubmit(form, () => filter(new URLSearchParams([...new FormData(form)].map(([name, value]) => [name, value.trim()]).filter(([, value]) => value))));
byId("clear-filters").addEventListener("click", () => filter(new URLSearchParams()));
byId("older").addEventListener("click", load);
onExport(byId("log-exports"), status, "log", "/v1/log/report", () => ({ options: filters }));
