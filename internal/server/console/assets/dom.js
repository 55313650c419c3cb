// Building and wiring the page. Strings only ever become text nodes.

export const byId = (id) => document.getElementById(id);

/** h makes an element. An attribute named on… is a listener, and a false or null child or attribute is left out. */
export function h(tag, attributes = {}, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (value !== false && value != null) element.setAttribute(name, value);
  }
  return fill(element, children);
}

/** fill replaces an element's children, one by one, since there may be more than a call takes arguments. */
export function fill(element, ...children) {
  element.replaceChildren();
  for (const child of children.flat(Infinity)) {
    if (child !== false && child != null) element.append(child);
  }
  return element;
}

/** facts lists pairs of a name and a value, less those without a value. */
export function facts(pairs) {
  return h("dl", { class: "facts" }, pairs.map(([name, value]) => (value ? [h("dt", {}, name), h("dd", {}, value)] : null)));
}

export function table(columns, rows) {
  return h("div", { class: "scroll", tabindex: 0 },
    h("table", {},
      h("thead", {}, h("tr", {}, columns.map((name) => h("th", { scope: "col" }, name)))),
      h("tbody", {}, rows.map((cells) => h("tr", {}, cells)))));
}

/** A Status is the line that says what is under way, or why it failed. */
export class Status {
  constructor(container) {
    this.element = container.querySelector(".status");
  }

  say(text, failed = false) {
    this.element.textContent = text;
    this.element.classList.toggle("failed", failed);
  }

  /** run shows a text during some work, and then what the work returns or throws. */
  async run(text, work) {
    this.say(text);
    try {
      this.say((await work()) ?? "");
    } catch (error) {
      if (error.name !== "AbortError") this.say(error.message, true);
    }
  }
}

/** latest returns a source of abort signals, each of which ends the one before, so that no late answer replaces a newer one. */
export function latest() {
  let controller;
  return () => {
    controller?.abort();
    controller = new AbortController();
    return controller.signal;
  };
}

export function onSubmit(form, handle) {
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    handle(form.elements);
  });
}

/** onFiles calls handle with the files that are chosen in an input, or dropped anywhere on its page. */
export function onFiles(input, handle) {
  const zone = input.closest(".drop");
  const page = input.closest(".page");
  const take = (files) => {
    if (files.length === 0) return;
    zone.classList.add("used");
    handle(files);
  };
  input.addEventListener("change", () => {
    take([...input.files]);
    input.value = ""; // so that the same file can be chosen again
  });
  for (const name of ["dragover", "dragleave", "drop"]) {
    document.addEventListener(name, (event) => {
      event.preventDefault();
      zone.classList.toggle("over", name === "dragover");
      if (name === "drop" && !page.hidden) take([...event.dataTransfer.files]);
    });
  }
}

export function download(blob, name) {
  const url = URL.createObjectURL(blob);
  h("a", { href: url, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(url), 60_000);
}
