/** What is known about one tree in one round of an outcome. Its strings are keys. */
export class Round {
  clear = false;
  readonly passedChecks = new Set<string>();
  /** Each packet's questions, until it is judged. */
  private readonly packets = new Map<string, Set<string> | "judged">();
  /** For each question that was asked, how many packets ask it and have not passed it. A gate then need not walk the packets. */
  private readonly doubts = new Map<string, number>();
  private questionStrings = 0;

  constructor(
    readonly tree: string,
    readonly id: string,
  ) {}

  get weight(): number {
    return this.passedChecks.size + this.packets.size + this.questionStrings;
  }

  check(name: string, passed: boolean): void {
    if (passed) {
      this.passedChecks.add(name);
    } else {
      this.passedChecks.delete(name);
      this.clear = false;
    }
  }

  ask(packet: string, questions: string[]): void {
    if (this.packets.has(packet)) return;
    const distinct = new Set(questions);
    this.packets.set(packet, distinct);
    this.questionStrings += questions.length;
    for (const question of distinct) this.addDoubt(question, 1);
  }

  /** Tells whether the packet was there to be judged. */
  judge(packet: string, passed: string[]): boolean {
    const questions = this.packets.get(packet);
    if (!questions || questions === "judged") return false;
    for (const question of passed) if (questions.delete(question)) this.addDoubt(question, -1);
    this.packets.set(packet, "judged");
    return true;
  }

  standingOf(question: string): "unasked" | "passed" | "in-doubt" {
    const doubts = this.doubts.get(question);
    if (doubts === undefined) return "unasked";
    return doubts === 0 ? "passed" : "in-doubt";
  }

  private addDoubt(question: string, change: number): void {
    this.doubts.set(question, (this.doubts.get(question) ?? 0) + change);
  }
}
