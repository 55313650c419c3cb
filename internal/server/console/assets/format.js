// How values read on the page.

export const count = (n, one, many = `${one}s`) => `${n.toLocaleString("en")} ${n === 1 ? one : many}`;
export const countEntities = (n) => count(n, "entity", "entities");

/** when gives UTC, as the reports and the command line do. */
export const when = (time) => `${new Date(time).toISOString().slice(0, 19).replace("T", " ")} UTC`;

export const documentName = (id) => `${id.owner}/${id.id}`;
export const partyNames = (parties) => parties.map((p) => `${p.org} as ${p.role}`).join(", ");

/** recordRanges names record 0 as the header that it is. */
export function recordRanges(ranges) {
  const rows = ranges.filter((r) => r.to > 0).map((r) => (r.to === Math.max(r.from, 1) ? r.to : `${Math.max(r.from, 1)}–${r.to}`));
  const noun = rows.length === 1 && Number.isInteger(rows[0]) ? "record" : "records";
  return [ranges[0].from === 0 && "the header", rows.length > 0 && `${noun} ${rows.join(", ")}`].filter(Boolean).join(" and ");
}
