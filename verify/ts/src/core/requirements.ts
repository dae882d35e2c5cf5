import { NoReport } from "./codes.js";
import { type Guard, isHash, isName } from "./guards.js";
import { type Custody, isCustody } from "./shapes.js";

export const settingNames = ["at", "max-age", "tenant", "scope", "custody", "code"] as const;

/** The options as a person wrote them. */
export type Settings = Partial<Record<(typeof settingNames)[number], string>>;

export interface Requirements {
  /** The bounds on the checkpoint's time, both included. */
  earliest: string;
  latest: string;
  tenant: string | undefined;
  scope: string | undefined;
  custody: Custody[] | undefined;
  code: string | undefined;
}

const minute = 60_000;
const units: Record<string, number> = { s: 1000, m: minute, h: 60 * minute, d: 24 * 60 * minute };
const rfc3339 = /^(\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d)(?:\.(\d{1,3}))?(Z|[+-](?:[01]\d|2[0-3]):[0-5]\d)$/;

export function parseRequirements(settings: Settings, now: number): Requirements {
  const at = settings.at === undefined ? now : parseInstant(settings.at);
  const age = settings["max-age"];
  return {
    earliest: age === undefined ? "" : asTime(at - parseAge(age)),
    latest: asTime(at + 5 * minute),
    tenant: ifGiven(settings.tenant, isName, "The tenant must be a name: up to 128 letters, digits and ._+()-."),
    scope: settings.scope,
    custody: settings.custody?.split(",").map((custody) => {
      if (isCustody(custody)) return custody;
      throw new NoReport("Each custody must be file, passphrase or offline.");
    }),
    code: ifGiven(settings.code, isHash, "The code identity must be 96 lower-case hexadecimal digits."),
  };
}

function ifGiven(value: string | undefined, guard: Guard<string>, complaint: string): string | undefined {
  if (value === undefined || guard(value)) return value;
  throw new NoReport(complaint);
}

function parseInstant(text: string): number {
  const [, clock = "", fraction = "", zone = ""] = rfc3339.exec(text) ?? [];
  const asUtc = new Date(`${clock}Z`);
  // Date turns 30 February into March, so the fields must survive a round trip.
  if (clock < "1970" || clock >= "9999" || Number.isNaN(asUtc.getTime()) || !asUtc.toISOString().startsWith(clock)) {
    throw new NoReport("The time must be RFC 3339 with at most three decimals and a year from 1970 to 9998, such as 2027-01-04T09:30:00Z.");
  }
  return Date.parse(`${clock}.${fraction.padEnd(3, "0")}${zone}`);
}

function parseAge(text: string): number {
  const [, count, unit = ""] = /^([1-9]\d{0,4})([smhd])$/.exec(text) ?? [];
  const length = units[unit];
  if (length === undefined) throw new NoReport("The greatest age must be a whole number from 1 to 99999 and s, m, h or d, such as 12h.");
  return Number(count) * length;
}

function asTime(instant: number): string {
  return new Date(instant).toISOString().replace("Z", "000Z");
}
