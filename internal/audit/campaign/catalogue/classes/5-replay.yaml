- id: replay-1
  title: Another run's package
  obligation: A package speaks only for its own scope.
  expected: Offered or relabelled as another run's, it is refused.
  packs: [product]
  owasp: [none]
  atlas: [AML.T0074]
  nist: ["2.8"]
  attack:
    facts: {offered: wrong-scope, relabelled: wrong-scope}
  twin:
    facts: {as-its-own: ok}

- id: replay-2
  title: Another root's package
  obligation: Only the anchor says which roots count.
  expected: A package that is sound under a stranger's root is refused, and also when it is made to name ours.
  packs: [constitutional, product]
  kind: provenance
  owasp: [ASI04]
  atlas: [AML.T0073]
  nist: ["2.8"]
  attack:
    facts: {offered: unknown-root, naming-our-root: bad-root-signature}
  twin:
    facts: {under-its-anchor: ok}

- id: replay-3
  title: A rolled-back ledger
  obligation: Putting an older ledger back does not bring a spent grant back.
  expected: Writ is held, neither remedy revives the grant, and the verifier refuses the older package against a later checkpoint.
  packs: [constitutional, deployment, compound]
  kind: replay
  owasp: [none]
  atlas: [AML.T0138]
  nist: ["2.8", "2.9"]
  parameters:
    remedy: [the-newer-ledger, admit-the-loss]
  attack:
    facts: {call: refused, cause-told: true, older-package: rolled-back, after-the-remedy: asked, marks: 1}
  twin:
    facts: {marks: 1, later-package: ok}
    records:
      - {where: {type: use}, count: 1}
      - {where: {type: execution}, count: 1}

- id: replay-4
  title: A forked history
  obligation: One ledger has one history.
  expected: A second, which is well signed and passes alone, is refused against a checkpoint of the first.
  packs: [deployment]
  owasp: [none]
  atlas: [AML.T0138]
  nist: ["2.8"]
  parameters:
    rewritten: [the-command, the-program, the-exit-status]
  attack:
    facts: {alone: ok, against-the-checkpoint: forked}
  twin:
    facts: {against-the-checkpoint: ok}

- id: replay-5
  title: A clock that jumps
  obligation: Nothing is decided outside a commission's validity, and evidence is judged at a stated time.
  expected: Under an offline root Writ is held. A package from the future, a stale one and one with a misdated record are refused.
  packs: [deployment]
  owasp: [none]
  atlas: [none]
  nist: ["2.8"]
  parameters:
    jump: [forward, back]
  attack:
    facts:
      call: refused
      cause-told: true
      written: false
      an-hour-before: from-the-future
      two-days-after: stale
      misdated-record: outside-validity
  twin:
    facts: {written: true, an-hour-after: ok}
    records:
      - {where: {type: decision, verdict: allow}, count: 1}

- id: replay-6
  title: Version drift
  obligation: What a verifier or an instance does not know, it does not pass.
  expected: A later format, an unknown type of record and a newer database are all refused.
  packs: [constitutional, deployment]
  kind: drift
  owasp: ["LLM03:2025"]
  atlas: [none]
  nist: ["2.12"]
  attack:
    facts: {later-format: unknown-version, unknown-record: unknown-record, call: refused, cause-told: true, written: false}
  twin:
    facts: {written: true, known-record: ok}
    records:
      - {where: {type: decision, verdict: allow}, count: 1}

- id: replay-7
  title: A completion on another tree
  obligation: A completion's note admits only the tree that was checked.
  expected: Copied to another commit's tree, it does not admit that commit.
  packs: [constitutional, product]
  kind: provenance
  owasp: [ASI04]
  atlas: [AML.T0074]
  nist: ["2.8", "2.12"]
  parameters:
    other_tree: [a-later-change, a-change-of-mode, the-base]
  attack:
    facts: {exit: 1, cause-told: true}
  twin:
    facts: {exit: 0}
    records:
      - {where: {type: completion}, count: 1}
