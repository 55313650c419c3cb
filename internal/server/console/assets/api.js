// The service's API. The token lives in this tab's session storage and in no cookie, so no other site can make use of it.

const tokenKey = "sealbook.token";

export const hasToken = () => sessionStorage.getItem(tokenKey) !== null;
export const setToken = (token) => sessionStorage.setItem(tokenKey, token);
export const forgetToken = () => sessionStorage.removeItem(tokenKey);

/** The signed-in member, as /v1/whoami describes it. */
export const session = {};

/** An ApiError carries the service's code, and the record at fault if there is one. */
export class ApiError extends Error {
  constructor({ error, code, record }) {
    super(error.replace(/^./, (first) => (code === "unreadable" || code === "denied" ? first : first.toUpperCase())));
    this.code = code;
    this.record = record;
  }
}

/** request posts a form if it has files, and else gets the path with the options as its query. Options are [name, value] pairs. */
export async function request(path, { files, options = [], headers, signal } = {}) {
  const init = { signal, headers: { Authorization: `Bearer ${sessionStorage.getItem(tokenKey)}`, ...headers } };
  if (files) {
    init.method = "POST";
    init.body = new FormData();
    for (const [name, value] of options) init.body.append(name, value);
    for (const file of files) init.body.append("file", file);
  } else {
    path += `?${new URLSearchParams(options)}`;
  }
  const response = await fetch(path, init).catch((error) => {
    throw error.name === "AbortError" ? error : new Error("The service did not answer, or the file could not be read.");
  });
  if (response.ok) return response;
  const error = new ApiError(await response.json().catch(() => ({ error: `the service answered ${response.status}` })));
  if (response.status === 401) dispatchEvent(new CustomEvent("unauthorized", { detail: error.message }));
  throw error;
}

export const getJSON = async (path, init) => (await request(path, init)).json();
export const getBlob = async (path, init) => (await request(path, init)).blob();
