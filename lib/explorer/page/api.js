// Calls to the server, and what it last said of itself.

export const session = { health: null, schema: null };

export class ApiError extends Error {
  constructor({ status, code, message }) {
    super(message);
    this.status = status;
    this.code = code;
  }
}

export const setToken = (token) => sessionStorage.setItem("token", token);

/** As JSON.stringify, which alone would write -0 as 0. */
export const toJson = (value) =>
  JSON.stringify(value, (_, part) => (Object.is(part, -0) ? "-0.0" : part));

/** `segments` and `parameters` may hold any text. Empty parameters are left out. */
export function address(segments, parameters = {}) {
  const given = Object.entries(parameters).filter(([, value]) => value);
  const query = given.length ? `?${new URLSearchParams(given)}` : "";
  return segments.map(encodeURIComponent).join("/") + query;
}

async function request(method, url, body) {
  const token = sessionStorage.getItem("token");
  const response = await fetch(url, {
    method,
    headers: token ? { Authorization: `Bearer ${token}` } : {},
    body: body === undefined ? undefined : toJson(body),
  });
  if (response.status === 204) return null;
  const answer = await response.json();
  if (!response.ok) throw new ApiError(answer.error);
  return answer;
}

export const get = (segments, parameters) => request("GET", address(segments, parameters));

/** Whether it is taken or not, the page then looks again: a hook may have changed anything. */
export async function send(method, segments, body) {
  try {
    return await request(method, address(segments), body);
  } finally {
    setTimeout(() => dispatchEvent(new Event("edited")));
  }
}

/** Null if it has gone. */
export async function find(segments, parameters) {
  try {
    return await get(segments, parameters);
  } catch (error) {
    if (error.status === 404) return null;
    throw error;
  }
}

/** Wraps an async `load`, so that `show` never gets an answer that a later call has overtaken. */
export function latest(load, show) {
  let calls = 0;
  return async () => {
    const call = ++calls;
    const answer = await load();
    if (call === calls) show(answer);
  };
}
