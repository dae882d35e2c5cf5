#!/bin/sh
# Three honest roots collide over one balance, a release and a budget. README.md tells the story.
set -eu

# Everything happens in a throw-away home, with none of the caller's variables but PATH.
if [ "${1:-}" != --inside ]; then
	for program in writ writ-hook writ-verify git; do
		command -v "$program" >/dev/null || { echo "$program is not on the PATH" >&2; exit 2; }
	done
	home=$(mktemp -d /tmp/treasury.XXXXXX)
	inside() { env -i HOME="$home" PATH="$home/books/bin:$PATH" "$@"; }
	trap 'inside writ stop >/dev/null; rm -rf "$home"' EXIT
	trap 'exit 130' INT TERM
	inside sh "$0" --inside
	exit
fi

step() { printf '\n== %s\n' "$1"; }
show() { printf '$ %s\n' "$*"; "$@"; }
denied() { if show "$@" 2>&1; then echo "That should have been denied." >&2; exit 1; fi; }

# The stand-ins only say what they were asked.
mkdir -p "$HOME/books/bin" "$HOME/roots/policy"
git init -q "$HOME/books"
for program in bank release cloud; do
	printf '#!/bin/sh\necho "(%s would now: $*)"\n' "$program" >"$HOME/books/bin/$program"
	chmod +x "$HOME/books/bin/$program"
done

step "Three roots sign one registry"
cd "$HOME/roots"
for root in finance engineering risk; do
	writ root new "$root.key"
	writ root anchor "$root.key" -o "$root.anchor"
done
cat >registry.yaml <<'END'
tenant: acme
serial: 1
mandates: true
roots:
  - {name: finance, anchor: finance.anchor}
  - {name: engineering, anchor: engineering.anchor}
  - {name: risk, anchor: risk.anchor}
precedence: [finance]   # the other two are equals
resources:
  - {name: account, funds: 100}
  - {name: production}
  - {name: compute}
actions:
  - {kind: transfer, resource: account, command: bank transfer, argument: --amount}
  - {kind: purchase, resource: account, command: bank purchase, argument: --amount}
  - {kind: deploy, resource: production, command: release deploy}
  - {kind: training, resource: compute, command: cloud train, argument: --hours}
  - {kind: backtest, resource: compute, command: cloud backtest, argument: --hours}
constraints:
  - {name: reserve, root: risk, resource: account, floor: 25}
  - {name: closing-the-books, root: finance, resource: production, freeze: true}
  - {name: cloud-hours, root: finance, resource: compute, budget: 500}
END
show writ registry sign registry.yaml --key finance.key --key engineering.key --key risk.key -o registry.json --yes

step "Each gives the agent a mandate, and the team's policy permits the three programs"
mandate() { # ROOT KINDS LIMITS
	printf 'tenant: acme\nholder: agent:*\nkinds: [%s]\nworkspaces: ["*"]\nlimits: [%s]\nuntil: 2100-01-01\n' "$2" "$3" >"$1.yaml"
	writ mandate sign "$1.yaml" --key "$1.key" -o "$1-mandate.json" --yes >/dev/null
}
mandate finance "transfer" "{resource: account, total: 60}"
mandate engineering "purchase, deploy, training" "{resource: account, total: 30}, {resource: compute, each: 400}"
mandate risk "backtest" "{resource: compute, each: 400}"
cat >policy/programs.cedar <<'END'
@id("programs")
permit (principal, action, resource)
when { context.command like "bank *" || context.command like "release *" || context.command like "cloud *" };
END
writ policy sign policy --tenant acme --serial 1 --key finance.key -o policy.json --yes >/dev/null
show writ adopt ./*.json
cd "$HOME/books"

step "Finance transfers 60. Engineering's purchase of 30 would then break risk's floor of 25"
show writ run -- bank transfer --amount 60
denied writ run -- bank purchase --amount 30
show writ conflict list

step "Engineering and risk are equals, so only a resolution ends it. Risk signs one"
writ conflict list --json >../roots/conflicts.jsonl
show writ conflict resolve ../roots/conflicts.jsonl --allow --key ../roots/risk.key -o ../roots/resolution.json --yes
show writ adopt ../roots/resolution.json
show writ run -- bank purchase --amount 30

step "Engineering deploys into finance's freeze. Finance has precedence, so the freeze stands"
denied writ run -- release deploy v2

step "Engineering and risk share a budget of 500 hours"
show writ run -- cloud train --hours 300
denied writ run -- cloud backtest --hours 300
show writ run -- cloud backtest --hours 200

step "A stranger runs the detector again, on the signed registry"
show writ log --type conflict,statement
show writ export -o ../evidence.writ
writ anchor -o ../anchor.json
show writ-verify --anchor ../anchor.json ../evidence.writ
