import assert from "node:assert/strict";
import { test } from "node:test";
import { NoReport } from "../dist/modules/core/codes.js";
import { countTokens } from "../dist/modules/policy/dialect.js";
import { Policy } from "../dist/modules/policy/policy.js";
import { Shelf } from "../dist/modules/policy/shelf.js";
import { hasher, newCedar } from "./support.js";

const cedar = newCedar();
const shelf = new Shelf(cedar);
const rule = (start, condition = "true") => `${start}(principal, action, resource) when { ${condition} };`;
const permit = rule("permit");

function ruling(layers, { effects = [{}], ...decision } = {}) {
  const sources = Object.entries(layers).map(([layer, text]) => ({ layer, text }));
  const read = { kind: "read", target: "/w/src/a.go", zone: "workspace", command: "cat", traits: [] };
  const action = { agent: "codex", tool: "Bash", workspace: "/w", shell: true, boxed: false, ...decision };
  return new Policy(hasher, shelf, sources).ruling({ ...action, effects: effects.map((effect) => ({ ...read, ...effect })) });
}

function rank(layers, decision) {
  return ruling(layers, decision).rank;
}

test("the lowest permit and the highest forbid decide", () => {
  const cases = [
    ["", 5],
    [`\ufeff${permit}`, 0],
    [rule('@review("high") permit') + rule('@review("low") permit'), 2],
    [permit + rule('@review("low") forbid') + rule('@review("medium") forbid'), 3],
    [rule('@review("high") permit') + rule('@review("low") forbid'), 4],
    [permit + rule("forbid"), 5],
    [permit + rule('@id("permit \\" forbid") // permit\n@ review ("\\u{6c}ow") forbid'), 2],
    [rule("permit", "9007199254740993 != 9007199254740992"), 0],
  ];
  for (const [user, expected] of cases) assert.equal(rank({ user }), expected, user);
});

test("containment needs a box", () => {
  const contain = rule("@contain permit");
  assert.equal(rank({ profile: contain }, { boxed: true }), 1);
  assert.equal(rank({ profile: contain }), 5);
  assert.equal(rank({ profile: contain }, { boxed: true, effects: [] }), 1);
  assert.equal(rank({ user: contain }, { boxed: true, effects: [] }), 0);
});

test("a broken policy denies even an action with no effects", () => {
  const starts = ["@other permit", '@review("grave") permit', "@review permit", "@contain forbid", '@contain @review("low") permit', '@id("a") @id("b") permit'];
  const texts = ["permit(", '"\\', "\0", `"${"\\n".repeat(1_500_000)}`, "permit(principal == ?principal, action, resource);", rule("permit", `${"(".repeat(32)}true${")".repeat(32)}`), `${permit};`, ...starts.map((start) => rule(start))];
  for (const untrusted of texts) assert.equal(rank({ untrusted }, { effects: [] }), 5, untrusted.slice(0, 80));
  assert.equal(rank({ user: `// )))${"(".repeat(200)}`, needs: "not Cedar" }, { effects: [] }), 0);
});

test("a policy has at most 200,000 tokens, across its layers", () => {
  const ofTokens = (count) => rule("permit", `[${"1, ".repeat(491)}1] == 0`).repeat(count / 1000);
  const half = ofTokens(100_000);
  assert.equal(countTokens([half]), 100_000);
  const withRest = (user) => rank({ profile: half, untrusted: ofTokens(99_000), user, needs: "not counted" }, { effects: [] });
  const last = ofTokens(1000);
  assert.deepEqual([withRest(`\ufeff${last}`), withRest(last.replace("== 0", "== -0"))], [0, 5]);
});

test("each `*` in a string counts towards a policy's tokens", () => {
  const withStars = (count) => rule("permit", `"" like "${"*".repeat(count)}"`);
  // Without its stars, the rule has 15 tokens.
  const withLast = (stars) => rank({ profile: withStars(985).repeat(199), user: withStars(stars), needs: '"*"' }, { effects: [] });
  assert.deepEqual([withLast(985), withLast(986)], [0, 5]);
});

test("an error in any rule denies, but untrusted permits are dropped first", () => {
  const failing = "context.absent";
  assert.equal(rank({ user: permit + rule("permit", failing) }), 5);
  assert.equal(rank({ user: permit, untrusted: rule("permit", failing) }), 0);
  assert.equal(rank({ untrusted: permit }), 5);
  assert.equal(rank({ user: permit, untrusted: rule('@review("low") forbid') }), 2);
});

test("a team's rules leave the user and the repository only their forbids", () => {
  assert.equal(rank({ team: "", user: permit, repository: permit }), 5);
  assert.equal(rank({ team: permit, user: rule('@review("low") forbid'), "team-needs": "not Cedar" }), 2);
  assert.equal(rank({ team: "", profile: permit }), 0);
});

test("a quorum is the strictest of the rules that match, and only a forbid with a review asks for one", () => {
  const asking = (annotations, condition) => rule(`@review("low") ${annotations} forbid`, condition);
  const quorum = (user, decision) => ruling({ profile: permit, user }, decision).quorum;
  const two = asking('@approvers("2")');
  assert.deepEqual(quorum(two + asking('@approvers("9")', "false")), { approvers: 2, independent: false });
  assert.deepEqual(quorum(asking('@independent("false")')), { approvers: 1, independent: true });
  assert.deepEqual(quorum(two + asking("@independent", "resource is Host"), { effects: [{ kind: "network" }, {}] }), { approvers: 2, independent: true });
  assert.equal(quorum(two + rule("forbid")).approvers, 0);
  const values = ["@approvers", '@approvers("0")', '@approvers("10")', '@approvers("2\\n")'].map((annotation) => asking(annotation));
  for (const user of [...values, rule("@independent forbid"), rule('@review("low") @approvers("2") permit')]) assert.equal(rank({ user }, { effects: [] }), 5, user);
});

test("the request is as specified, and a profile sees no names", () => {
  const holds = (layer, condition, effect = {}, decision = {}) => rank({ [layer]: rule("permit", condition) }, { effects: [effect], ...decision }) === 0;
  assert.ok(holds("user", 'resource.relative == "src/a.go" && resource in Zone::"workspace" && principal == Agent::"codex"'));
  assert.ok(holds("user", 'resource.relative == "a/b"', { target: "C:\\w\\a\\b" }, { workspace: "C:\\w" }));
  assert.ok(holds("user", 'resource in Zone::"unknown" && resource.relative == ""', { zone: "" }));
  assert.ok(holds("user", "resource is Variable", { kind: "secret", zone: "" }));
  assert.ok(holds("user", "resource is Tool && !(context has mcp)", { kind: "execute", traits: ["mcp"] }));
  assert.ok(holds("user", 'resource.name like "*😀"', { target: '\0"\\\ufeff😀' }));
  assert.ok(holds("profile", 'resource == File::"" && resource.relative == "." && context.command == "" && principal == Agent::""'));
  assert.ok(holds("profile", "context.runs_later", { traits: ["runs-later"] }));
  assert.ok(!holds("profile", "context.runs_later"));
  assert.ok(holds("user", "context.out_of_scope", { traits: ["out-of-scope"] }));
});

test("a rider on another command's opening needs a review", () => {
  const profile = rule("permit", "resource is Host") + rule("@contain permit");
  const withOpening = (effect) => rank({ profile }, { boxed: true, effects: [{ kind: "network", command: "curl" }, { kind: "execute", ...effect }] });
  assert.equal(withOpening({ command: "make" }), 3);
  assert.equal(withOpening({ command: "curl" }), 1);
  assert.equal(withOpening({ command: "make", traits: ["modelled"] }), 1);
});

test("parsed policies do not accumulate, and one that was dropped is parsed again", (context) => {
  const load = context.mock.method(cedar, "load");
  const numbered = (number) => rank({ user: rule("permit", `${number} == 0`) });
  for (let number = 0; number < 400; number++) assert.equal(numbered(number), number === 0 ? 0 : 5);
  assert.equal(numbered(0), 0);
  assert.equal(load.mock.callCount(), 401);
  assert.ok(new Set(load.mock.calls.map(({ result }) => result)).size <= 128);
});

test("a huge target gets the same ranks, and is not quoted by an error of every rule", () => {
  const decision = { effects: [{ target: "x".repeat(2 << 20) }] };
  assert.equal(rank({ user: rule("forbid", "false") + permit + rule('@review("low") forbid') }, decision), 2);
  const before = process.resourceUsage().maxRSS;
  assert.equal(rank({ user: permit + rule("permit", "resource.absent").repeat(150) }, decision), 5);
  assert.ok(process.resourceUsage().maxRSS - before < 150 * 1024);
});

test("what overflows Cedar gives no answer, not a guess, and spoils nothing after it", () => {
  const request = { principal: { type: "A", id: "" }, action: { type: "Action", id: "" }, resource: { type: "A", id: "" }, context: {}, entities: [] };
  const sound = cedar.load([rule("permit", "false"), permit]);
  assert.deepEqual(cedar.matching(sound, request), [1]);
  assert.throws(() => cedar.matching(cedar.load([rule("permit", `${"1 + ".repeat(10_000)}1 > 0`)]), request), NoReport);
  assert.deepEqual(cedar.matching(sound, request), [1]);
});
