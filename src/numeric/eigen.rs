//! Eigenvalues of symmetric matrices, with vectors that point the way that LAPACK's do, so that `mvrnorm` draws R's
//! numbers.

use nalgebra::{DMatrix, DVector};

pub struct Eigen {
    /// Largest first.
    pub values: Vec<f64>,
    /// A column for each.
    pub vectors: DMatrix<f64>,
}

/// The reflection that clears a vector below its first element, as `I - u u'`. `None` if that is clear already.
pub fn reflector(mut column: DVector<f64>) -> Option<DVector<f64>> {
    column.iter().skip(1).any(|below| *below != 0.0).then(|| {
        column[0] += column.norm().copysign(column[0]);
        column.normalize() * std::f64::consts::SQRT_2
    })
}

/// The vectors in the basis that makes the matrix tridiagonal, by reflections from its first column on.
fn in_tridiagonal_basis(mut matrix: DMatrix<f64>, mut vectors: DMatrix<f64>) -> DMatrix<f64> {
    let size = matrix.nrows();
    for first in 1..size {
        let below = DVector::from_fn(size - first, |row, _| matrix[(first + row, first - 1)]);
        let Some(mirror) = reflector(below).map(|mirror| mirror.insert_rows(0, first, 0.0)) else { continue };
        let reflect = |cells: &mut DMatrix<f64>| cells.ger(-1.0, &mirror, &cells.tr_mul(&mirror), 1.0);
        reflect(&mut matrix);
        matrix.transpose_mut();
        reflect(&mut matrix);
        reflect(&mut vectors);
    }
    vectors
}

impl Eigen {
    /// `None` unless the matrix is symmetric.
    pub fn of(matrix: DMatrix<f64>) -> Option<Self> {
        let is_symmetric = (&matrix - matrix.transpose()).amax() <= 1e-10 * matrix.amax();
        let found = is_symmetric.then(|| matrix.clone().try_symmetric_eigen(f64::EPSILON, 100_000))??;
        let mut order: Vec<usize> = (0..found.eigenvalues.len()).rev().collect();
        order.sort_by(|a, b| found.eigenvalues[*b].total_cmp(&found.eigenvalues[*a]));
        let mut vectors = found.eigenvectors.select_columns(&order);
        if let [across, _, _, down] = *matrix.as_slice() {
            let (x, y) = (vectors[0], vectors[1]);
            let sign = if across > down { -x.signum() } else { y.signum() };
            vectors = DMatrix::from_column_slice(2, 2, &[x, y, -y, x]) * sign;
        } else {
            // In that basis, each vector's largest element is positive.
            for (at, turned) in in_tridiagonal_basis(matrix, vectors.clone()).column_iter().enumerate() {
                vectors.column_mut(at).scale_mut(turned[turned.iamax()].signum());
            }
        }
        Some(Self { values: order.iter().map(|at| found.eigenvalues[*at]).collect(), vectors: vectors.add_scalar(0.0) })
    }
}
