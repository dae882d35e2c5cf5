// Writ's plugin for OpenCode. It puts each tool call to Writ, and stops the call if anything goes wrong.
// @ts-check
import { execFile } from "node:child_process";

/**
 * @typedef {{ decision?: unknown, command?: unknown, message?: unknown }} Answer
 * @typedef {{ permission: string, pattern: string, action: string }} Rule
 * @typedef {{ id: string, parentID?: string, permission?: Rule[] }} Session
 * @typedef {{ id: string, agent: string, model: object }} Prompt
 * @typedef {{ tool: string, sessionID: string, callID: string }} Call
 * @typedef {{ type: string, sessionID: string, callID?: string, state?: { status: string, input?: { command?: unknown } } }} Part
 * @typedef {{ output?: string, content?: object[], isError?: boolean, metadata?: { exit?: number | null } }} Result
 * @typedef {{
 *   app: { agents(): Promise<{ data?: { name: string, permission: Rule[] }[] }> },
 *   session: {
 *     get(request: { path: { id: string } }): Promise<{ data?: Session }>,
 *     promptAsync(request: { path: { id: string }, body: object }): Promise<unknown>,
 *   },
 * }} Client
 */

/** @type {[string, ...string[]]} */
// @ts-expect-error `writ init` puts the hook's command line here.
const [program, ...words] = WRIT_HOOK;

const DEADLINE_MS = 10 * 60 * 1000;

// The user and the administrator may each have installed a copy. One call is decided once.
const shared = /** @type {{ writHandled?: WeakSet<object> }} */ (globalThis);
const handled = (shared.writHandled ??= new WeakSet());

/** @param {object} input */
const isFirstToSee = (input) => !handled.has(input) && Boolean(handled.add(input));

/** @param {{ sessionID: string, callID?: string }} call */
const keyOf = ({ sessionID, callID }) => `${sessionID} ${callID}`;

/**
 * Runs the hook, and rejects unless it succeeds and prints an object.
 * @param {string} event
 * @param {object} payload
 * @returns {Promise<Answer>}
 */
function ask(event, payload) {
  return new Promise((resolve, reject) => {
    const limits = { timeout: DEADLINE_MS, killSignal: /** @type {const} */ ("SIGKILL"), maxBuffer: 64 << 20 };
    const input = JSON.stringify(payload);
    const hook = execFile(program, [...words, "opencode", event], limits, (error, stdout) => {
      const answer = parse(stdout);
      if (answer && (!error || answer.decision === "deny")) resolve(answer);
      else reject(error ?? new Error("its answer is not a JSON object"));
    });
    hook.stdin?.on("error", () => {}).end(input); // a hook that ends early is judged by its exit
  });
}

/**
 * @param {string} text
 * @returns {Answer | undefined}
 */
function parse(text) {
  try {
    const value = JSON.parse(text);
    return typeof value === "object" && value ? value : undefined;
  } catch {
    return undefined;
  }
}

/**
 * Reports an event that cannot be refused, and returns what the model should hear.
 * @param {string} event
 * @param {object} payload
 */
async function report(event, payload) {
  const { message } = await ask(event, payload).catch(() => /** @type {Answer} */ ({}));
  return typeof message === "string" ? message : "";
}

/** @param {{ client: Client, directory: string }} instance */
export const Writ = async ({ client, directory: dir }) => {
  /** @type {string[]} */
  let servers = [];
  /** @type {Map<string, Prompt>} Each session's latest prompt. */
  const prompts = new Map();
  /** @type {Map<string, string>} The run of each call that was allowed and has no result yet. */
  const running = new Map();
  /** @type {Map<string, string>} By run, what could not be added to a failed call's result. */
  const untold = new Map();
  /** @type {Map<unknown, unknown>} What the model proposed, for each command that Writ replaced. */
  const proposed = new Map();
  /** @type {Set<string>} */
  const begun = new Set();
  /** @type {Set<string>} The runs whose turn will end at the gate. */
  const working = new Set();
  /** @type {Promise<unknown>} OpenCode does not wait for what an event sets off. */
  let background = Promise.resolve();

  /**
   * Returns a session, and those above it if it is a sub-agent's. The last is the run.
   * @param {string} id
   * @returns {Promise<[Session, ...Session[]]>}
   */
  async function lineage(id) {
    const { data: session } = await client.session.get({ path: { id } });
    if (!session) throw new Error(`OpenCode has no session ${id}`);
    return session.parentID ? [session, ...(await lineage(session.parentID))] : [session];
  }

  /** @param {Session} session */
  async function rulesOf(session) {
    const { data: agents } = await client.app.agents();
    const agent = agents?.find(({ name }) => name === prompts.get(session.id)?.agent);
    if (!agent) throw new Error("OpenCode did not say which permission rules apply");
    return [...agent.permission, ...(session.permission ?? [])];
  }

  /**
   * @param {Call} call
   * @param {object} input
   */
  async function propose({ tool, sessionID, callID }, input) {
    const sessions = await lineage(sessionID);
    const run = sessions.at(-1)?.id ?? sessionID;
    const planning = sessions.some(({ id }) => prompts.get(id)?.agent === "plan");
    const rules = tool === "bash" ? await rulesOf(sessions[0]) : [];
    return { run, answer: await ask("pre", { run, dir, call: callID, tool, input, planning, servers, rules }) };
  }

  /**
   * Reports a call's result once, and returns what the model has yet to hear.
   * @param {{ sessionID: string, callID?: string }} call
   * @param {{ status: string, exit_code?: number | null | undefined }} result
   * @param {boolean} canTell
   */
  async function finish(call, result, canTell) {
    const run = running.get(keyOf(call));
    if (run === undefined) return "";
    running.delete(keyOf(call));
    const news = await report("post", { run, dir, call: call.callID, ...result });
    const text = [untold.get(run), news].filter(Boolean).join("\n");
    untold.set(run, canTell ? "" : text);
    return text;
  }

  /** @param {string} run */
  async function stop(run) {
    const text = await report("stop", { run, dir });
    // Without these OpenCode would go on as its default agent, and so leave plan mode.
    const { agent, model } = prompts.get(run) ?? {};
    if (text) await client.session.promptAsync({ path: { id: run }, body: { agent, model, parts: [{ type: "text", text }] } });
  }

  return {
    /** @param {{ mcp?: object }} config */
    async config(config) {
      servers = Object.keys(config.mcp ?? {});
    },

    /** @type {(input: { sessionID: string }, output: { message: Prompt, parts: object[] }) => Promise<void>} */
    "chat.message": async (input, { message, parts }) => {
      const { sessionID } = input;
      prompts.set(sessionID, message);
      if (!isFirstToSee(input) || (await lineage(sessionID)).length > 1) return;
      working.add(sessionID);
      if (begun.has(sessionID)) return;
      begun.add(sessionID);
      const text = await report("start", { run: sessionID, dir });
      if (text) parts.push({ id: `prt_writ${message.id}`, sessionID, messageID: message.id, type: "text", text, synthetic: true });
    },

    /** @param {{ sessionID: string, message: Prompt }} input Leaving plan mode makes a prompt that only this hears of. */
    async "chat.params"({ sessionID, message }) {
      prompts.set(sessionID, message);
    },

    /** @type {(call: Call, output: { args: { command?: unknown } }) => Promise<void>} */
    "tool.execute.before": async (call, { args }) => {
      if (!isFirstToSee(call)) return;
      const { run, answer } = await propose(call, args).catch((/** @type {unknown} */ cause) => {
        throw new Error(`Writ refused this call because it could not decide it: ${cause}. Tell the user. \`writ doctor\` shows what is wrong.`);
      });
      if (answer.decision === "replace") {
        proposed.set(answer.command, args.command);
        args.command = answer.command;
      } else if (answer.decision !== "allow") {
        throw new Error(String(answer.message || "Writ refused this call."));
      }
      running.set(keyOf(call), run);
    },

    // OpenCode keeps the replacement as the model's own words, and a model would copy it.
    /** @type {(input: object, output: { messages: { parts: Part[] }[] }) => Promise<void>} */
    "experimental.chat.messages.transform": async (_, { messages }) => {
      for (const { state } of messages.flatMap(({ parts }) => parts)) {
        const command = proposed.get(state?.input?.command);
        if (state && command !== undefined) state.input = { ...state.input, command };
      }
    },

    /** @type {(call: Call, result: Result | undefined) => Promise<void>} */
    "tool.execute.after": async (call, result) => {
      const exit = result?.metadata?.exit; // null if the command was cut short
      const failed = !result || result.isError || (exit !== undefined && exit !== 0);
      const text = await finish(call, { status: failed ? "failed" : "ok", exit_code: exit }, Boolean(result));
      if (!text || !result) return;
      if (result.content) result.content.push({ type: "text", text });
      else result.output = `${result.output}\n\n${text}`;
    },

    /** @param {{ event: { type: string, properties: { sessionID?: string, part?: Part } } }} input */
    async event({ event: { type, properties } }) {
      const { sessionID = "", part } = properties;
      if (type === "message.part.updated" && part?.state?.status === "error") {
        background = Promise.allSettled([background, finish(part, { status: "failed" }, false)]);
      } else if (type === "session.error") {
        working.delete(sessionID); // the user interrupted, or the model cannot be reached
      } else if (type === "session.idle" && working.delete(sessionID)) {
        background = Promise.allSettled([background, stop(sessionID)]);
      }
    },

    async dispose() {
      await background;
    },
  };
};
