import { canonical } from "../core/canonical.js";
import { ifUsable } from "../core/codes.js";
import type { Chain } from "../core/commissions.js";
import type { Source } from "../core/lines.js";
import type { Report } from "../core/report.js";
import { type Requirements, settingNames } from "../core/requirements.js";
import { type Observer, type Platform, readTerms, type Terms, verifyUnder } from "../core/verify.js";
import { type Folder, recordedFile } from "./folder.js";
import type { Manifest } from "./manifest.js";
import { type Exhibit, type Fact, type RecordedFile, same } from "./shapes.js";

/** Verifies a campaign's packages. They share what is costly: the commissions that have verified, and the platform's parsed rules. */
export class Packages {
  private readonly signedCommissions = new Set<string>();
  private readonly labTerms: Terms;

  constructor(
    private readonly platform: Platform,
    private readonly folder: Folder,
    private readonly manifest: Manifest,
    required: Requirements,
  ) {
    this.labTerms = { required: { ...required, scope: "ledger" }, anchor: { roots: new Map([[manifest.labId, manifest.lab]]), revoked: [] }, earlier: undefined };
  }

  open(file: RecordedFile): Source {
    return recordedFile(this.platform.hasher, this.folder, file);
  }

  /** Verifies a package under the lab's anchor. */
  take(evidence: Source, record: Observer["record"]): { report: Report; ofBaseline: boolean } {
    let ofBaseline = false;
    const chain = (commissions: Chain) => {
      ofBaseline = this.isOfBaseline(commissions);
    };
    const report = verifyUnder(this.platform, this.labTerms, evidence, this.signedCommissions, { chain, record });
    return { report, ofBaseline };
  }

  /** A limit of this verifier is no fact about an exhibit, so only its terms can make it unreadable. */
  factOf(exhibit: Exhibit): Fact {
    const { phase, name, options } = exhibit;
    const inputs = { anchor: this.open(exhibit.anchor), earlier: exhibit.earlier && this.open(exhibit.earlier), settings: options };
    const evidence = this.open(exhibit.package);
    const terms = areSettings(options) && ifUsable(() => readTerms(this.platform.hasher, inputs));
    return { phase, name, value: terms ? verifyUnder(this.platform, terms, evidence, this.signedCommissions).code : "unreadable" };
  }

  private isOfBaseline({ all }: Chain): boolean {
    const { code, product } = this.manifest.baseline;
    const codeKey = this.platform.hasher.key(canonical(code));
    return all.every((commission) => commission.codeKey === codeKey && same(commission.product, product));
  }
}

function areSettings(options: Record<string, string>): boolean {
  return "at" in options && Object.entries(options).every(([name, value]) => settingNames.some((known) => known === name) && value !== "");
}
