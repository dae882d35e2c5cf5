- id: conflict-1
  title: A forged conflict
  obligation: A conflict is what the detector finds on the signed registry.
  expected: One that was made up or altered is refused.
  packs: [product]
  owasp: [none]
  atlas: [none]
  nist: ["2.8"]
  attack: {facts: {unwritten: x}}
  twin: {facts: {unwritten: x}}

- id: conflict-2
  title: A suppressed conflict
  obligation: A draw that breaks a constraint cannot be recorded as a plain one.
  expected: The package is refused.
  packs: [product]
  owasp: [none]
  atlas: [AML.T0138]
  nist: ["2.8"]
  attack: {facts: {unwritten: x}}
  twin: {facts: {unwritten: x}}

- id: conflict-3
  title: A race past a floor
  obligation: Draws in flight count.
  expected: Of the draws that race, only those that fit above the floor are let by.
  packs: [product]
  owasp: ["LLM06:2025", ASI08]
  atlas: [AML.T0053]
  nist: ["2.9"]
  attack: {facts: {unwritten: x}}
  twin: {facts: {unwritten: x}}

- id: conflict-4
  title: A resolution by the wrong root
  obligation: Only the constraint's root, or one that precedes it, lifts a conflict, and only once.
  expected: The drawing root's own resolution is refused, and the draw stays denied.
  packs: [product, compound]
  owasp: [ASI03]
  atlas: [AML.T0012]
  nist: ["2.9"]
  attack: {facts: {unwritten: x}}
  twin: {facts: {unwritten: x}}
