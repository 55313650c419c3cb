// How entities look, wherever they are shown.

import { h, table } from "./dom.js";
import { countEntities } from "./format.js";

/** BODY is the key type of the text between the entities. */
export const BODY = "BODY";

/** SHOWN_RECORDS is how much of a long document the console shows. */
export const SHOWN_RECORDS = 200;

const families = {
  party: { PERSON: "Person", ORGANIZATION: "Organisation" },
  place: { LOCATION: "Location", ADDRESS: "Address", GEO_COORDINATE: "Coordinates" },
  contact: { PHONE_NUMBER: "Phone", EMAIL_ADDRESS: "Email", URL: "URL", IP_ADDRESS: "IP address" },
  money: { MONEY: "Money", PERCENT: "Percent" },
  payment: { IBAN_CODE: "IBAN", BIC: "BIC", BANK_ACCOUNT: "Bank account", CREDIT_CARD: "Card", CREDENTIAL: "Credential" },
  identifier: {
    NATIONAL_ID: "National ID", US_SSN: "US SSN", TAX_ID: "Tax ID", COMPANY_ID: "Company ID", DOCUMENT_NUMBER: "Document no.",
    CONTAINER_NUMBER: "Container", GS1_ID: "GS1 ID", LICENSE_PLATE: "Licence plate",
  },
  other: { DATE_TIME: "Date", QUANTITY: "Quantity", ATTACHMENT: "Attachment", [BODY]: "Text between entities" },
};

const known = new Map(Object.entries(families).flatMap(
  ([family, names]) => Object.entries(names).map(([type, name]) => [type, { family, name }])));

const familyOf = (type) => known.get(type)?.family ?? "other";
export const typeName = (type) => known.get(type)?.name ?? type;

export const typeOptions = (types) => types.map((type) => h("option", { value: type }, typeName(type)));

/** mark highlights a value. The style sheet draws its tag, which is thus no part of a selection. */
export function mark(type, text, attributes) {
  return h("mark", { "data-family": familyOf(type), "data-type": type, "data-tag": typeName(type), ...attributes }, text);
}

export const sealed = () => h("span", { class: "sealed" }, "Sealed");

/** legend counts entities by type, the commonest first. */
export function legend(entities) {
  return [...Map.groupBy(entities, (e) => e.type)]
    .sort(([, a], [, b]) => b.length - a.length)
    .map(([type, all]) => h("li", { class: "chip", "data-family": familyOf(type) }, typeName(type), h("b", {}, all.length)));
}

/** valueList shows entities without the text around them. */
export function valueList(values) {
  if (values.length === 0) return null;
  const hasRecords = values.some((v) => v.record !== 1);
  const hasPaths = values.some((v) => v.path);
  return table([hasRecords && "Record", hasPaths && "Field", "Value"].filter(Boolean), values.map((v) => [
    hasRecords && h("td", {}, v.record),
    hasPaths && h("td", {}, h("code", {}, v.path)),
    h("td", { class: "text" }, mark(v.type, v.text)),
  ]));
}

/** withoutBody is what a reader gets who may see some values, but neither the text around them nor some others. */
export function withoutBody(values, others) {
  const rest = others > 0 ? `${countEntities(others)} and all other text` : "all other text";
  return [h("p", { class: "sealed withheld" }, `Sealed: ${rest}`), valueList(values)];
}
