// The reader's page: the permitted parts of a sealed file, with the rest shown as sealed.

import { getBlob, getJSON } from "./api.js";
import { byId, download, facts, fill, h, latest, onFiles, onSubmit, Status } from "./dom.js";
import { BODY, legend, mark, sealed, SHOWN_RECORDS, typeOptions, withoutBody } from "./entities.js";
import { countEntities, documentName, recordRanges } from "./format.js";
import { documentLink } from "./log.js";

const status = new Status(byId("page-open"));
const proveForm = byId("prove-form");
const nextFile = latest();

let file;
let opening;

const purpose = () => ["purpose", byId("purpose").value];
const originalName = () => file.name.replace(/\.sealed$/, "");

function load([dropped]) {
  byId("opened").hidden = true;
  status.run(`Opening ${dropped.name}…`, async () => {
    opening = await getJSON("/v1/open", { files: [dropped], options: [purpose(), ["limit", SHOWN_RECORDS]], signal: nextFile() });
    file = dropped;
    draw();
  });
}

function part({ text, type, sealed: isSealed }) {
  if (isSealed) return sealed();
  return type ? mark(type, text) : text;
}

function draw() {
  const { records, types, erased, truncated } = opening;
  const values = records.flatMap((r) => r.entities);
  const withheld = records.reduce((sum, r) => sum + r.sealed, 0);
  const hasBody = types.includes(BODY);
  byId("opened-name").textContent = file.name;
  byId("opened-note").textContent = [
    "Verified against the ledger.",
    truncated && `These are the first ${SHOWN_RECORDS} records; the download has all.`,
    withheld > 0 || !hasBody ? `You may see ${values.length} of ${countEntities(values.length + withheld)}.` : "Nothing here is withheld from you.",
    erased && `The owner has erased ${recordRanges(erased)}.`,
  ].filter(Boolean).join(" ");
  fill(byId("opened-document"), hasBody
    ? h("div", { class: "text" }, records.map((r) => (r.parts ?? []).map(part)))
    : withoutBody(values, withheld));
  fill(byId("opened-types"), legend(values));
  fill(byId("opened-facts"), facts([
    ["Document", documentLink(documentName(opening.document))],
    ["Grant", h("code", {}, opening.grant)],
  ]));
  fill(proveForm.elements.type, typeOptions([...new Set(values.map((v) => v.type))]));
  proveForm.hidden = values.length === 0;
  byId("opened").hidden = false;
}

/** savedName adds an extension where the download is not in the original's format: a list of values, or a workbook or PDF as text. */
async function savedName(blob) {
  if (!opening.types.includes(BODY)) return `${originalName()}.json`;
  const signature = { pdf: "%PDF", xlsx: "PK" }[opening.format] ?? "";
  return (await blob.slice(0, 4).text()).startsWith(signature) ? originalName() : `${originalName()}.txt`;
}

onFiles(byId("open-file"), load);
byId("save-opened").addEventListener("click", () => status.run("Opening…", async () => {
  const blob = await getBlob("/v1/open", { files: [file], options: [purpose()] });
  download(blob, await savedName(blob));
}));
onSubmit(proveForm, ({ type }) => status.run("Making the proof…", async () => {
  download(await getBlob("/v1/prove", { files: [file], options: [purpose(), ["type", type.value]] }), `${originalName()}.proof`);
}));
