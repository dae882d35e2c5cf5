import { matching } from "../core/guards.js";

const decimals = 18;

export const isAmount = matching(/^(?:0|[1-9][0-9]{0,23})(?:\.[0-9]{1,18})?$/);

/** An amount's exact value, in units of its last possible decimal. */
export function units(amount: string): bigint {
  const [whole = "", fraction = ""] = amount.split(".");
  return BigInt(whole + fraction.padEnd(decimals, "0"));
}
