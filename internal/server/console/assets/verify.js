// The auditor's page: a plain verdict on each sealed file or proof.

import { getJSON } from "./api.js";
import { byId, facts, fill, h, latest, onFiles, Status } from "./dom.js";
import { valueList } from "./entities.js";
import { count, countEntities, documentName, partyNames, recordRanges, when } from "./format.js";
import { documentLink, onExport } from "./log.js";

const SHOWN_VALUES = 1000;

const status = new Status(byId("page-verify"));
const nextFiles = latest();
let files = [];

function verdict(tone, title, file, sentence, ...details) {
  return h("article", { class: `card verdict ${tone}` },
    h("header", {}, h("h2", {}, title), h("p", {}, h("bdi", {}, h("strong", {}, file.name)), " ", sentence)), details);
}

function passed(file, report) {
  const { values = [], erased, kind } = report;
  const sentence = kind === "proof" ? "shows values that are in the anchored document." : "is exactly what was anchored.";
  return verdict("good", erased ? "Verified, with erasures" : "Verified", file, sentence,
    facts([
      ["Anchored by", report.submitter],
      ["Anchored at", `${when(report.time)}, by the submitter's clock`],
      ["Endorsed by", report.endorsers.join(", ")],
      ["Parties", partyNames(report.parties) || "none"],
      [kind === "proof" ? "Discloses" : "Holds", `${countEntities(report.entities)} in ${count(report.records, "record")}`],
      ["Proof made by", report.prover],
      ["Erased by the owner", erased && recordRanges(erased)],
      ["Document", documentLink(documentName(report.document))],
      ["Transaction", h("code", {}, report.txId)],
    ]),
    valueList(values.slice(0, SHOWN_VALUES)),
    values.length > SHOWN_VALUES && h("small", {}, `These are the first ${count(SHOWN_VALUES, "value")}; an export has all.`));
}

/** failed keeps a file that is wrong apart from one that could not be checked. */
function failed(file, error) {
  if (error.code !== "not_verified") return verdict("", "Not checked", file, "could not be checked.", h("p", {}, error.message));
  return verdict("bad", "Not verified", file, "does not match the ledger. Do not rely on it.", facts([
    ["Fails at", error.record !== undefined && `record ${error.record}`],
    ["Reason", error.message.replace(/^Not verified: (record \d+: )?/, "")],
  ]));
}

function check(dropped) {
  const signal = nextFiles();
  const list = fill(byId("verdicts"));
  byId("verify-exports").hidden = true;
  status.run(`Checking ${count(dropped.length, "file")}…`, async () => {
    for (const file of dropped) {
      const card = await getJSON("/v1/verify", { files: [file], signal }).then((r) => passed(file, r), (error) => failed(file, error));
      signal.throwIfAborted();
      // Failures go first, where they cannot be overlooked.
      list.insertBefore(card, card.matches(".good") ? null : list.querySelector(".good"));
    }
    files = dropped;
    byId("verify-exports").hidden = false;
    return `${list.querySelectorAll(".good").length} of ${count(files.length, "file")} verified.`;
  });
}

onFiles(byId("verify-file"), check);
onExport(byId("verify-exports"), status, "verification", "/v1/verify/report", () => ({ files, options: [] }));
