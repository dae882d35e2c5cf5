import { isHash } from "../core/guards.js";

const maxVotes = 64;

/** Who stands behind a held request: the operator's mandate, and each person's vote with theirs. */
export class Backing {
  mandate = "";
  readonly votes = new Map<string, string>();

  answer(mandate: string, rejected: boolean): void {
    this.mandate = asId(mandate);
    if (rejected) this.votes.clear();
  }

  vote(person: string, yes: boolean, mandate: string): void {
    if (!yes) this.votes.clear();
    else if (this.votes.has(person) || this.votes.size < maxVotes) this.votes.set(person, asId(mandate));
  }
}

/** Only a hash can name a mandate, so no longer text is kept. */
function asId(mandate: string): string {
  return isHash(mandate) ? mandate : "";
}
