// Calls to the server. Each one also tells the model whether the server is there.
import { toJson } from "./changes.js";
import { model, update } from "./model.js";

/** @typedef {Record<string, string | number | boolean | null | undefined>} Parameters */

const PATIENCE_MS = 3000;
/** A write is never given up: a program that was paused may still carry it out. */
const READ_TIMEOUT_MS = 30_000;

export class ServerError extends Error {
  /**
   * @param {string} code One of the server's, or "unreachable".
   * @param {string} message
   * @param {number} [status]
   */
  constructor(code, message, status) {
    super(message);
    this.code = code;
    this.status = status;
  }
}

/**
 * @param {unknown} error
 * @param {string[]} codes
 * @returns {error is ServerError}
 */
export const failedWith = (error, ...codes) =>
  error instanceof ServerError && codes.includes(error.code);

/** @param {unknown} error */
export const messageOf = (error) =>
  (error instanceof Error ? error.message : String(error)).replace(/^body:\d+:\d+: /, "");

/** @param {string} token */
export const setToken = (token) => sessionStorage.setItem("token", token);

/**
 * Both may hold any text. Empty parameters are left out.
 * @param {string[]} segments
 * @param {Parameters} parameters
 */
export function address(segments, parameters = {}) {
  const given = Object.entries(parameters).filter(([, value]) => value);
  const query = new URLSearchParams(given.map(([name, value]) => [name, String(value)]));
  return segments.map(encodeURIComponent).join("/") + (given.length > 0 ? `?${query}` : "");
}

/**
 * @param {string} method
 * @param {string} url
 * @param {unknown} [body]
 * @returns {Promise<{answer: any, headers: Headers}>}
 */
export async function request(method, url, body) {
  const reads = method === "GET";
  if (!reads && model.connection !== "online") {
    throw new ServerError("unreachable", "The program is not answering, so this was not sent.");
  }
  const token = sessionStorage.getItem("token");
  const watch = setTimeout(() => update({ connection: "waiting" }), PATIENCE_MS);
  let response, answer;
  try {
    response = await fetch(url, {
      method,
      headers: token ? { Authorization: `Bearer ${token}` } : {},
      body: body === undefined ? undefined : toJson(body),
      signal: reads ? AbortSignal.timeout(READ_TIMEOUT_MS) : null,
    });
    answer = response.status === 204 ? null : await response.json();
  } catch {
    update({ connection: "offline" });
    throw new ServerError("unreachable", "The program did not answer.");
  } finally {
    clearTimeout(watch);
  }
  const connection = response.status === 401 ? "locked" : "online";
  if (model.connection !== connection) update({ connection });
  if (!response.ok) throw new ServerError(answer.error.code, answer.error.message, response.status);
  return { answer, headers: response.headers };
}

/**
 * @param {string[]} segments
 * @param {Parameters} [parameters]
 */
export const get = async (segments, parameters) =>
  (await request("GET", address(segments, parameters))).answer;

/**
 * Null if there is no such thing.
 * @param {string[]} segments
 * @param {Parameters} [parameters]
 */
export async function find(segments, parameters) {
  try {
    return await get(segments, parameters);
  } catch (error) {
    if (error instanceof ServerError && (error.status === 404 || error.code === "bad_id")) return null;
    throw error;
  }
}
