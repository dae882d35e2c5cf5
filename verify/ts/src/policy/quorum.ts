/** How many people must approve, which is zero for no quorum, and whether the machine's owner is left out of them. */
export interface Quorum {
  readonly approvers: number;
  readonly independent: boolean;
}

export const noQuorum: Quorum = { approvers: 0, independent: false };

export function stricter(one: Quorum, other: Quorum): Quorum {
  if (other.approvers === 0) return one;
  return { approvers: Math.max(one.approvers, other.approvers), independent: one.independent || other.independent };
}
