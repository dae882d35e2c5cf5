import type { Hasher } from "../core/hash.js";
import type { Findings } from "./findings.js";
import { Recent } from "./recent.js";
import type { Decision, RecordOf } from "./records.js";

interface Call {
  noted: number;
  permitted: boolean;
  footprint: string | undefined;
  boundForBox: boolean;
  unseen: boolean;
}

interface Action {
  noted: number;
  shell: boolean;
  boxed: boolean;
  prompted: boolean;
  spent: boolean;
  permits: number;
}

interface OfCall {
  index: number;
  run: string;
  call: string;
}

interface OfAction extends OfCall {
  actionHash: string;
}

/** Follows each call from its decision to its execution and result. */
export class Calls {
  undecided = 0;
  unseen = 0;
  unfinished = 0;
  private readonly calls = new Recent<Call>(() => ({ noted: 0, permitted: false, footprint: undefined, boundForBox: false, unseen: false }));
  private readonly actions = new Recent<Action>(() => ({ noted: 0, shell: false, boxed: false, prompted: false, spent: false, permits: 0 }));
  /** How many commands each call has running, if any. */
  private readonly running = new Map<string, number>();

  constructor(
    private readonly hasher: Hasher,
    private readonly findings: Findings,
  ) {}

  get runningCalls(): number {
    return this.running.size;
  }

  footprint({ effects }: Decision): string {
    return this.hasher.key(JSON.stringify(effects.map(({ kind, target }) => [kind, target])));
  }

  decision(decision: Decision): void {
    const { call, action } = this.note(decision);
    const { shell, boxed } = decision;
    // What was permitted in the box must not be spent outside it.
    if (action.shell !== shell || action.boxed !== boxed) Object.assign(action, { shell, boxed, permits: 0, prompted: false });
    const route = decision.verdict === "review" ? decision.route : undefined;
    if (route === "prompted") {
      if (decision.risk === "high") this.findings.about(decision, "risk-too-high");
      action.prompted = true;
    } else if (route === "continued") {
      this.continueParent(decision);
      call.permitted = true;
      call.footprint = undefined;
    } else if (decision.verdict === "allow" || decision.verdict === "contain") {
      permit(call, action, this.footprint(decision));
      call.boundForBox = decision.verdict === "contain";
    }
  }

  /** Lets a call have a result, without letting Writ start anything for it. */
  permitCall(record: OfCall): void {
    this.calls.note(this.callKey(record), record.index).permitted = true;
  }

  /** Permits the action of a use, and sets its call's footprint if there is one to set. */
  permitUse(use: OfAction, footprint: string | undefined): void {
    const { call, action } = this.note(use);
    permit(call, action, footprint);
  }

  /** Takes the mark from an action that was put to the agent's prompt, and tells whether it had it. */
  takePrompt(answer: OfAction): boolean {
    const action = this.actions.get(this.actionKey(answer), answer.index);
    if (!action?.prompted) return false;
    action.prompted = false;
    return true;
  }

  execution(record: RecordOf<"execution">): void {
    const action = this.actions.get(this.actionKey(record), record.index);
    if (action && action.permits > 0) {
      if (record.boxed !== action.boxed) this.findings.about(record, "wrong-containment");
      action.permits--;
      action.spent = true;
    } else {
      this.findings.about(record, action?.spent ? "executed-twice" : "execution-without-permit");
    }
    const key = this.callKey(record);
    this.running.set(key, (this.running.get(key) ?? 0) + 1);
    const call = this.calls.get(key, record.index);
    if (!call) return;
    // A command in the background reports before it starts.
    if (call.unseen) this.unseen--;
    call.boundForBox = call.unseen = false;
  }

  exit(record: RecordOf<"exit">): void {
    const key = this.callKey(record);
    const commands = this.running.get(key);
    if (commands === undefined) {
      this.findings.about(record, "exit-without-execution");
      return;
    }
    if (commands > 1) this.running.set(key, commands - 1);
    else this.running.delete(key);
    this.permitCall(record);
  }

  result(record: RecordOf<"result">, runIsWatched: boolean): void {
    const call = this.calls.get(this.callKey(record), record.index);
    if (!call) {
      if (runIsWatched) this.findings.about(record, "result-without-decision");
      else this.undecided++;
      return;
    }
    if (!call.permitted) this.findings.about(record, "ran-unpermitted");
    if (call.boundForBox && !call.unseen) {
      call.unseen = true;
      this.unseen++;
    }
    call.boundForBox = false;
  }

  abandonRunning(): void {
    for (const commands of this.running.values()) this.unfinished += commands;
    this.running.clear();
  }

  private continueParent(decision: Decision): void {
    const parent = this.calls.get(this.hasher.key(decision.run, decision.parent), decision.index);
    if (decision.shell || parent?.footprint !== this.footprint(decision)) this.findings.about(decision, "false-continuation");
    if (parent) parent.footprint = undefined;
  }

  private note(record: OfAction): { call: Call; action: Action } {
    return { call: this.calls.note(this.callKey(record), record.index), action: this.actions.note(this.actionKey(record), record.index) };
  }

  private callKey({ run, call }: OfCall): string {
    return this.hasher.key(run, call);
  }

  private actionKey({ run, call, actionHash }: OfAction): string {
    return this.hasher.key(run, call, actionHash);
  }
}

function permit(call: Call, action: Action, footprint: string | undefined): void {
  call.permitted = true;
  call.footprint = footprint ?? call.footprint;
  if (action.shell) action.permits++;
}
