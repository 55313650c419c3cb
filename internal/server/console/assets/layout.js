// Laying out a document's fields: prose as it is, a tree as a list, and like records as a table.

import { facts, h, table } from "./dom.js";

const MAX_COLUMNS = 40;
/** A field with a longer path goes by its own name alone. */
const MAX_PATH = 48;

/** title never gives a label that the path hides: a key or header that is an entity shows only where it can be sealed. */
const title = ({ path, label }) => (path.length > MAX_PATH && label && path.includes(label) ? label : path);

/** cut returns a field's text with each entity replaced by what show makes of it. */
export function cut(field, show) {
  let at = 0;
  const pieces = field.entities.flatMap((entity) => {
    const before = field.text.slice(at, entity.start);
    at = entity.end;
    return [before, show(entity)];
  });
  return [...pieces, field.text.slice(at)];
}

/** layOut shows records, with each field in an element that element(tag, field) makes. */
export function layOut(records, element) {
  const rows = records.filter((r) => r.record > 0);
  const columns = new Map(rows.flatMap((r) => r.fields.map((f) => [f.path, title(f)])));
  const isTable = rows.length > 1 && columns.size <= MAX_COLUMNS &&
    rows.every((r) => new Set(r.fields.map((f) => f.path)).size === r.fields.length);
  if (!isTable) {
    return records.map((r) => [records.length > 1 && h("h2", {}, r.record ? `Record ${r.record}` : "Header"), list(r, element)]);
  }
  const cells = (r) => [...columns.keys()].map((path) => {
    const field = r.fields.find((f) => f.path === path);
    return field ? element("td", field) : h("td");
  });
  return [
    records.filter((r) => r.record === 0).map((r) => list(r, element)),
    table(["Record", ...columns.values()], rows.map((r) => [h("td", {}, r.record), cells(r)])),
  ];
}

function list({ fields }, element) {
  if (fields.length === 1 && !fields[0].path) return element("div", fields[0]);
  return facts(fields.map((f) => [h("span", { title: f.path }, title(f)), element("div", f)]));
}
