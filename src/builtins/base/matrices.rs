//! Making and reshaping matrices and arrays.

use super::attributes::with_attribute;
use crate::diagnostic::{count, list_some};
use crate::eval::prelude::*;
use crate::numeric::describe::Sum;

pub static BUILTINS: &[Builtin] = &[
    Builtin::new("matrix(data = NA, nrow, ncol, byrow = FALSE, dimnames = NULL)", matrix)
        .doc("Lay values out in rows and columns, column by column unless `byrow` is TRUE.")
        .example("matrix(c(10, 20, 30, 40), nrow = 2, byrow = TRUE)"),
    Builtin::new("array(data = NA, dim, dimnames = NULL)", |cx, call| {
        let data: Vector = call.get(cx, "data")?;
        let lengths = call.get::<Option<Buffer<f64>>>(cx, "dim")?.unwrap_or_else(|| Buffer::one(data.len() as f64));
        let cells = lengths.iter().map(|length| length.trunc()).product::<f64>() as usize;
        room_for::<[f64; 2]>(cells)?;
        let shaped = with_attribute(data.without_levels().recycled(cells).data.into(), "dim", &lengths.into())?;
        Ok(with_attribute(shaped, "dimnames", &call.get(cx, "dimnames")?)?.into())
    })
    .doc("Lay values out in any number of dimensions.")
    .example("array(1:8, dim = c(2, 2, 2))"),
    Builtin::new("as.matrix(x)", |cx, call| Ok(as_matrix(&call.get(cx, "x")?)?.into()))
        .generic()
        .doc("Turn a data frame or vector into a matrix.")
        .example("as.matrix(head(mtcars, 2))"),
    Builtin::new("data.matrix(frame)", |cx, call| {
        let frame = super::frames::as_frame(&call.get(cx, "frame")?, "x")?;
        let codes = |x: &Vector| {
            if x.type_of() == Type::Double {
                x.data.clone()
            } else if x.type_of() == Type::Text {
                Data::Integer(Factor::of(x).codes)
            } else {
                Data::Integer(x.integers())
            }
        };
        Ok(Frame { columns: frame.columns.iter().map(|x| Vector::from(codes(x)).with_shape_of(x)).collect(), ..frame }
            .cells()?
            .into())
    })
    .doc("Turn a data frame into a matrix of numbers, with factors as their level numbers.")
    .example("data.matrix(head(iris, 2))"),
    Builtin::new("t(x)", |cx, call| Ok(transposed(&as_matrix(&call.get(cx, "x")?)?).into()))
        .doc("Swap rows and columns.")
        .example("t(table(mtcars$am, mtcars$cyl))"),
    Builtin::new("aperm(a, perm)", |cx, call| {
        let array: Vector = call.get(cx, "a")?;
        let order = if call.has("perm") {
            margins(cx, call, "perm", array.axes())?
        } else {
            (0..array.axes().len()).rev().collect()
        };
        call.same_length(("a", array.axes().len()), ("perm", order.len()))?;
        Ok(permuted(&array, &order).into())
    })
    .doc("Put an array's dimensions in another order.")
    .example("aperm(UCBAdmissions, c(2, 1, 3))[, , 1]"),
    Builtin::new("drop(x)", |cx, call| {
        let x: Vector = call.get(cx, "x")?;
        let long: Vec<Axis> = x.axes().iter().filter(|axis| axis.length != 1).cloned().collect();
        Ok(match &long[..] {
            _ if long.len() == x.axes().len() => x,
            [] | [_] => Vector::from(x.data).with_names(long.first().and_then(|axis| axis.labels.clone())),
            _ => x.with_axes(long),
        }
        .into())
    })
    .doc("Remove dimensions of length one.")
    .example("drop(c(1, 2) %*% c(3, 4))"),
    Builtin::new("diag(x = 1, nrow, ncol)", diag)
        .doc("The diagonal of a matrix, or a matrix with this diagonal.")
        .example("sum(diag(table(mtcars$am, mtcars$vs)))"),
    Builtin::new("diag<-(x, value)", |cx, call| {
        let (mut x, values): (Vector, Vector) = (call.get(cx, "x")?, call.get(cx, "value")?);
        let positions = diagonal(&x).ok_or_else(|| call.wrong_type("x", "a matrix", &x.clone().into()))?;
        x.data.put(&positions, &values.data);
        Ok(x.into())
    })
    .doc("Set the diagonal of a matrix.")
    .example("m <- cor(mtcars[, 1:3])\ndiag(m) <- NA"),
    Builtin::new("row(x)", |cx, call| by_place(cx, call, |row, _| row + 1))
        .doc("For each cell, the number of its row.")
        .example("row(diag(2))"),
    Builtin::new("col(x)", |cx, call| by_place(cx, call, |_, column| column + 1))
        .doc("For each cell, the number of its column.")
        .example("col(diag(2))"),
    Builtin::new("upper.tri(x, diag = FALSE)", |cx, call| {
        let reach = i32::from(call.get::<bool>(cx, "diag")?);
        by_place(cx, call, |row, column| Logical::from(row < column + reach))
    })
    .doc("For each cell, whether it is above the diagonal.")
    .example("upper.tri(diag(3))"),
    Builtin::new("lower.tri(x, diag = FALSE)", |cx, call| {
        let reach = i32::from(call.get::<bool>(cx, "diag")?);
        by_place(cx, call, |row, column| Logical::from(column < row + reach))
    })
    .doc("For each cell, whether it is below the diagonal.")
    .example("lower.tri(diag(3))"),
    Builtin::new("rowSums(x, na.rm = FALSE)", |cx, call| totals(cx, call, 0, |sum, _| sum))
        .doc("The total of each row.")
        .example("rowSums(table(mtcars$am, mtcars$cyl))"),
    Builtin::new("colSums(x, na.rm = FALSE)", |cx, call| totals(cx, call, 1, |sum, _| sum))
        .doc("The total of each column.")
        .example("colSums(is.na(penguins))"),
    Builtin::new("rowMeans(x, na.rm = FALSE)", |cx, call| totals(cx, call, 0, |sum, count| sum / count))
        .doc("The mean of each row.")
        .example("rowMeans(head(iris[, 1:4]))"),
    Builtin::new("colMeans(x, na.rm = FALSE)", |cx, call| totals(cx, call, 1, |sum, count| sum / count))
        .doc("The mean of each column.")
        .example("colMeans(iris[, 1:4])"),
];

/// Numbers in rows and columns. A vector is one column.
pub struct Matrix {
    pub cells: Buffer<f64>,
    pub rows: Axis,
    pub columns: Axis,
    pub is_vector: bool,
}

impl Matrix {
    pub fn get(cx: &mut Cx, call: &Call, parameter: &str) -> Result<Self> {
        let given: Vector = call.get(cx, parameter)?;
        if let Some(frame) = Frame::of(&given) {
            let others: Vec<&str> =
                frame.iter().filter(|(_, column)| !column.is_number_like()).map(|(name, _)| name).collect();
            if !others.is_empty() {
                let (verb, code) = (if others.len() == 1 { "is" } else { "are" }, call.code(parameter));
                let message =
                    format!("`{}()` needs numbers, but {} {verb} not numeric.", call.name, list_some(others, 5));
                let help = format!("Keep the numeric columns: `{code}[sapply({code}, is.numeric)]`.");
                return Err(Diagnostic::error("wrong-type", message).at(call.span_of(parameter)).help(help));
            }
        } else {
            call.get::<Buffer<f64>>(cx, parameter)?;
        }
        room_for::<f64>(given.len())?;
        let matrix = as_matrix(&given)?;
        let (rows, columns) = (matrix.axes()[0].clone(), matrix.axes()[1].clone());
        Ok(Self { cells: matrix.doubles(), rows, columns, is_vector: !given.is_frame() && given.as_matrix().is_none() })
    }

    pub fn square(cx: &mut Cx, call: &Call, parameter: &str) -> Result<Self> {
        let matrix = Self { is_vector: false, ..Self::get(cx, call, parameter)? };
        if matrix.rows.length != matrix.columns.length || matrix.cells.is_empty() {
            return Err(call.invalid(
                parameter,
                format!("`{}()` needs a square matrix, but this is {}.", call.name, matrix.shape()),
            ));
        }
        Ok(matrix)
    }

    pub fn shape(&self) -> String {
        format!("{} by {}", self.rows.length, self.columns.length)
    }

    pub fn column(&self, at: usize) -> &[f64] {
        &self.cells[at * self.rows.length..][..self.rows.length]
    }

    pub fn columns(&self) -> impl Iterator<Item = &[f64]> {
        (0..self.columns.length).map(|at| self.column(at))
    }
}

impl From<Matrix> for Vector {
    fn from(matrix: Matrix) -> Self {
        let cells = Vector::from(matrix.cells);
        if matrix.is_vector {
            cells.with_names(matrix.rows.labels)
        } else {
            cells.with_axes(vec![matrix.rows, matrix.columns])
        }
    }
}

pub fn as_matrix(x: &Vector) -> Result<Vector> {
    if let Some(mut frame) = Frame::of(x) {
        if frame.columns.iter().any(|column| !column.is_number_like()) {
            for column in frame.columns.iter_mut().filter(|column| column.is_numeric() && column.axes().is_empty()) {
                let shown = crate::format::format_numbers(&column.doubles(), Default::default(), 0);
                *column = Texts::with_missing(
                    shown.iter().enumerate().map(|(at, text)| (!column.data.is_na(at)).then_some(text)),
                )
                .into();
            }
        }
        return frame.cells();
    }
    let rows = match x.axes() {
        [_, _] => return Ok(x.clone()),
        [only] => only.clone(),
        _ => Axis::new(x.len(), x.names().cloned()),
    };
    Ok(Vector::from(x.without_levels().data).with_axes(vec![rows, Axis::new(1, None)]))
}

/// Where each combination of places along the `chosen` dimensions lies among the cells, the first changing fastest.
pub fn offsets(axes: &[Axis], chosen: &[usize]) -> Vec<usize> {
    chosen.iter().fold(vec![0], |inner, axis| {
        let stride: usize = axes[..*axis].iter().map(|axis| axis.length).product();
        (0..axes[*axis].length).flat_map(|place| inner.iter().map(move |offset| offset + place * stride)).collect()
    })
}

pub fn other_axes(axes: &[Axis], chosen: &[usize]) -> Vec<usize> {
    (0..axes.len()).filter(|axis| !chosen.contains(axis)).collect()
}

pub fn pick_axes(axes: &[Axis], chosen: &[usize]) -> Vec<Axis> {
    chosen.iter().map(|axis| axes[*axis].clone()).collect()
}

fn permuted(array: &Vector, order: &[usize]) -> Vector {
    array.with_data(array.data.take(&offsets(array.axes(), order))).with_axes(pick_axes(array.axes(), order))
}

pub fn transposed(matrix: &Vector) -> Vector {
    let (Data::Double(cells), Some((rows, columns)), false) = (&matrix.data, matrix.as_matrix(), matrix.is_empty())
    else {
        return permuted(matrix, &[1, 0]);
    };
    // Numbers, the usual case, need no list of positions.
    let (cells, mut turned): (&[f64], _) = (cells, Vec::with_capacity(cells.len()));
    for row in 0..rows.length {
        turned.extend((0..columns.length).map(|column| cells[column * rows.length + row]));
    }
    matrix.with_data(Data::Double(turned.into())).with_axes(pick_axes(matrix.axes(), &[1, 0]))
}

/// The dimensions that an argument names, by number or title.
pub fn margins(cx: &mut Cx, call: &Call, parameter: &str, axes: &[Axis]) -> Result<Vec<usize>> {
    let given: Vector = call.get(cx, parameter)?;
    let find = |at: usize| match &given.data {
        Data::Text(titles) => axes.iter().position(|axis| axis.title.as_deref() == titles.get(at)),
        other => (other.doubles()[at] as usize).checked_sub(1).filter(|axis| *axis < axes.len()),
    };
    let found: Option<Vec<usize>> = (0..given.len().min(axes.len() + 1)).map(find).collect();
    found.filter(|found| (0..found.len()).all(|at| !found[..at].contains(&found[at]))).ok_or_else(|| {
        let help = if axes.len() < 2 {
            "Leave it out for a one-way table, and use `sapply()` on a vector."
        } else {
            "1 means rows and 2 means columns."
        };
        call.invalid(
            parameter,
            format!("`{parameter}` does not fit something with {}.", count(axes.len(), "dimension")),
        )
        .help(help)
    })
}

fn matrix(cx: &mut Cx, call: &Call) -> Result<Value> {
    let data = Vector::from(call.get::<Vector>(cx, "data")?.without_levels().data);
    let (rows, columns) = match (call.get::<Option<usize>>(cx, "nrow")?, call.get::<Option<usize>>(cx, "ncol")?) {
        (Some(rows), Some(columns)) => (rows, columns),
        (Some(rows), None) => (rows, data.len().div_ceil(rows.max(1))),
        (None, columns) => (data.len().div_ceil(columns.unwrap_or(1).max(1)), columns.unwrap_or(1)),
    };
    let cells = rows.saturating_mul(columns);
    room_for::<[f64; 2]>(cells.max(rows).max(columns))?;
    if data.len() > 1 && cells % data.len() != 0 {
        let message = format!("{} do not fill a {rows} by {columns} matrix evenly.", count(data.len(), "value"));
        cx.warn(
            Diagnostic::warning("uneven-lengths", message)
                .at(call.span_of("data"))
                .help("Look for a value too many or too few."),
        )?;
    }
    let filled = |rows, columns| data.recycled(cells).with_axes(vec![Axis::new(rows, None), Axis::new(columns, None)]);
    let matrix = if call.get(cx, "byrow")? { transposed(&filled(columns, rows)) } else { filled(rows, columns) };
    Ok(with_attribute(matrix, "dimnames", &call.get(cx, "dimnames")?).at(call.span_of("dimnames"))?.into())
}

fn diagonal(matrix: &Vector) -> Option<Vec<usize>> {
    let (rows, columns) = matrix.as_matrix()?;
    Some((0..rows.length.min(columns.length)).map(|at| at * rows.length + at).collect())
}

fn diag(cx: &mut Cx, call: &Call) -> Result<Value> {
    let x: Vector = call.get(cx, "x")?;
    if let (Some(positions), Some((rows, columns))) = (diagonal(&x), x.as_matrix()) {
        let first =
            |axis: &Axis| axis.labels.as_ref().map(|labels| labels.take(&(0..positions.len()).collect::<Vec<_>>()));
        return Ok(x.take_unnamed(&positions).with_names(first(rows).filter(|_| first(rows) == first(columns))).into());
    }
    let (values, size) = match (call.get::<Buffer<f64>>(cx, "x")?, call.get::<Option<usize>>(cx, "nrow")?) {
        (values, Some(size)) => (values, size),
        (_, None) if x.len() == 1 => (Buffer::one(1.0), call.get(cx, "x")?),
        (values, None) => (values, x.len()),
    };
    let width = call.get::<Option<usize>>(cx, "ncol")?.unwrap_or(size);
    room_for::<f64>(size.saturating_mul(width).max(size).max(width))?;
    let axis = |length: usize| Axis::new(length, x.names().filter(|names| names.len() == length).cloned());
    let mut matrix = Vector::from(vec![0.0; size * width]).with_axes(vec![axis(size), axis(width)]);
    matrix.data.put(&diagonal(&matrix).unwrap_or_default(), &Data::Double(values));
    Ok(matrix.into())
}

fn by_place<T: Element>(cx: &mut Cx, call: &Call, cell: impl Fn(i32, i32) -> T) -> Result<Value> {
    let x = as_matrix(&call.get(cx, "x")?)?;
    let cells: Vector = (0..x.len()).map(|at| cell((at % x.row_count()) as i32, (at / x.row_count()) as i32)).collect();
    Ok(cells.with_axes(x.axes().iter().map(|axis| Axis::new(axis.length, None)).collect()).into())
}

fn totals(cx: &mut Cx, call: &Call, axis: usize, finish: fn(f64, f64) -> f64) -> Result<Value> {
    // `colSums(is.na(table))` only counts, which needs no doubles.
    if let Value::Vector(x) = call.get(cx, "x")?
        && let (Data::Logical(cells), Some((rows, columns)), 1) = (&x.data, x.as_matrix(), axis)
        && rows.length > 0
        && !x.data.has_na()
    {
        let total = |column: &[Logical]| {
            finish(column.iter().map(|cell| *cell as usize).sum::<usize>() as f64, rows.length as f64)
        };
        return Ok(cells.chunks(rows.length).map(total).collect::<Vector>().with_names(columns.labels.clone()).into());
    }
    let (matrix, skips_na): (_, bool) = (Matrix::get(cx, call, "x")?, call.get(cx, "na.rm")?);
    if matrix.is_vector {
        let error = call.wrong_type("x", "a matrix or data frame", &call.get(cx, "x")?);
        return Err(error.help(
            "For one vector, use `sum()` or `mean()`. To keep one column a table, pick it with `drop = FALSE`.",
        ));
    }
    let kept = [&matrix.rows, &matrix.columns][axis];
    let mut sums = vec![(Sum::default(), 0.0); kept.length];
    for (column, cells) in matrix.columns().enumerate() {
        for (row, cell) in cells.iter().enumerate().filter(|(_, cell)| !(skips_na && cell.is_nan())) {
            let (sum, count) = &mut sums[[row, column][axis]];
            sum.add(*cell);
            *count += 1.0;
        }
    }
    Ok(sums
        .into_iter()
        .map(|(sum, count)| finish(sum.value(), count))
        .collect::<Vector>()
        .with_names(kept.labels.clone())
        .into())
}
