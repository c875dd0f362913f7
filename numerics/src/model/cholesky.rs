//! The Cholesky factor of a covariance matrix.

/// The lower triangle of a square matrix: row `i` has `i + 1` entries.
pub type Triangle = Vec<Vec<f64>>;

/// The lower triangular matrix L for which L L' is the covariance matrix.
#[derive(Clone)]
pub struct Cholesky(Triangle);

/// The dot product, over the shorter slice's length. Separate sums let the compiler vectorise.
pub fn dot(a: &[f64], b: &[f64]) -> f64 {
    let length = a.len().min(b.len());
    let ((a, a_rest), (b, b_rest)) = (a[..length].as_chunks::<8>(), b[..length].as_chunks::<8>());
    let mut sums = [0.0; 8];
    for (a, b) in a.iter().zip(b) {
        for lane in 0..8 {
            sums[lane] += a[lane] * b[lane];
        }
    }
    sums.iter().sum::<f64>() + a_rest.iter().zip(b_rest).map(|(a, b)| a * b).sum::<f64>()
}

impl Cholesky {
    pub fn new(mut matrix: Triangle) -> Self {
        for i in 0..matrix.len() {
            let (done, rest) = matrix.split_at_mut(i);
            let row = &mut rest[0];
            for (j, above) in done.iter().enumerate() {
                row[j] = (row[j] - dot(&row[..j], above)) / above[j];
            }
            // Rounding can make the pivot of a nearly singular matrix negative.
            row[i] = (row[i] - dot(&row[..i], row)).max(1e-12).sqrt();
        }
        Self(matrix)
    }

    /// Returns L x.
    pub fn times(&self, x: &[f64]) -> Vec<f64> {
        self.0.iter().map(|row| dot(row, x)).collect()
    }

    /// Solves L x = b.
    pub fn solve_lower(&self, mut b: Vec<f64>) -> Vec<f64> {
        for (i, row) in self.0.iter().enumerate() {
            b[i] = (b[i] - dot(&b[..i], row)) / row[i];
        }
        b
    }

    /// Solves L L' x = b.
    pub fn solve(&self, b: Vec<f64>) -> Vec<f64> {
        let mut x = self.solve_lower(b);
        for (i, row) in self.0.iter().enumerate().rev() {
            x[i] /= row[i];
            let solved = x[i];
            x[..i].iter_mut().zip(row).for_each(|(x, factor)| *x -= solved * factor);
        }
        x
    }

    /// Returns the inverse of the covariance matrix.
    pub fn inverse(&self) -> Triangle {
        // The inverse of L is lower triangular, so each column is stored from the diagonal down.
        let column = |j: usize| {
            let mut column = vec![1.0 / self.0[j][j]];
            for (i, row) in self.0.iter().enumerate().skip(j + 1) {
                column.push(-dot(&column, &row[j..]) / row[i]);
            }
            column
        };
        let columns: Vec<_> = (0..self.0.len()).map(column).collect();
        let row = |i: usize| (0..=i).map(|j| dot(&columns[i], &columns[j][i - j..])).collect();
        (0..columns.len()).map(row).collect()
    }
}
