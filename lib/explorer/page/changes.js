// The fields in which two values differ. A struct changes field by field, as a PATCH does, and
// anything else as a whole.

/**
 * @typedef {object} Change
 * @property {string[]} at The names of the fields that lead to it.
 * @property {any} from
 * @property {any} to
 *
 * @typedef {"from" | "to"} Side
 */

/**
 * As JSON.stringify, which alone would write -0 as 0.
 * @param {unknown} value
 */
export const toJson = (value) =>
  JSON.stringify(value, (_, part) => (Object.is(part, -0) ? "-0.0" : part));

/**
 * A number that has been typed is text, and is the same as the number that reads so.
 * @param {unknown} value
 */
const asTyped = (value) => JSON.stringify(JSON.parse(toJson(value ?? null)),
  (_, part) => (typeof part === "number" ? String(part) : part));

/**
 * @param {unknown} one
 * @param {unknown} other
 */
const same = (one, other) => asTyped(one) === asTyped(other);

/**
 * @param {(type: any) => Record<string, any> | undefined} fieldsOf
 * @param {any} type
 * @param {any} from
 * @param {any} to
 * @returns {Change[]}
 */
export function changesBetween(fieldsOf, type, from, to) {
  const fields = fieldsOf(type);
  if (!fields) return same(from, to) ? [] : [{ at: [], from, to }];
  return Object.entries(fields).flatMap(([name, inner]) =>
    changesBetween(fieldsOf, inner, from[name], to[name])
      .map((change) => ({ ...change, at: [name, ...change.at] })));
}

/**
 * @param {any} value
 * @param {string[]} at
 * @returns {any}
 */
export const partAt = (value, at) => at.reduce((part, name) => part?.[name], value);

/**
 * @param {any} value
 * @param {string[]} at
 * @param {any} part
 * @returns {any}
 */
const withPart = (value, [name, ...rest], part) =>
  (name === undefined ? part : { ...value, [name]: withPart(value?.[name], rest, part) });

/**
 * A copy of `value` with one side of each change. Of `undefined`, that is the body of a PATCH.
 * @param {any} value
 * @param {Change[]} changes
 * @param {Side} side
 * @returns {any}
 */
export const overlay = (value, changes, side) =>
  changes.reduce((whole, change) => withPart(whole, change.at, change[side]), value);

/**
 * The changes whose field someone else has given another value.
 * @param {any} current
 * @param {Change[]} changes
 */
export const conflictsWith = (current, changes) => changes.filter(({ at, from, to }) =>
  !same(partAt(current, at), from) && !same(partAt(current, at), to));
