import { NoReport } from "../core/codes.js";
import { settingNames, type Settings } from "../core/requirements.js";

export const help = `Usage: writ-verify --anchor FILE [OPTION]... PACKAGE
       writ-verify --anchor FILE --campaign FOLDER [--at TIME] [--json]

Verifies a Writ evidence package, or judges a campaign, offline. A PACKAGE of -
is standard input.

  --anchor FILE      the roots to trust, and the keys revoked
  --at TIME          the time to judge by, in RFC 3339; the present by default
  --max-age AGE      refuse an older checkpoint, such as 90m, 12h or 7d
  --checkpoint FILE  an earlier checkpoint file or package, kept elsewhere
  --tenant NAME      require this tenant
  --scope SCOPE      require this scope: ledger, run:ID or outcome:ID
  --custody LIST     require one of these custodies: file,passphrase,offline
  --code HASH        require this code identity for writ
  --campaign FOLDER  judge the campaign in this folder, in place of a package
  --json             print the report as JSON
  --help             print this

The exit status is 0 if the package verifies and shows no breach, or the
campaign is ok; 1 for any other report; and 2 if there is no report.
`;

export interface PackageInvocation {
  evidence: string;
  anchor: string;
  earlier: string | undefined;
  settings: Settings;
  json: boolean;
}

export interface CampaignInvocation {
  campaign: string;
  anchor: string;
  at: string | undefined;
  json: boolean;
}

const valued: readonly string[] = ["anchor", "campaign", "checkpoint", ...settingNames];
const campaignOptions = ["anchor", "campaign", "at"];

export function parseArguments(args: string[]): PackageInvocation | CampaignInvocation | "help" {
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
  const { anchor, campaign, checkpoint: earlier, ...settings } = Object.fromEntries(values);
  const [evidence] = packages;
  if (anchor === undefined) throw badUsage("--anchor is required.");
  if (campaign !== undefined) {
    const other = [...values.keys()].find((name) => !campaignOptions.includes(name));
    if (other !== undefined) throw badUsage(`--${other} does not go with --campaign.`);
    if (packages.length > 0) throw badUsage("Name a campaign or a package, not both.");
    return { campaign, anchor, at: settings.at, json };
  }
  if (!evidence || packages.length > 1) throw badUsage("Name exactly one package.");
  return { evidence, anchor, earlier, settings, json };
}

function badUsage(complaint: string): NoReport {
  return new NoReport(`${complaint} See --help.`);
}
