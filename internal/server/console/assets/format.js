// How values read on the page.

export const count = (n, one, many = `${one}s`) => `${n.toLocaleString("en")} ${n === 1 ? one : many}`;
export const countEntities = (n) => count(n, "entity", "entities");

/** when gives UTC, as the reports and the command line do. */
export const when = (time) => `${new Date(time).toISOString().slice(0, 19).replace("T", " ")} UTC`;

export const documentName = (id) => `${id.owner}/${id.id}`;
export const partyNames = (parties) => parties.map((p) => `${p.org} as ${p.role}`).join(", ");

export function recordRanges(ranges) {
  const one = ranges.length === 1 && ranges[0].from === ranges[0].to;
  return (one ? "record " : "records ") + ranges.map((r) => (r.from === r.to ? r.from : `${r.from}–${r.to}`)).join(", ");
}
