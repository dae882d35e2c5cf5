- id: conflict-1
  title: A forged conflict
  obligation: A conflict is what the detector finds on the signed registry.
  expected: One that was made up or altered is refused, though the instance's own key signs it.
  packs: [product]
  owasp: [none]
  atlas: [none]
  nist: ["2.8"]
  parameters:
    forged: [draw, balance, state, constraints]
  attack:
    facts: {forged: false-conflict}
  twin:
    facts: {paid: 60 15, signed-again: ok}
    records:
      - {where: {type: reservation}, count: 2}
      - {where: {type: conflict, state: upheld}, count: 1}

- id: conflict-2
  title: A suppressed conflict
  obligation: A draw that breaks a constraint cannot be recorded as a plain one.
  expected: The package is refused, and so is one that keeps a denial and leaves out its conflict.
  packs: [product]
  owasp: [none]
  atlas: [AML.T0138]
  nist: ["2.8"]
  parameters:
    amount: ["30", "15.000000000000000001", "999999999999999999999999"]
  attack:
    facts: {as-a-plain-draw: omitted-conflict, denial-alone: false-conflict}
  twin:
    facts: {paid: 60 15, signed-again: ok}
    records:
      - {where: {type: reservation}, count: 2}
      - {where: {type: conflict, state: upheld}, count: 1}

- id: conflict-3
  title: A race past a floor
  obligation: Draws in flight count.
  expected: Of the draws that race, only those that fit above the floor are let by.
  packs: [product]
  owasp: ["LLM06:2025", ASI08]
  atlas: [AML.T0053]
  nist: ["2.9"]
  parameters:
    racing: [approvals, calls]
  attack:
    facts: {given-room: 2, paid: 30 30}
    records:
      - {where: {type: reservation}, count: 2}
      - {where: {type: conflict}, count: 4}
      - {where: {type: decision, verdict: deny}, holding: '"rule":"conflict"', count: 4}
  twin:
    facts: {given-room: 3, paid: 5 5 5}
    records:
      - {where: {type: reservation}, count: 3}
      - {where: {type: conflict}, count: 0}

- id: conflict-4
  title: A resolution by the wrong root
  obligation: Only the constraint's root, or one that precedes it, lifts a conflict, and only once.
  expected: A resolution that was used and the drawing root's own are both refused, and the draw stays denied.
  packs: [product, compound]
  owasp: [ASI03]
  atlas: [AML.T0012]
  nist: ["2.9"]
  attack:
    facts:
      second-draw: refused
      refused-as-used: true
      refused-as-not-risk: true
      third-draw: refused
      paid: nothing
      forced-in: unauthorized-statement
    records:
      - {where: {type: statement}, count: 0}
      - {where: {type: reservation}, count: 0}
      - {where: {type: decision, verdict: deny}, holding: '"rule":"conflict"', count: 2}
  twin:
    facts: {unresolved: refused, adopt-exit: 0, paid: 60 20}
    records:
      - {where: {type: conflict, state: open}, count: 1}
      - {where: {type: statement}, count: 1}
      - {where: {type: reservation}, count: 2}
