import { isObject } from "./canonical.js";

export type Guard<T> = (value: unknown) => value is T;
export type Guarded<G> = G extends Guard<infer T> ? T : never;
type Members = Record<string, Guard<unknown>>;
type AllGuarded<M> = { -readonly [K in keyof M]: Guarded<M[K]> };

export const isString = (value: unknown): value is string => typeof value === "string";
export const isBoolean = oneOf(true, false);
export const isCount = (value: unknown): value is number => Number.isSafeInteger(value) && (value as number) >= 0;
export const isHash = matching(/^[0-9a-f]{96}$/);
export const isTime = matching(/^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d{6}Z$/);
export const isName = matching(/^[A-Za-z0-9(][A-Za-z0-9._+()-]{0,127}$/);

// Before one "=" two bits are spare and before two four are; the only spelling has them zero.
const isBase64 = matching(/^[A-Za-z0-9+/]*(?:[AEIMQUYcgkosw048]=|[AQgw]==)?$/);
export const isBytes = (value: unknown): value is string => isBase64(value) && value.length % 4 === 0;

export function bytesOfLength(length: number): Guard<string> {
  return (value): value is string => isBytes(value) && decodedLength(value) === length;
}

export function decodedLength(base64: string): number {
  return (base64.length / 4) * 3 - (base64.endsWith("==") ? 2 : base64.endsWith("=") ? 1 : 0);
}

export function fromBase64(base64: string): Uint8Array {
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let at = 0; at < text.length; at++) bytes[at] = text.charCodeAt(at);
  return bytes;
}

export function matching(pattern: RegExp): Guard<string> {
  return (value): value is string => typeof value === "string" && pattern.test(value);
}

export function oneOf<const T extends readonly unknown[]>(...allowed: T): Guard<T[number]> {
  return (value): value is T[number] => allowed.includes(value);
}

export function arrayOf<T>(element: Guard<T>): Guard<T[]> {
  return (value): value is T[] => Array.isArray(value) && value.every(element);
}

export function sized<T>(element: Guard<T>, least: number, most: number): Guard<T[]> {
  return where(arrayOf(element), ({ length }) => least <= length && length <= most);
}

/** An object with any members, whose values are all of one type. */
export function objectOf<T>(member: Guard<T>): Guard<Record<string, T>> {
  return (value): value is Record<string, T> => isObject(value) && Object.values(value).every(member);
}

export function tuple<const G extends readonly Guard<unknown>[]>(...elements: G): Guard<AllGuarded<G>> {
  return (value): value is AllGuarded<G> =>
    Array.isArray(value) && value.length === elements.length && elements.every((guard, at) => guard(value[at]));
}

/** A member that may be absent. JSON has no undefined, so null does not pass. */
export function optional<T>(guard: Guard<T>): Guard<T | undefined> {
  return (value): value is T | undefined => value === undefined || guard(value);
}

export function emptyOr(guard: Guard<string>): Guard<string> {
  return (value): value is string => value === "" || guard(value);
}

/** A guard, and a further condition on what passes it. */
export function where<T>(guard: Guard<T>, holds: (value: T) => boolean): Guard<T> {
  return (value): value is T => guard(value) && holds(value);
}

/** An object with these members and no other. */
export function exactly<M extends Members>(members: M): Guard<AllGuarded<M>> {
  return (value): value is AllGuarded<M> =>
    isObject(value) &&
    Object.keys(value).every((name) => Object.hasOwn(members, name)) &&
    Object.entries(members).every(([name, guard]) => guard(value[name]));
}
