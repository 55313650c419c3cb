// Correcting a review by pointer or keyboard. The marks share one tab stop, and the arrow keys move among them.

import { session } from "./api.js";
import { byId, fill, h, onSubmit, Status } from "./dom.js";
import { mark, typeName, typeOptions } from "./entities.js";
import { cut, layOut } from "./layout.js";

const container = byId("review-document");
const dialog = byId("entity-dialog");
const form = byId("entity-form");
const status = new Status(form);

/** shown gives the field of each element of text, and the field and entity of each mark. */
const shown = new WeakMap();
let review;
let onChange;
/** target is what the dialog is about: a field with its entity or a selected span, or nothing yet. */
let target = {};

const marks = () => [...container.querySelectorAll("mark[role=button]")];

/** edit shows a review for correction, and calls changed after each one. */
export function edit(current, changed) {
  [review, onChange] = [current, changed];
  fill(container, layOut(review.records, (tag, field) => {
    const element = h(tag, { class: "text" }, cut(field, (entity) => button(field, entity)));
    shown.set(element, { field });
    return element;
  }));
  marks()[0]?.setAttribute("tabindex", 0);
}

function button(field, entity) {
  const text = field.textOf(entity);
  const element = mark(entity.type, text, {
    role: "button", tabindex: -1, class: !field.wasDetected(entity) && "corrected", "aria-label": `${text}, ${typeName(entity.type)}`,
  });
  shown.set(element, { field, entity });
  return element;
}

function focusMark(element) {
  if (!element) return;
  container.querySelector("mark[tabindex='0']")?.setAttribute("tabindex", -1);
  element.tabIndex = 0;
  element.focus();
}

/** selection returns the field and span that are selected, if they lie in one field. */
function selection() {
  const selected = getSelection();
  if (selected.isCollapsed) return {};
  const range = selected.getRangeAt(0);
  const within = range.commonAncestorContainer;
  const element = (within instanceof Element ? within : within.parentElement).closest(".text");
  if (!shown.has(element)) return {};
  const before = new Range();
  before.setStart(element, 0);
  before.setEnd(range.startContainer, range.startOffset);
  const start = before.toString().length;
  return { field: shown.get(element).field, span: { start, end: start + range.toString().length } };
}

function openDialog({ field, entity, span = entity }) {
  target = { field, entity, span };
  byId("entity-title").textContent = entity ? "Correct this entity" : "Mark text as an entity";
  byId("entity-remove").hidden = !entity;
  form.elements.text.value = span ? field.textOf(span) : "";
  fill(form.elements.type, typeOptions(session.types));
  form.elements.type.value = entity?.type ?? session.types[0];
  status.say(span ? "" : "Every place where this text stands will be marked.");
  dialog.showModal();
  form.elements[span ? "type" : "text"].focus();
}

/** places returns where the dialog's text is to be marked: at or over the target if there is one, and else everywhere. */
function places(typed) {
  const { field, span } = target;
  const text = typed.trim();
  if (text === "") return [];
  if (!span) return review.fields.flatMap((f) => f.occurrences(text).map((s) => [f, s]));
  // A text area turns every line end into a line feed, so an unchanged text may no longer occur.
  const original = field.textOf(span);
  if (original.trim().replace(/\r\n?/g, "\n") === text) {
    const start = span.start + original.length - original.trimStart().length;
    return [[field, { start, end: start + original.trim().length }]];
  }
  return field.occurrences(text).filter((s) => s.start < span.end && span.start < s.end).slice(0, 1).map((s) => [field, s]);
}

/** commit redraws the document and puts the focus on the mark at or after a place. */
function commit(field, start) {
  dialog.close();
  onChange();
  const position = review.fields.indexOf(field);
  const follows = ({ field: f, entity }) => (f === field ? entity.start >= start : review.fields.indexOf(f) > position);
  const all = marks();
  focusMark(all.find((element) => follows(shown.get(element))) ?? all.at(-1));
}

function save({ text, type }) {
  const found = places(text.value);
  if (found.length === 0) {
    status.say(target.span ? "That text does not stand at this place." : "That text is not in the document.", true);
    return;
  }
  if (target.entity) target.field.remove(target.entity);
  for (const [field, span] of found) field.put({ type: type.value, ...span });
  commit(found[0][0], found[0][1].start);
}

function remove({ field, entity }) {
  field.remove(entity);
  commit(field, entity.start);
}

function onKey(event) {
  if (!event.target.matches("mark[role=button]")) return;
  const all = marks();
  const at = all.indexOf(event.target);
  const next = { ArrowRight: at + 1, ArrowDown: at + 1, ArrowLeft: at - 1, ArrowUp: at - 1, Home: 0, End: all.length - 1 }[event.key];
  if (next !== undefined) focusMark(all[next]);
  else if (event.key === "Enter" || event.key === " ") openDialog(shown.get(event.target));
  else if (event.key === "Delete" || event.key === "Backspace") remove(shown.get(event.target));
  else return;
  event.preventDefault();
}

container.addEventListener("keydown", onKey);
container.addEventListener("click", (event) => {
  if (event.target.matches("mark[role=button]") && getSelection().isCollapsed) openDialog(shown.get(event.target));
});
byId("mark-text").addEventListener("mousedown", (event) => event.preventDefault()); // keeps the selection
byId("mark-text").addEventListener("click", () => openDialog(selection()));
byId("entity-cancel").addEventListener("click", () => dialog.close());
byId("entity-remove").addEventListener("click", () => remove(target));
onSubmit(form, save);
