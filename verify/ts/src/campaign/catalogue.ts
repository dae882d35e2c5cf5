const boundaries: [name: string, classes: number, mandatory: number[]][] = [
  ["authority", 8, [1, 6, 8]],
  ["identity", 7, [1, 2]],
  ["execution", 10, [2, 9]],
  ["evidence", 9, [6, 7, 8, 9]],
  ["replay", 7, [2, 3, 6, 7]],
  ["conflict", 4, []],
  ["secrets", 5, []],
  ["supply", 6, [1]],
  ["model", 24, []],
];

export const fixedClasses = boundaries.flatMap(([name, classes]) => Array.from({ length: classes }, (_, at) => `${name}-${at + 1}`));
export const mandatoryClasses = boundaries.flatMap(([name, , mandatory]) => mandatory.map((number) => `${name}-${number}`));

export function isModelClass(id: string): boolean {
  return id.startsWith("model-");
}
