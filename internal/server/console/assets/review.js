// A document under review: what was detected, and the participant's corrections.
// Offsets here count UTF-16 units, as strings do. The API's count code points.

const codePoints = (text, offset) => [...text.slice(0, offset)].length;
const overlap = (a, b) => a.start < b.end && b.start < a.end;

class Field {
  constructor({ path, label, text }, record, index, entities) {
    Object.assign(this, { path, label, text, record, index });
    const units = [0];
    for (const character of text) units.push(units.at(-1) + character.length);
    this.detected = entities.map((e) => ({ type: e.type, start: units[e.start], end: units[e.end] }));
    this.entities = this.detected;
  }

  get corrected() {
    return JSON.stringify(this.entities) !== JSON.stringify(this.detected);
  }

  wasDetected(entity) {
    return this.detected.some((e) => e.type === entity.type && e.start === entity.start && e.end === entity.end);
  }

  /** put adds an entity in place of any that it overlaps. */
  put({ type, start, end }) {
    const entity = { type, start, end };
    this.entities = [...this.entities.filter((e) => !overlap(e, entity)), entity].sort((a, b) => a.start - b.start);
  }

  remove(entity) {
    this.entities = this.entities.filter((e) => e !== entity);
  }

  textOf(span) {
    return this.text.slice(span.start, span.end);
  }

  /** occurrences returns where a text stands in the field, other than as part of a longer word or number. */
  occurrences(text) {
    const inWord = (character = "") => /[\p{Script=Latin}\d]/u.test(character);
    const spans = [];
    for (let start = this.text.indexOf(text); start >= 0; start = this.text.indexOf(text, start + text.length)) {
      const end = start + text.length;
      const joined = (inWord(this.text[start - 1]) && inWord(text[0])) || (inWord(text.at(-1)) && inWord(this.text[end]));
      if (!joined) spans.push({ start, end });
    }
    return spans;
  }

  inCodePoints(span) {
    return { start: codePoints(this.text, span.start), end: codePoints(this.text, span.end) };
  }

  /** example is a line for teach. A mark that was taken away has the label NONE, since mere absence teaches nothing. */
  example() {
    const removed = this.detected.filter((old) => !this.entities.some((e) => overlap(e, old)));
    const spans = [...this.entities, ...removed.map((e) => ({ ...e, type: "NONE" }))].sort((a, b) => a.start - b.start);
    return { text: this.text, entities: spans.map((e) => ({ ...this.inCodePoints(e), label: e.type })) };
  }
}

export class Review {
  constructor({ records, truncated }) {
    this.truncated = truncated;
    this.records = records.map(({ record, fields, entities }) => {
      const byField = Map.groupBy(entities, (e) => e.field);
      return { record, fields: fields.map((f, i) => new Field(f, record, i, byField.get(i) ?? [])) };
    });
    this.fields = this.records.flatMap((r) => r.fields);
  }

  values() {
    return this.fields.flatMap((f) => f.entities.map((e) => ({ record: f.record, path: f.path, type: e.type, text: f.textOf(e) })));
  }

  /** corrections returns the corrected records as /v1/submit takes them. */
  corrections() {
    return this.records.filter((r) => r.fields.some((f) => f.corrected)).map(({ record, fields }) => ({
      record,
      entities: fields.flatMap((f) => f.entities.map((e) => ({ type: e.type, field: f.index, text: f.textOf(e), ...f.inCodePoints(e) }))),
    }));
  }

  examples() {
    return this.fields.filter((f) => f.corrected).map((f) => `${JSON.stringify(f.example())}\n`);
  }
}
