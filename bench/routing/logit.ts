/** One request: a row of features for each candidate, and which rows are right. None means "nothing fits". */
export interface Case {
  rows: number[][];
  right: number[];
  weight: number;
}

const STEPS = 30;
const RIDGE = 0.05;
const NEGLIGIBLE = 1e-4;

/** The chance of each row. What they leave of 1 is the chance that nothing fits. */
export function chancesOf({ rows }: Case, weights: readonly number[]): number[] {
  const logits = rows.map((row) => {
    let sum = 0;
    for (let at = 0; at < row.length; at++) sum += row[at]! * weights[at]!;
    return sum;
  });
  const top = Math.max(0, ...logits);
  const odds = logits.map((logit) => Math.exp(logit - top));
  const total = odds.reduce((sum, each) => sum + each, Math.exp(-top));
  return odds.map((each) => each / total);
}

/** Maximum likelihood for a conditional logit, by Newton's method with damped steps. Only `free` columns move. */
export function fitLogit(
  cases: readonly Case[],
  start: readonly number[],
  free: readonly number[],
): number[] {
  const weights = start.map((weight, at) => (free.includes(at) ? weight : 0));
  for (let step = 0; step < STEPS; step++) {
    const slope = free.map((column) => -RIDGE * weights[column]!);
    const curvature = free.map((_, at) => free.map((_, other) => (other === at ? RIDGE : 0)));
    for (const each of cases) accumulate(each, chancesOf(each, weights), free, slope, curvature);
    const change = solve(curvature, slope);
    const length = Math.hypot(...change);
    free.forEach((column, at) => (weights[column]! += change[at]! / Math.max(1, length / 3)));
    if (length < 0.01) break;
  }
  return weights;
}

function accumulate(
  each: Case,
  chances: number[],
  free: readonly number[],
  slope: number[],
  curvature: number[][],
): void {
  const rightChance = each.right.reduce((sum, row) => sum + chances[row]!, 0);
  const mean = free.map(() => 0);
  each.rows.forEach((whole, at) => {
    const chance = chances[at]!;
    const target = each.right.includes(at) ? chance / rightChance : 0;
    if (chance < NEGLIGIBLE && target === 0) return;
    const row = free.map((column) => whole[column]!);
    for (let i = 0; i < row.length; i++) {
      if (row[i] === 0) continue;
      const [line, scaled] = [curvature[i]!, each.weight * chance * row[i]!];
      mean[i]! += chance * row[i]!;
      slope[i]! += each.weight * (target - chance) * row[i]!;
      for (let j = 0; j < row.length; j++) line[j]! += scaled * row[j]!;
    }
  });
  mean.forEach((a, i) => mean.forEach((b, j) => (curvature[i]![j]! -= each.weight * a * b)));
}

/** Gauss-Jordan elimination. The matrix is positive definite, so it needs no pivoting. */
function solve(matrix: readonly number[][], vector: readonly number[]): number[] {
  const rows = matrix.map((row, at) => [...row, vector[at]!]);
  rows.forEach((pivot, at) => {
    for (const row of rows) {
      const factor = row === pivot ? 0 : row[at]! / pivot[at]!;
      pivot.forEach((value, column) => (row[column]! -= factor * value));
    }
  });
  return rows.map((row, at) => row.at(-1)! / row[at]!);
}
