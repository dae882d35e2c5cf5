const window = 200_000;
const notesPerSweep = 50_000;

/** Remembers each entry for 200,000 indexes after the record that last noted it. */
export class Recent<T extends { noted: number }> {
  private readonly entries = new Map<string, T>();
  private notes = 0;

  constructor(private readonly fresh: () => T) {}

  get(key: string, index: number): T | undefined {
    const entry = this.entries.get(key);
    return entry && index - entry.noted <= window ? entry : undefined;
  }

  note(key: string, index: number): T {
    let entry = this.get(key, index);
    if (!entry) {
      if (++this.notes % notesPerSweep === 0) this.sweep(index);
      entry = this.fresh();
      this.entries.set(key, entry);
    }
    entry.noted = index;
    return entry;
  }

  /** Only frees memory: get already hides what is too old. */
  private sweep(index: number): void {
    for (const [key, { noted }] of this.entries) {
      if (index - noted > window) this.entries.delete(key);
    }
  }
}
