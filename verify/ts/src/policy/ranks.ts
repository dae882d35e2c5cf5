/** Verdicts, from the most generous to the strictest. */
export const ranks = { allow: 0, contain: 1, low: 2, medium: 3, high: 4, deny: 5 } as const;

export function riskRank(risk: unknown): number | undefined {
  return risk === "low" || risk === "medium" || risk === "high" ? ranks[risk] : undefined;
}

export function recordedRank(verdict: "allow" | "contain" | "review" | "deny", risk: string): number {
  return verdict === "review" ? (riskRank(risk) ?? ranks.deny) : ranks[verdict];
}
