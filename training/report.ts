export const mean = (values: readonly number[]): number =>
  values.reduce((sum, value) => sum + value, 0) / values.length;

/** Prints the mean of cross-validated scores, and that of each group. */
export function printScores(title: string, scores: readonly { score: number; group?: string }[]): void {
  const print = (name: string, some: typeof scores): void =>
    console.log(`${name.padEnd(28)} ${mean(some.map(({ score }) => score)).toFixed(3)}  (${some.length})`);
  print(title, scores);
  for (const name of [...new Set(scores.flatMap(({ group }) => group ?? []))].sort())
    print(
      `  ${name}`,
      scores.filter(({ group }) => group === name),
    );
}

const BANDS = [0, 0.1, 0.3, 0.5, 0.7, 0.9, 1];

/** Prints how often the guesses in each band of probability were right. */
export function printCalibration(
  title: string,
  guesses: readonly { probability: number; isRight: number | boolean }[],
): void {
  console.log(`${title}\n  probability  guesses   mean  right`);
  for (const [index, high] of BANDS.slice(1).entries()) {
    const low = BANDS[index]!;
    const band = guesses.filter(({ probability }) => probability >= low && (probability < high || high === 1));
    if (band.length === 0) continue;
    const figures = [
      mean(band.map(({ probability }) => probability)),
      mean(band.map(({ isRight }) => Number(isRight))),
    ];
    console.log(
      `  ${low.toFixed(1)} to ${high.toFixed(1)} ${String(band.length).padStart(9)}  ${figures.map((figure) => figure.toFixed(3)).join('  ')}`,
    );
  }
}
