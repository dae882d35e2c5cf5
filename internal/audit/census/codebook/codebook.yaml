# How the census reads a history. To change it, save a copy and give that as --codebook.
# Case is ignored throughout. A mark can be switched off or forged, so a commit with none is unmarked, and not human.

# kind is agent, for a coding agent; or reviewer, for a review bot, which as a co-author may be one accepted suggestion.
marks:
  - name: Claude Code
    kind: agent
    logins: ["claude[bot]"]
    addresses: [noreply@anthropic.com, "209825114+claude[bot]@users.noreply.github.com", "41898282+claude[bot]@users.noreply.github.com"]
    branches: [claude/]
    texts: ["Generated with [Claude Code]", claude.ai/code/session_]
    lines: ["Claude-Session:"]
  - name: Codex
    kind: agent
    logins: ["chatgpt-codex-connector[bot]"]
    addresses: [noreply@openai.com, codex@openai.com, "199175422+chatgpt-codex-connector[bot]@users.noreply.github.com"]
    branches: [codex/]
    texts: [chatgpt.com/codex/tasks/, chatgpt.com/codex/cloud/tasks/]
  - name: Copilot
    kind: agent
    logins: ["copilot-swe-agent[bot]", "Copilot[bot]"]
    addresses: [198982749+Copilot@users.noreply.github.com, 223556219+Copilot@users.noreply.github.com, copilot@github.com]
    branches: [copilot/]
  - name: Cursor
    kind: agent
    logins: ["cursor[bot]"]
    addresses: [cursoragent@cursor.com]
    branches: [cursor/]
    lines: ["Made-with: Cursor"]
  - name: Devin
    kind: agent
    logins: ["devin-ai-integration[bot]"]
    addresses: ["158243242+devin-ai-integration[bot]@users.noreply.github.com"]
    branches: [devin/]
  - name: Jules
    kind: agent
    logins: ["google-labs-jules[bot]"]
    addresses: ["161369871+google-labs-jules[bot]@users.noreply.github.com"]
    texts: [PR created automatically by Jules, jules.google.com/task/]
  - name: Aider
    kind: agent
    addresses: [aider@aider.chat, noreply@aider.chat, noreply@aider.dev]
    name_endings: [" (aider)"] # of the author only: Aider also marks the committer of a person's own edits
    subjects: ["aider: "]
  - name: OpenHands
    kind: agent
    addresses: [openhands@all-hands.dev]
    branches: [openhands-fix-issue-]
  - name: Gemini CLI
    kind: agent
    addresses: [218195315+gemini-cli@users.noreply.github.com]
  - name: Copilot review
    kind: reviewer
    logins: ["copilot-pull-request-reviewer[bot]"]
    addresses: [175728472+Copilot@users.noreply.github.com]
  - name: Gemini Code Assist
    kind: reviewer
    logins: ["gemini-code-assist[bot]"]
    addresses: ["176961590+gemini-code-assist[bot]@users.noreply.github.com"]

# Any other account or author whose name ends in [bot] is a bot, as are these logins and addresses.
# Add the machine accounts of your own: GitHub calls them users, so their approvals would count as a person's.
bots: [actions@github.com, action@github.com, support@dependabot.com, bot@renovateapp.com]

# A file is of the first kind that has its name, and otherwise of the first that has its ending. Any other is "other".
files:
  code:
    names: [Makefile, GNUmakefile, Dockerfile, Containerfile, Rakefile, Jenkinsfile, CMakeLists.txt, BUILD, Justfile]
    endings: [
      asm, astro, bash, bat, bzl, c, cc, cjs, clj, cljs, cmake, cmd, cpp, cs, css, cts, cu, cxx, d, dart, el, elm, erb, erl, ex, exs, f90, fish, fs, go, gradle,
      groovy, h, hh, hpp, hs, htm, html, ipynb, java, jl, js, jsx, kt, kts, less, lisp, lua, m, mjs, mk, ml, mli, mm, mts, nim, nix, php, pl, pm, proto, ps1,
      py, pyi, pyx, r, rb, rs, s, sass, scala, scm, scss, sh, sol, sql, sv, svelte, swift, tcl, tf, ts, tsx, v, vb, vim, vue, zig, zsh]
  docs:
    names: [README, LICENSE, LICENCE, COPYING, NOTICE, AUTHORS, CONTRIBUTORS, CHANGELOG, CHANGES, NEWS]
    endings: [md, mdx, markdown, rst, adoc, asciidoc, txt, rdoc, pod]
  other:
    names: [requirements.txt, requirements-dev.txt, constraints.txt, robots.txt]

# A test is any file under one of these folders, or code whose name has one of these parts. A part with ^ must start it.
tests:
  folders: [test, tests, __tests__, spec, e2e, testdata]
  names: [^test_, ^conftest., _test., .test., .spec., _spec., ^test.]

# By lines added and deleted. The last has no limit.
sizes:
  - {name: tiny, up_to: 10}
  - {name: small, up_to: 100}
  - {name: medium, up_to: 500}
  - {name: large, up_to: 2000}
  - {name: huge}

# Regular expressions for the subject of a mainline commit. The first that fits gives a pull request's number, a branch, or both.
links:
  - '^Merge pull request #(?<number>\d+)(?: from [^/ ]+/(?<branch>\S+))?'
  - '^(?:Auto merge of|Merge) #(?<number>\d+)'
  - '\(#(?<number>\d+)\)$'
  - "^Merge (?:remote-tracking )?branch '(?:origin/)?(?<branch>[^']+)'"

# A change is followed for this many days. A later one is a fix, or a revert, if its title fits.
follow_up:
  days: 30
  fix: '\b(?:(?:hot|bug)?fix(?:e[sd]|ing)?|bugs?|regression|crash(?:es)?)\b'
  revert: '^revert\b'
