//! Products, inverses and decompositions of matrices.

use nalgebra::{DMatrix, DMatrixView};

use super::matrices::Matrix;
use crate::eval::prelude::*;
use crate::host::Monitor;
use crate::numeric::eigen::Eigen;

pub static BUILTINS: &[Builtin] = &[
    Builtin::new("%*%(x, y)", |cx, call| {
        let (x, y) = (Matrix::get(cx, call, "x")?, Matrix::get(cx, call, "y")?);
        let x = if x.is_vector && x.rows.length == y.rows.length { flipped(x) } else { x };
        let y = if y.is_vector && x.columns.length != y.rows.length { flipped(y) } else { y };
        product(cx, call, x, y)
    })
    .doc("The matrix product.")
    .example("cbind(1, c(20, 65)) %*% c(1.6, -0.03)"),
    Builtin::new("crossprod(x, y)", |cx, call| {
        let (x, y) = pair(cx, call)?;
        product(cx, call, flipped(x), y)
    })
    .doc("`t(x) %*% y`, or `t(x) %*% x`.")
    .example("crossprod(cbind(1, 1:3))"),
    Builtin::new("tcrossprod(x, y)", |cx, call| {
        let (x, y) = pair(cx, call)?;
        product(cx, call, x, flipped(y))
    })
    .doc("`x %*% t(y)`, or `x %*% t(x)`.")
    .example("tcrossprod(1:3)"),
    Builtin::new("solve(a, b, tol = 2.220446e-16)", solve)
        .doc("The inverse of a matrix, or the solution x of `a %*% x = b`.")
        .example("solve(matrix(c(2, 1, 1, 3), 2))"),
    Builtin::new("det(x)", |cx, call| Ok(factorable(cx, call, "x")?.1.determinant().into()))
        .doc("The determinant.")
        .example("det(diag(c(2, 3)))"),
    Builtin::new("chol(x)", |cx, call| {
        let (matrix, cells) = factorable(cx, call, "x")?;
        let lower =
            cells.transpose().cholesky().ok_or_else(|| call.invalid("x", "This matrix is not positive definite."))?;
        Ok(Matrix { cells: buffer(lower.unpack().transpose()), ..matrix }.into())
    })
    .doc("The upper triangle R for which `t(R) %*% R` is the matrix.")
    .example("chol(matrix(c(4, 2, 2, 3), 2))"),
    Builtin::new("eigen(x, symmetric = TRUE, only.values = FALSE)", eigen)
        .doc("The eigenvalues of a symmetric matrix, largest first, and its eigenvectors.")
        .example("eigen(cor(mtcars[, 1:3]))$values"),
    Builtin::new("print.eigen(x)", |cx, call| {
        let parts = call.get::<Vector>(cx, "x")?.with_class(&[]);
        let text = crate::format::print_plain(parts, &crate::format::Style::new(cx.options));
        crate::builtins::models::show(cx, call, &format!("eigen() decomposition\n{text}"))
    })
    .invisible()
    .doc("Print eigenvalues and eigenvectors.")
    .example("eigen(diag(2))"),
];

/// nalgebra's factorisations cannot be interrupted, and this size takes seconds.
const LARGEST_FACTORED: usize = 2000;

fn view(matrix: &Matrix) -> DMatrixView<'_, f64> {
    DMatrixView::from_slice(&matrix.cells, matrix.rows.length, matrix.columns.length)
}

fn buffer(cells: DMatrix<f64>) -> Buffer<f64> {
    Vec::from(cells.data).into()
}

fn flipped(matrix: Matrix) -> Matrix {
    Matrix { cells: buffer(view(&matrix).transpose()), rows: matrix.columns, columns: matrix.rows, ..matrix }
}

fn pair(cx: &mut Cx, call: &Call) -> Result<(Matrix, Matrix)> {
    Ok((Matrix::get(cx, call, "x")?, Matrix::get(cx, call, if call.has("y") { "y" } else { "x" })?))
}

fn product(cx: &mut Cx, call: &Call, x: Matrix, y: Matrix) -> Result<Value> {
    if x.columns.length != y.rows.length {
        let error = Diagnostic::error(
            "wrong-length",
            "A matrix product needs as many columns on the left as rows on the right.",
        );
        let help = "Check for a missing `t()`, or a missing column of 1s for the intercept.";
        return Err(error.label(call.span_of("x"), x.shape()).context(call.span_of("y"), y.shape()).help(help));
    }
    room_for::<f64>(x.rows.length.saturating_mul(y.columns.length))?;
    let mut cells = DMatrix::zeros(x.rows.length, y.columns.length);
    let between_polls = ((1 << 30) / x.cells.len().max(1)).max(1);
    for first in (0..y.columns.length).step_by(between_polls) {
        cx.poll()?;
        let width = between_polls.min(y.columns.length - first);
        cells.columns_mut(first, width).gemm(1.0, &view(&x), &view(&y).columns(first, width), 0.0);
    }
    let kept = |axis: Axis, is_vector: bool| if is_vector { Axis::new(axis.length, None) } else { axis };
    Ok(Matrix {
        cells: buffer(cells),
        rows: kept(x.rows, x.is_vector),
        columns: kept(y.columns, y.is_vector),
        is_vector: false,
    }
    .into())
}

fn factorable(cx: &mut Cx, call: &Call, parameter: &str) -> Result<(Matrix, DMatrix<f64>)> {
    let matrix = Matrix::square(cx, call, parameter)?;
    if matrix.rows.length > LARGEST_FACTORED {
        return Err(
            call.invalid(parameter, format!("`{}()` takes a matrix of at most {LARGEST_FACTORED} rows.", call.name))
        );
    }
    if !matrix.cells.iter().all(|cell| cell.is_finite()) {
        return Err(Diagnostic::error("missing-values", "This matrix has missing or infinite values.")
            .at(call.span_of(parameter)));
    }
    let cells = view(&matrix).into_owned();
    Ok((matrix, cells))
}

fn solve(cx: &mut Cx, call: &Call) -> Result<Value> {
    let (matrix, cells) = factorable(cx, call, "a")?;
    let tolerance: f64 = call.get(cx, "tol")?;
    let norm = |cells: &DMatrix<f64>| cells.column_iter().map(|column| column.lp_norm(1)).fold(0.0, f64::max);
    let (size, factors) = (norm(&cells), cells.lu());
    let singular = || {
        call.invalid("a", "This matrix is singular, so it has no inverse.")
            .help("Look for a column that repeats or adds up others.")
    };
    let inverse =
        factors.try_inverse().filter(|inverse| size * norm(inverse) * tolerance < 1.0).ok_or_else(singular)?;
    if !call.has("b") {
        return Ok(
            Matrix { cells: buffer(inverse), rows: matrix.columns, columns: matrix.rows, is_vector: false }.into()
        );
    }
    let sides = Matrix::get(cx, call, "b")?;
    call.same_length(("a", matrix.rows.length), ("b", sides.rows.length))?;
    let solution = factors.solve(&view(&sides)).ok_or_else(singular)?;
    Ok(Matrix { cells: buffer(solution), rows: matrix.columns, ..sides }.into())
}

pub fn symmetric_eigen(cx: &mut Cx, call: &Call, parameter: &str) -> Result<(Matrix, Eigen)> {
    let (matrix, cells) = factorable(cx, call, parameter)?;
    let is_symmetric = (&cells - cells.transpose()).amax() <= 1e-10 * cells.amax();
    let refusal = || call.invalid(parameter, format!("In lgr, `{}()` takes only a symmetric matrix.", call.name));
    Ok((matrix, is_symmetric.then(|| Eigen::of(cells)).flatten().ok_or_else(refusal)?))
}

fn eigen(cx: &mut Cx, call: &Call) -> Result<Value> {
    let Eigen { values, vectors } = symmetric_eigen(cx, call, "x")?.1;
    let vectors = Vector::from(buffer(vectors)).with_axes(vec![Axis::new(values.len(), None); 2]);
    let (vectors, class): (_, &[_]) =
        if call.get(cx, "only.values")? { (Value::Null, &[]) } else { (vectors.into(), &["eigen"]) };
    Ok(Vector::record([("values", values.into()), ("vectors", vectors)]).with_class(class).into())
}
