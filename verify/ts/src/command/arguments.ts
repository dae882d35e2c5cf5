import { NoReport } from "../core/codes.js";
import { settingNames, type Settings } from "../core/requirements.js";

export const help = `Usage: writ-verify --anchor FILE [OPTION]... PACKAGE

Verifies a Writ evidence package, offline. A PACKAGE of - is standard input.

  --anchor FILE      the roots to trust, and the keys revoked
  --at TIME          the time to judge by, in RFC 3339; the present by default
  --max-age AGE      refuse an older checkpoint, such as 90m, 12h or 7d
  --checkpoint FILE  an earlier checkpoint file or package, kept elsewhere
  --tenant NAME      require this tenant
  --scope SCOPE      require this scope: ledger, run:ID or outcome:ID
  --custody LIST     require one of these custodies: file,passphrase,offline
  --code HASH        require this code identity for writ
  --json             print the report as JSON
  --help             print this

The exit status is 0 if the package verifies and shows no breach, 1 for any
other report, and 2 if there is no report.
`;

export interface Invocation {
  evidence: string;
  anchor: string;
  earlier: string | undefined;
  settings: Settings;
  json: boolean;
}

const valued: readonly string[] = ["anchor", "checkpoint", ...settingNames];

export function parseArguments(args: string[]): Invocation | "help" {
  const values = new Map<string, string>();
  const packages: string[] = [];
  const rest = [...args];
  let json = false;
  for (let arg = rest.shift(); arg !== undefined; arg = rest.shift()) {
    if (arg === "--help" || arg === "-h") return "help";
    if (arg === "--json") json = true;
    else if (arg === "--") packages.push(...rest.splice(0));
    else if (arg === "-" || !arg.startsWith("-")) packages.push(arg);
    else {
      const [, name = "", attached] = /^--([^=]*)(?:=(.*))?$/s.exec(arg) ?? [];
      if (!valued.includes(name)) throw badUsage(`There is no option ${JSON.stringify(arg)}.`);
      const value = attached ?? rest.shift();
      if (!value) throw badUsage(`--${name} needs a value.`);
      // Keeping only one of two would drop a requirement in silence.
      if (values.has(name)) throw badUsage(`--${name} is given twice.`);
      values.set(name, value);
    }
  }
  const { anchor, checkpoint: earlier, ...settings } = Object.fromEntries(values);
  const [evidence] = packages;
  if (anchor === undefined) throw badUsage("--anchor is required.");
  if (!evidence || packages.length > 1) throw badUsage("Name exactly one package.");
  return { evidence, anchor, earlier, settings, json };
}

function badUsage(complaint: string): NoReport {
  return new NoReport(`${complaint} See --help.`);
}
