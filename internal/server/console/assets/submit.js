// The participant's page: review a document, preview it as each party, and seal it.

import { getJSON, request } from "./api.js";
import { byId, download, facts, fill, h, latest, onFiles, onSubmit, Status } from "./dom.js";
import { edit } from "./editor.js";
import { BODY, legend, mark, sealed, SHOWN_RECORDS, withoutBody } from "./entities.js";
import { count, countEntities, partyNames } from "./format.js";
import { cut, layOut } from "./layout.js";
import { documentLink } from "./log.js";
import { Review } from "./review.js";

const status = new Status(byId("page-submit"));
const form = byId("sharing");
const formStatus = new Status(form);
const nextFile = latest();
const nextPreview = latest();

let file;
let review;
let parties = [];
/** views has the types that each party would be granted, and viewer is the party that is being previewed. */
let views = new Map();
let viewer = null;
/** keys has an idempotency key for each set of options tried, so that sealing again after a lost answer anchors nothing twice. */
let keys = new Map();

const sharing = (list = parties) => [...list.map((p) => ["party", `${p.org}=${p.role}`]), ["shareBody", byId("share-body").checked]];

function load([dropped]) {
  byId("review").hidden = byId("submitted").hidden = true;
  status.run(`Reading ${dropped.name}…`, async () => {
    const options = [["limit", SHOWN_RECORDS], ["fields", true]];
    review = new Review(await getJSON("/v1/detect", { files: [dropped], options, signal: nextFile() }));
    [file, viewer, keys] = [dropped, null, new Map()];
    byId("review-name").textContent = file.name;
    byId("review").hidden = false;
    draw();
  });
}

function draw() {
  const values = review.values();
  byId("found-title").textContent = `${countEntities(values.length)} found`;
  fill(byId("found"), legend(values));
  byId("export-examples").disabled = !review.fields.some((f) => f.corrected);
  byId("mark-text").hidden = viewer !== null;
  const note = viewer === null ? drawOwnView() : drawPartyView(values);
  byId("review-note").textContent = review.truncated ? `${note} The first ${SHOWN_RECORDS} records are shown; all will be sealed.` : note;
  drawParties();
}

function drawOwnView() {
  edit(review, draw);
  return "Choose a highlight to correct it, or select text and mark it. Arrow keys move between highlights.";
}

function drawPartyView(values) {
  const permitted = views.get(viewer);
  const visible = values.filter((v) => permitted.includes(v.type));
  const show = (field) => (e) => (permitted.includes(e.type) ? mark(e.type, field.textOf(e)) : sealed());
  fill(byId("review-document"), permitted.includes(BODY)
    ? layOut(review.records, (tag, field) => h(tag, { class: "text" }, cut(field, show(field))))
    : withoutBody(visible, values.length - visible.length));
  return `Under your policy, ${viewer} will see ${visible.length} of ${countEntities(values.length)}` +
    (permitted.includes(BODY) ? " and the text between them." : " and no other text.");
}

function drawParties() {
  const view = (org, name) => h("button", {
    "aria-pressed": String(org === viewer),
    onclick() {
      viewer = org;
      draw();
      byId("views").querySelector("[aria-pressed=true]").focus();
    },
  }, name);
  fill(byId("views"), view(null, "Your view"), [...views.keys()].map((org) => view(org, `As ${org}`)));
  fill(byId("parties"), parties.map((party) => h("li", {}, party.org, h("small", {}, party.role), h("button", {
    type: "button", class: "quiet", "aria-label": `Remove ${party.org}`,
    onclick() {
      form.elements.org.focus();
      formStatus.run("", () => setParties(parties.filter((p) => p !== party)));
    },
  }, "Remove"))));
}

/** setParties takes a list only once the service has accepted and previewed it. */
async function setParties(list) {
  const preview = await getJSON("/v1/preview", { options: sharing(list), signal: nextPreview() });
  [parties, views] = [list, new Map(list.map((p) => [p.org, preview.views[p.org]]))];
  if (!views.has(viewer)) viewer = null;
  draw();
}

function addParty({ org, role }) {
  formStatus.run("", async () => {
    await setParties([...parties, { org: org.value.trim(), role: role.value.trim().toLowerCase() }]);
    org.value = role.value = "";
    org.focus();
  });
}

async function seal() {
  if (form.elements.org.value.trim() !== "") throw new Error("Add the party that you have typed, or clear it, before sealing.");
  const options = [...sharing(), ["corrections", JSON.stringify(review.corrections())]];
  const tried = JSON.stringify(options);
  if (!keys.has(tried)) keys.set(tried, crypto.randomUUID());
  const [name, sealedFor, examples] = [`${file.name}.sealed`, partyNames(parties), review.examples()];
  const response = await request("/v1/submit", { files: [file], options, headers: { "Idempotency-Key": keys.get(tried) } });
  const blob = await response.blob();
  const header = (field) => response.headers.get(`Sealbook-${field}`);
  const result = fill(byId("submitted"),
    h("header", {}, h("h2", {}, "Sealed and anchored"),
      h("p", {}, "Download the sealed file and keep it: the ledger has its hashes, not its content. You can send it by any channel.")),
    facts([
      ["File", name],
      ["Document", documentLink(header("Document"))],
      ["Holds", `${countEntities(Number(header("Entities")))} in ${count(Number(header("Records")), "record")}`],
      ["Parties", sealedFor || "none"],
    ]),
    h("div", { class: "actions" },
      h("button", { id: "save-sealed", class: "primary", onclick: () => download(blob, name) }, "Download sealed file"),
      examples.length > 0 && h("button", { onclick: () => exportExamples(examples) }, "Export corrections for teach")));
  [result.hidden, byId("review").hidden] = [false, true];
  result.focus();
}

const exportExamples = (lines) => download(new Blob(lines), "corrections.jsonl");

onFiles(byId("submit-file"), load);
onSubmit(form, addParty);
byId("share-body").addEventListener("change", () => formStatus.run("", () => setParties(parties)));
byId("export-examples").addEventListener("click", () => exportExamples(review.examples()));
byId("seal").addEventListener("click", async ({ target }) => {
  target.disabled = true;
  await formStatus.run("Sealing and anchoring…", seal);
  target.disabled = false;
});
