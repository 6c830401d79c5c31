//! Variances, correlations and standardising.

use super::matrices::Matrix;
use super::ordering::average_ranks;
use crate::eval::prelude::*;
use crate::numeric::describe;

pub static BUILTINS: &[Builtin] = &[
    Builtin::new("var(x, y, na.rm = FALSE, use)", |cx, call| relate(cx, call, Measure::Covariance))
        .generic()
        .doc("The variance of numbers, or the covariances of a table's columns.")
        .example("var(mtcars$mpg)"),
    Builtin::new("cov(x, y, use)", |cx, call| relate(cx, call, Measure::Covariance))
        .doc("The covariance of two vectors, or of each pair of a table's columns.")
        .example("cov(mtcars$mpg, mtcars$wt)"),
    Builtin::new("cor(x, y, use, method = \"pearson\")", |cx, call| {
        let methods = [("pearson", Measure::Pearson), ("spearman", Measure::Spearman), ("kendall", Measure::Kendall)];
        let measure = call.choice(cx, "method", &methods)?;
        relate(cx, call, measure)
    })
    .doc("The correlation of two vectors, or of each pair of a table's columns. `use = \"complete.obs\"` skips rows with NA.")
    .example("cor(mtcars[, c(\"mpg\", \"wt\", \"hp\")])"),
    Builtin::new("cov2cor(V)", |cx, call| {
        let matrix = Matrix::square(cx, call, "V")?;
        let size = matrix.rows.length;
        let spread = |at: usize| matrix.cells[at * size + at].sqrt();
        let cells =
            matrix.cells.iter().enumerate().map(|(at, cell)| cell / spread(at / size) / spread(at % size)).collect();
        Ok(Matrix { cells, ..matrix }.into())
    })
    .doc("Turn a matrix of covariances into correlations.")
    .example("cov2cor(cov(mtcars[, 1:3]))"),
    Builtin::new("scale(x, center = TRUE, scale = TRUE)", scale)
        .doc("Standardise each column: subtract its mean and divide by its standard deviation.")
        .example("scale(c(2, 4, 9))"),
];

#[derive(Clone, Copy, PartialEq, Eq)]
enum Measure {
    Covariance,
    Pearson,
    Spearman,
    Kendall,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Rows {
    All,
    Complete,
    Pairwise,
}

/// A column with what every pair that it is part of needs.
struct Centred {
    numbers: Vec<f64>,
    mean: f64,
    spread: f64,
}

impl Measure {
    fn prepare(self, numbers: &[f64], keep: impl Fn(usize) -> bool) -> Centred {
        let mut numbers: Vec<f64> = numbers.iter().enumerate().filter(|(row, _)| keep(*row)).map(|(_, x)| *x).collect();
        if self == Self::Spearman && !numbers.iter().any(|x| x.is_nan()) {
            numbers = average_ranks(&numbers.into());
        }
        let mean = describe::mean(&numbers);
        let spread = describe::covariance_about(&numbers, mean, &numbers, mean).sqrt();
        Centred { numbers, mean, spread }
    }

    fn between(self, cx: &mut Cx, x: &Centred, y: &Centred) -> Result<f64> {
        cx.tick()?;
        if x.numbers.len() < 2
            || [x, y].iter().any(|side| side.mean.is_nan() && side.numbers.iter().any(|x| x.is_nan()))
        {
            return Ok(NA_REAL);
        }
        let covariance = describe::covariance_about(&x.numbers, x.mean, &y.numbers, y.mean);
        if self != Self::Covariance && (x.spread == 0.0 || y.spread == 0.0) {
            let warning = Diagnostic::warning("missing-values", "A column never varies, so its correlations are NA.");
            return cx.warn(warning.help("Leave that column out.")).map(|()| NA_REAL);
        }
        match self {
            Self::Covariance => Ok(covariance),
            Self::Kendall => kendall(cx, &x.numbers, &y.numbers),
            _ => Ok((covariance / (x.spread * y.spread)).clamp(-1.0, 1.0)),
        }
    }
}

/// Kendall's tau-b.
fn kendall(cx: &mut Cx, x: &[f64], y: &[f64]) -> Result<f64> {
    let sign = |a: f64, b: f64| i64::from(a > b) - i64::from(a < b);
    let (mut agreement, mut x_pairs, mut y_pairs) = (0, 0, 0);
    for row in 0..x.len() {
        cx.tick()?;
        for (a, b) in x[..row].iter().zip(y).map(|(a, b)| (sign(*a, x[row]), sign(*b, y[row]))) {
            (agreement, x_pairs, y_pairs) = (agreement + a * b, x_pairs + a.abs(), y_pairs + b.abs());
        }
    }
    Ok(agreement as f64 / (x_pairs as f64 * y_pairs as f64).sqrt())
}

fn relate(cx: &mut Cx, call: &Call, measure: Measure) -> Result<Value> {
    let uses = [
        ("everything", Rows::All),
        ("all.obs", Rows::All),
        ("complete.obs", Rows::Complete),
        ("na.or.complete", Rows::Complete),
        ("pairwise.complete.obs", Rows::Pairwise),
    ];
    let rows = match call.get::<Option<bool>>(cx, "na.rm")? {
        _ if call.has("use") => call.choice(cx, "use", &uses)?,
        Some(true) => Rows::Complete,
        _ => Rows::All,
    };
    let is_paired = call.get::<Option<Value>>(cx, "y")?.is_some();
    let second = if is_paired { "y" } else { "x" };
    let (x, y) = (Matrix::get(cx, call, "x")?, Matrix::get(cx, call, second)?);
    call.same_length(("x", x.rows.length), ("y", y.rows.length))?;
    if !is_paired && x.is_vector && call.name != "var" {
        return Err(call.missing("y").help("Give two vectors, or one table of numbers."));
    }
    room_for::<f64>(x.columns.length.saturating_mul(y.columns.length).saturating_add(x.cells.len() + y.cells.len()))?;
    let is_kept =
        |row: usize| rows != Rows::Complete || x.columns().chain(y.columns()).all(|column| !column[row].is_nan());
    let kept: Vec<bool> = (0..x.rows.length).map(is_kept).collect();
    let prepared =
        |matrix: &Matrix| matrix.columns().map(|column| measure.prepare(column, |row| kept[row])).collect::<Vec<_>>();
    let (left, right) = (prepared(&x), is_paired.then(|| prepared(&y)));
    let mut cells = Vec::new();
    for (column, b) in right.as_ref().unwrap_or(&left).iter().enumerate() {
        for (row, a) in left.iter().enumerate() {
            cells.push(match rows {
                _ if !is_paired && row < column => cells[row * left.len() + column],
                Rows::Pairwise => {
                    let (a, b) = (x.column(row), y.column(column));
                    let both = |row: usize| !a[row].is_nan() && !b[row].is_nan();
                    measure.between(cx, &measure.prepare(a, both), &measure.prepare(b, both))?
                }
                _ if !is_paired && row == column && measure != Measure::Covariance => 1.0,
                _ => measure.between(cx, a, b)?,
            });
        }
    }
    Ok(Matrix { cells: cells.into(), rows: x.columns, columns: y.columns, is_vector: x.is_vector && y.is_vector }
        .into())
}

fn scale(cx: &mut Cx, call: &Call) -> Result<Value> {
    let mut matrix = Matrix { is_vector: false, ..Matrix::get(cx, call, "x")? };
    let root_mean_square = |known: &[f64]| describe::covariance_about(known, 0.0, known, 0.0).sqrt();
    type Step = (&'static str, fn(&[f64]) -> f64, fn(f64, f64) -> f64);
    let steps: [Step; 2] = [("center", describe::mean, |x, by| x - by), ("scale", root_mean_square, |x, by| x / by)];
    let mut used = Vec::new();
    for (parameter, estimate, apply) in steps {
        let given: Vector = call.get(cx, parameter)?;
        let amounts = if given.type_of() != Type::Logical {
            let numbers: Buffer<f64> = call.get(cx, parameter)?;
            if numbers.len() != matrix.columns.length {
                return Err(
                    call.invalid(parameter, format!("`{parameter}` needs TRUE, FALSE or one number for each column."))
                );
            }
            given
        } else if call.get(cx, parameter)? {
            let known = |column: &[f64]| column.iter().copied().filter(|x| !x.is_nan()).collect::<Vec<_>>();
            matrix
                .columns()
                .map(|column| estimate(&known(column)))
                .collect::<Vector>()
                .with_names(matrix.columns.labels.clone())
        } else {
            continue;
        };
        let by = amounts.doubles();
        matrix.cells =
            matrix.columns().zip(by.iter()).flat_map(|(column, by)| column.iter().map(|x| apply(*x, *by))).collect();
        used.push((format!("scaled:{parameter}"), amounts));
    }
    Ok(used
        .into_iter()
        .fold(Vector::from(matrix), |result, (name, amounts)| result.with_attribute(&name, amounts))
        .into())
}
