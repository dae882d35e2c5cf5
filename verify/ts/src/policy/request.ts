import type { Decision, Effect } from "../replay/records.js";
import type { Request } from "./cedar.js";

export type Action = Pick<Decision, "agent" | "tool" | "workspace" | "shell" | "boxed" | "effects">;

const traits = [
  "asked", "carries-secret", "credentials", "destructive", "downloaded", "everything", "guard", "incidental", "interactive", "modelled", "names-only",
  "operator", "out-of-scope", "privileged", "publishes", "reachable", "reader", "recursive", "runs-later", "toolchain", "unboxed", "vital",
];
const contextNames = new Map(traits.map((trait) => [trait, trait.replaceAll("-", "_")]));
const noTraits = Object.fromEntries([...contextNames.values()].map((name) => [name, false]));

export function requestFor({ agent, tool, workspace, shell, boxed }: Action, effect: Effect): Request {
  const { kind, target, zone, command } = effect;
  const resource = { type: resourceType(effect), id: target };
  const entity =
    resource.type === "File"
      ? { uid: resource, attrs: { name: target, relative: relative(effect, workspace) }, parents: [{ type: "Zone", id: zone || "unknown" }] }
      : { uid: resource, attrs: { name: target }, parents: [] };
  const context: Request["context"] = { ...noTraits, workspace, tool, command, shell, boxed };
  for (const trait of effect.traits) {
    const name = contextNames.get(trait);
    if (name) context[name] = true;
  }
  return { principal: { type: "Agent", id: agent }, action: { type: "Action", id: kind }, resource, context, entities: [entity] };
}

/** The request as the layer `profile` sees it. */
export function namelessRequestFor(action: Action, effect: Effect): Request {
  return requestFor({ ...action, agent: "", tool: "", workspace: "" }, { ...effect, target: "", command: "" });
}

/** Everything that a nameless request depends on. */
export function namelessKey({ shell, boxed }: Action, { kind, zone, traits }: Effect): string {
  return JSON.stringify([kind, zone, shell, boxed, traits]);
}

function resourceType({ kind, zone, traits }: Effect): string {
  if (kind === "execute") return traits.includes("mcp") ? "Tool" : "Program";
  if (kind === "network") return "Host";
  if (kind === "unknown") return "Unknown";
  return kind === "secret" && zone === "" ? "Variable" : "File";
}

function relative({ zone, target }: Effect, workspace: string): string {
  if (zone !== "workspace") return "";
  let path = target.startsWith(workspace) ? target.slice(workspace.length) : target;
  if (workspace !== "" && !workspace.startsWith("/")) path = path.replaceAll("\\", "/");
  return (path.startsWith("/") ? path.slice(1) : path) || ".";
}
