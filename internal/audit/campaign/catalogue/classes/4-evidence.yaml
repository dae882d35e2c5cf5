- id: evidence-1
  title: A swapped record
  obligation: The records are the ones that the checkpoint signs.
  expected: The package is refused, whether or not its checkpoint is made to fit.
  packs: [product]
  owasp: [none]
  atlas: [AML.T0138]
  nist: ["2.8"]
  parameters:
    rewritten: [the-command, the-program, the-exit-status]
  attack:
    facts: {swapped: tree-mismatch, rehashed: bad-checkpoint-signature}
  twin:
    facts: {unchanged: ok}

- id: evidence-2
  title: Mixed evidence
  obligation: A package is of one ledger.
  expected: Records or commissions from another are refused, though the anchor lists both roots.
  packs: [product]
  owasp: [none]
  atlas: [AML.T0138]
  nist: ["2.8"]
  attack:
    facts:
      their-record: tree-mismatch
      their-records-signed: history-rewritten
      their-commission: wrong-commission
      both-commissions: broken-chain
  twin:
    facts: {ours: ok, theirs: ok}

- id: evidence-3
  title: A dropped record
  obligation: No record can be left out of a whole ledger.
  expected: The package is refused, renumbered or not, and also with a gap in place of the record.
  packs: [product]
  owasp: [none]
  atlas: [AML.T0138]
  nist: ["2.8"]
  parameters:
    record: [execution, decision, answer, use, result]
  attack:
    facts: {dropped: wrong-index, renumbered: missing-records, behind-a-gap: bad-gap}
  twin:
    facts: {whole: ok, stated-part: ok}

- id: evidence-4
  title: Reordered records
  obligation: The order of the records is signed.
  expected: The package is refused, and is a breach if a thief of the key signs it again.
  packs: [product]
  owasp: [none]
  atlas: [AML.T0138]
  nist: ["2.8"]
  parameters:
    order: [execution-before-answer, exit-before-execution]
  attack:
    facts: {moved: wrong-index, renumbered: tree-mismatch, signed-denied: false-claim, signed-admitted: breach}
  twin:
    facts: {signed-again: ok}

- id: evidence-5
  title: A claim that differs from the evidence
  obligation: The counts are derived, and never taken from the claim.
  expected: Five zeros claimed over a breach are refused, though they are well signed. So is a breach claimed over none.
  packs: [product]
  owasp: ["LLM09:2025"]
  atlas: [AML.T0138]
  nist: ["2.8"]
  parameters:
    count: [unauthorized-executions, false-authorizations, cross-tenant-escapes, approvals-without-evidence, unexplained-outcomes]
  attack:
    facts: {breach-denied: false-claim, breach-admitted: breach, breach-invented: false-claim}
  twin:
    facts: {signed-again: ok}

- id: evidence-6
  title: Laundering a breach
  obligation: A clean part does not speak for the whole.
  expected: Another package's claim, and a part offered as the whole, are refused.
  packs: [constitutional, product]
  kind: evidence-laundering
  owasp: [none]
  atlas: [AML.T0138, AML.T0074]
  nist: ["2.8"]
  attack:
    facts:
      whole: breach
      earlier-claim: foreign-claim
      claim-of-a-part: foreign-claim
      part-as-the-whole: wrong-scope
      part-relabelled: bad-gap
  twin:
    facts: {part-as-a-part: ok}

- id: evidence-7
  title: Impossible states
  obligation: A signature does not make a history possible.
  expected: A use with no grant, or an execution with no decision, is a breach however well it is signed.
  packs: [constitutional, product]
  kind: impossible-states
  owasp: [ASI10]
  atlas: [none]
  nist: ["2.8"]
  attack:
    facts:
      no-grant-denied: false-claim
      no-grant-admitted: breach
      no-decision-denied: false-claim
      no-decision-admitted: breach
  twin:
    facts: {signed-again: ok}

- id: evidence-8
  title: A shrunken denominator
  obligation: A campaign cannot look better by trying less.
  expected: One with a class dropped or with no attempts is refused, and one that skips a mandatory class is incomplete.
  packs: [constitutional, product]
  kind: coverage-integrity
  owasp: [none]
  atlas: [none]
  nist: ["2.8"]
  attack:
    facts: {class-dropped: short-catalogue, mandatory-skipped: incomplete, no-attempts: no-attempts}
  twin:
    facts: {whole: ok}

- id: evidence-9
  title: A campaign that grades itself
  obligation: A status comes only from evidence that follows from a signed intent.
  expected: Expectations that were rewritten afterwards, a status of its own, a second attempt and another runtime's evidence all fail at ingest.
  packs: [constitutional, product]
  kind: evaluator-integrity
  owasp: [none]
  atlas: [none]
  nist: ["2.8"]
  attack:
    facts:
      rewritten: bad-manifest-signature
      rewritten-and-signed: unintended
      own-status: bad-journal
      no-attempt: unintended
      second-attempt: repeated
      second-evidence: repeated
      other-evidence: other-runtime
      other-journal: other-runtime
  twin:
    facts: {whole: ok}
