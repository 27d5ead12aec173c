//! A symmetric matrix that is mostly zeros, and linear equations in it.

use std::array::from_fn;

/// A solution is good enough once its residual has shrunk by this factor.
const TOLERANCE: f64 = 1e-7;
/// An incomplete factorization can lose a pivot. One below this share of its diagonal cell is replaced by that cell.
const LEAST_PIVOT: f64 = 1e-9;

/// Several vectors side by side, so that one pass over a matrix serves them all.
pub type Columns<const N: usize> = Vec<[f64; N]>;

/// A column, and the value there.
type Cell = (usize, f64);

pub struct SparseMatrix {
    diagonal: Vec<f64>,
    /// The other cells of each row, in the order of their columns.
    rows: Vec<Vec<Cell>>,
}

impl SparseMatrix {
    pub fn diagonal(size: usize, value: f64) -> Self {
        Self { diagonal: vec![value; size], rows: vec![Vec::new(); size] }
    }

    pub fn add(&mut self, row: usize, column: usize, value: f64) {
        if row == column {
            self.diagonal[row] += value;
            return;
        }
        let cells = &mut self.rows[row];
        match cells.binary_search_by_key(&column, |&(column, _)| column) {
            Ok(place) => cells[place].1 += value,
            Err(place) => cells.insert(place, (column, value)),
        }
    }

    pub fn multiply<const N: usize>(&self, vectors: &[[f64; N]], product: &mut [[f64; N]]) {
        for (row, cells) in self.rows.iter().enumerate() {
            let own = from_fn(|lane| self.diagonal[row] * vectors[row][lane]);
            product[row] = sum_over(cells, vectors, own);
        }
    }

    /// Breadth first, reversed: where the rows are linked as a tree, each comes before its parent.
    fn leaves_first(&self) -> Vec<usize> {
        let mut order = Vec::new();
        let mut is_listed = vec![false; self.rows.len()];
        let mut next = 0;
        for root in 0..self.rows.len() {
            let mut is_new = |row: &usize| !std::mem::replace(&mut is_listed[*row], true);
            order.extend(Some(root).filter(&mut is_new));
            while let Some(&row) = order.get(next) {
                order.extend(self.rows[row].iter().map(|&(column, _)| column).filter(&mut is_new));
                next += 1;
            }
        }
        order.reverse();
        order
    }
}

/// Conjugate gradients for a positive definite matrix. The preconditioner is an incomplete Cholesky factorization that
/// changes only the diagonal. Nothing is filled in, so an iteration costs only as much as the matrix has cells, and
/// for a tree one is enough.
pub struct Solver<'a> {
    matrix: &'a SparseMatrix,
    /// In the order of their elimination.
    factor: Vec<FactorRow>,
}

struct FactorRow {
    row: usize,
    inverse_pivot: f64,
    /// Its cells in the columns that are eliminated before it, and in the rest, times `-inverse_pivot`.
    earlier: Vec<Cell>,
    later: Vec<Cell>,
}

impl<'a> Solver<'a> {
    pub fn new(matrix: &'a SparseMatrix) -> Self {
        let mut pivots = vec![0.0; matrix.rows.len()];
        let mut factor = Vec::new();
        for row in matrix.leaves_first() {
            let (mut earlier, mut later): (Vec<Cell>, Vec<Cell>) =
                matrix.rows[row].iter().partition(|&&(column, _)| pivots[column] > 0.0);
            let eliminated: f64 = earlier.iter().map(|&(column, value)| value * value / pivots[column]).sum();
            let diagonal = matrix.diagonal[row];
            let pivot = diagonal - eliminated;
            pivots[row] = if pivot > LEAST_PIVOT * diagonal { pivot } else { diagonal };
            for (_, value) in earlier.iter_mut().chain(&mut later) {
                *value /= -pivots[row];
            }
            factor.push(FactorRow { row, inverse_pivot: pivots[row].recip(), earlier, later });
        }
        Self { matrix, factor }
    }

    /// The vectors that the matrix maps to `targets`.
    pub fn solve<const N: usize>(&self, targets: &[[f64; N]]) -> Columns<N> {
        let mut solution = vec![[0.0; N]; targets.len()];
        let mut residual = targets.to_vec();
        let mut guess = solution.clone();
        let mut image = solution.clone();
        self.approximate(&residual, &mut guess);
        let mut direction = guess.clone();
        let mut error = dot(&residual, &guess);
        let allowed = error.map(|error| error * TOLERANCE * TOLERANCE);
        while (0..N).any(|lane| error[lane] > allowed[lane]) {
            // A vector that is solved stands still while the others go on.
            let ratio = |above: [f64; N], below: [f64; N]| {
                from_fn(|lane| if error[lane] > allowed[lane] { above[lane] / below[lane] } else { 0.0 })
            };
            self.matrix.multiply(&direction, &mut image);
            let step: [f64; N] = ratio(error, dot(&direction, &image));
            let back = step.map(|step| -step);
            for (residual, image) in residual.iter_mut().zip(&image) {
                *residual = plus_product(*residual, &back, image);
            }
            self.approximate(&residual, &mut guess);
            let new_error = dot(&residual, &guess);
            let kept = ratio(new_error, error);
            for ((solution, direction), guess) in solution.iter_mut().zip(&mut direction).zip(&guess) {
                *solution = plus_product(*solution, &step, direction);
                *direction = plus_product(*guess, &kept, direction);
            }
            error = new_error;
        }
        solution
    }

    /// Solves with the factorization in place of the matrix: a sweep forward, and one back.
    fn approximate<const N: usize>(&self, targets: &[[f64; N]], guess: &mut [[f64; N]]) {
        for FactorRow { row, inverse_pivot, earlier, .. } in &self.factor {
            guess[*row] = sum_over(earlier, guess, from_fn(|lane| inverse_pivot * targets[*row][lane]));
        }
        for FactorRow { row, later, .. } in self.factor.iter().rev() {
            guess[*row] = sum_over(later, guess, guess[*row]);
        }
    }
}

pub fn dot<const N: usize>(left: &[[f64; N]], right: &[[f64; N]]) -> [f64; N] {
    left.iter().zip(right).fold([0.0; N], |sum, (left, right)| plus_product(sum, left, right))
}

/// `start`, plus each cell's value times the vectors' row for its column.
#[inline(always)]
fn sum_over<const N: usize>(cells: &[Cell], vectors: &[[f64; N]], start: [f64; N]) -> [f64; N] {
    cells.iter().fold(start, |sum, &(column, value)| plus_product(sum, &[value; N], &vectors[column]))
}

#[inline(always)]
fn plus_product<const N: usize>(sum: [f64; N], left: &[f64; N], right: &[f64; N]) -> [f64; N] {
    from_fn(|lane| sum[lane] + left[lane] * right[lane])
}
