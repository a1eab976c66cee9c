import { Matrix, SingularValueDecomposition } from 'ml-matrix';
import { groupBy } from '../support/group-by';

/** One row of a regression. Rows of one cluster may depend on each other. */
export interface Observation {
  outcome: number;
  predictors: readonly number[];
  cluster: string;
}

export interface Design {
  /** The intercept's column of ones, then the predictors. */
  x: Matrix;
  y: Matrix;
  /** The rows of each cluster. */
  clusters: number[][];
}

/** There is none where the rows cannot tell the terms apart, or all lie in one cluster. */
export function designOf(observations: readonly Observation[]): Design | undefined {
  const byCluster = groupBy(observations.keys(), (row) => observations[row]?.cluster);
  if (byCluster.size < 2) return undefined;
  const x = new Matrix(observations.map(({ predictors }) => [1, ...predictors]));
  if (x.rows <= x.columns || !hasFullRank(x)) return undefined;
  const y = Matrix.columnVector(observations.map(({ outcome }) => outcome));
  return { x, y, clusters: [...byCluster.values()] };
}

function hasFullRank(x: Matrix): boolean {
  const options = { computeLeftSingularVectors: false, computeRightSingularVectors: false };
  return new SingularValueDecomposition(x, options).rank === x.columns;
}

/** One row for each cluster: the sum of its rows. */
export function clusterSums(rows: Matrix, clusters: Design['clusters']): Matrix {
  return new Matrix(clusters.map((members) => rows.subMatrixRow(members).sum('column')));
}

export function gram(rows: Matrix): Matrix {
  return rows.transpose().mmul(rows);
}
