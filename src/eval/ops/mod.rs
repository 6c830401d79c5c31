//! Operators: recycling, attributes, and data frames column by column.

mod arithmetic;
mod compare;
mod mistakes;

pub(super) use arithmetic::keeps_integers;
pub use arithmetic::{calculate, colon, math};
pub(super) use compare::holds;
pub use compare::{compare, truth};
pub(super) use mistakes::rethink_operand_error;
pub use mistakes::{check_not_probability, check_spelling, warn_of_uncut};

use super::call::mismatch;
use super::scalar::Scalar;
use super::{Cx, FromValue, Site};
use crate::diagnostic::{At, Diagnostic, Result, Span, thousands};
use crate::host::memory::room_for;
use crate::syntax::{BinaryOp, Expr, Logic, Name, UnaryOp};
use crate::value::{
    Arg, Attributes, Axis, Buffer, Data, Frame, Kind, Logical, Promise, RowNames, Value, Vector, concatenate,
};

/// A value, with the code that gave it for messages to show.
#[derive(Clone, Copy)]
pub struct Operand<'a> {
    pub value: &'a Value,
    pub expr: Option<&'a Expr>,
}

impl<'a> Operand<'a> {
    #[inline]
    pub fn written(value: &'a Value, expr: &'a Expr) -> Self {
        Self { value, expr: Some(expr) }
    }

    pub fn unwritten(value: &'a Value) -> Self {
        Self { value, expr: None }
    }

    pub fn span(self) -> Span {
        self.expr.map_or(Span::NONE, |expr| expr.span)
    }

    pub fn code(self) -> String {
        self.expr.map_or_else(|| "x".into(), Expr::to_string)
    }

    /// "`+` needs numbers, but this is text."
    pub fn refuse(self, who: &str, expected: &str) -> Diagnostic {
        mismatch(format!("`{who}` needs {expected}"), self.expr, self.value).at(self.span())
    }

    fn vector(self, who: &str, expected: &str) -> Result<Vector> {
        Vector::from_value(self.value).ok_or_else(|| self.refuse(who, expected))
    }
}

/// Applies `combine` to pairs of elements, recycling the shorter side.
#[inline]
pub fn zip<A: Copy, B: Copy, R: Copy>(left: &[A], right: &[B], combine: impl Fn(A, B) -> R) -> Buffer<R> {
    match (left, right) {
        ([a], [b]) => Buffer::one(combine(*a, *b)),
        ([], _) | (_, []) => Vec::new().into(),
        (_, [b]) => left.iter().map(|a| combine(*a, *b)).collect(),
        ([a], _) => right.iter().map(|b| combine(*a, *b)).collect(),
        _ if left.len() == right.len() => left.iter().zip(right).map(|(a, b)| combine(*a, *b)).collect(),
        _ => {
            let pairs = left.iter().cycle().zip(right.iter().cycle()).take(left.len().max(right.len()));
            pairs.map(|(a, b)| combine(*a, *b)).collect()
        }
    }
}

pub fn binary(cx: &mut Cx, op: BinaryOp, left: Operand, right: Operand, site: Site) -> Result<Value> {
    let symbol = op.symbol();
    left.value.require_room().and(right.value.require_room())?;
    if op == BinaryOp::Colon {
        return colon(cx, left, right);
    }
    let objects = [left.value, right.value].into_iter().filter(|value| matches!(value, Value::Object(_)));
    if let Some(method) = objects.into_iter().find_map(|object| cx.method(symbol, object)) {
        let promise = |side: Operand| match side.expr {
            Some(expr) => Promise::evaluated(expr.clone(), site.env.clone(), side.value.clone()),
            None => Promise::ready(side.value.clone()),
        };
        return cx.apply_builtin(Name::new(symbol), &method, &[left, right].map(|side| Arg::from(promise(side))), site);
    }
    let expected = match op {
        BinaryOp::Arithmetic(_) => "numbers",
        BinaryOp::Comparison(_) => "numbers or text to compare",
        _ => "TRUE/FALSE values",
    };
    let (a, b) = (left.vector(symbol, expected)?, right.vector(symbol, expected)?);
    if a.is_frame() || b.is_frame() {
        return by_column(cx, op, left, right, site);
    }
    room_for::<f64>(a.len().max(b.len()))?;
    let shape = shape(&a, &b)?;
    let is_uneven = a.len().min(b.len()) > 0 && a.len().max(b.len()) % a.len().min(b.len()) != 0;
    let result = match op {
        BinaryOp::Arithmetic(op) => arithmetic::apply(cx, op, (left, &a), (right, &b), shape)?,
        BinaryOp::Comparison(op) => {
            if mistakes::check_comparison(cx, op, (left, &a), (right, &b), site.span)? {
                return Ok(Vector::from(compare(op, &a, &b)?).with_attributes(shape).into());
            }
            Vector::from(compare(op, &a, &b)?).with_attributes(shape)
        }
        _ => {
            mistakes::check_logic(symbol, (left, &a), (right, &b))?;
            let (a, b) = (a.logicals(), b.logicals());
            let is_and = matches!(op, BinaryOp::Logic(Logic::And) | BinaryOp::ShortCircuit(Logic::And));
            Vector::from(if is_and { zip(&a, &b, Logical::and) } else { zip(&a, &b, Logical::or) })
                .with_attributes(shape)
        }
    };
    if is_uneven {
        let message = format!("The two sides of `{symbol}` have different lengths, so the shorter one is repeated.");
        let sides =
            Diagnostic::warning("uneven-lengths", message).label(left.span(), format!("length {}", thousands(a.len())));
        let help = "Check that both come from the same rows. A fit leaves out rows with missing values, and `predict()` needs `newdata =` for other rows.";
        cx.warn(sides.context(right.span(), format!("length {}", thousands(b.len()))).help(help).at(site.span))?;
    }
    Ok(result.into())
}

/// The names or dimensions of a result: the left side's, where it has them and is long enough.
fn shape(a: &Vector, b: &Vector) -> Result<Option<Attributes>> {
    if a.attributes().is_none() && b.attributes().is_none() {
        return Ok(None);
    }
    let length = if a.is_empty() || b.is_empty() { 0 } else { a.len().max(b.len()) };
    let lengths =
        |vector: &Vector| vector.axes().iter().map(|axis| axis.length.to_string()).collect::<Vec<_>>().join(" by ");
    let full = || [a, b].into_iter().filter(|side| side.len() == length);
    if !a.axes().is_empty() && !b.axes().is_empty() && lengths(a) != lengths(b) {
        let message = format!("These have different shapes: {} and {}.", lengths(a), lengths(b));
        return Err(Diagnostic::error("wrong-length", message)
            .help("Cell by cell needs equal shapes. The matrix product is `%*%`."));
    }
    let labelled = full().find(|side| side.axes().iter().any(|axis| axis.labels.is_some()));
    let axes = labelled
        .or_else(|| full().find(|side| !side.axes().is_empty()))
        .map_or(Vec::new(), |side| side.axes().to_vec());
    let names = full().find_map(Vector::names).filter(|_| axes.is_empty()).cloned();
    Ok((names.is_some() || !axes.is_empty()).then(|| Attributes { names, axes, ..Attributes::default() }))
}

/// Arithmetic on a data frame gives a data frame, and a comparison a matrix.
fn by_column(cx: &mut Cx, op: BinaryOp, left: Operand, right: Operand, site: Site) -> Result<Value> {
    let frames = [left, right].map(|side| side.value.as_frame());
    let Some(model) = frames.iter().flatten().next() else { return Ok(Value::Null) };
    if frames.iter().flatten().any(|frame| (frame.nrow(), frame.ncol()) != (model.nrow(), model.ncol())) {
        return Err(Diagnostic::error(
            "wrong-length",
            format!("`{}` needs two data frames of the same size.", op.symbol()),
        ));
    }
    let rows = model.nrow();
    let column = |side: Operand, frame: &Option<Frame>, at: usize| match (frame, side.value) {
        (Some(frame), _) => frame.columns[at].clone().into(),
        (_, Value::Vector(cells)) if cells.len() > 1 => {
            cells.take_unnamed(&(at * rows..(at + 1) * rows).map(|cell| cell % cells.len()).collect::<Vec<_>>()).into()
        }
        (_, other) => other.clone(),
    };
    let mut result = Frame { flavor: crate::value::Flavor::Base, ..model.clone() };
    for at in 0..model.ncol() {
        let (a, b): (Value, Value) = (column(left, &frames[0], at), column(right, &frames[1], at));
        let cells = binary(cx, op, Operand::unwritten(&a), Operand::unwritten(&b), site).map_err(|mut error| {
            error.message = format!("In the column `{}`: {}", model.names.str(at), error.message);
            error.help("Pick the columns that you mean first, as in `table$column`.")
        })?;
        result.columns[at] = Vector::from_value(&cells).unwrap_or_else(|| Logical::Na.into()).recycled(rows);
    }
    Ok(if matches!(op, BinaryOp::Arithmetic(_)) { result.into() } else { result.cells()?.into() })
}

impl Frame {
    /// The columns end to end as a matrix, in the widest of their types.
    pub fn cells(&self) -> Result<Vector> {
        let rows = (!matches!(self.rows, RowNames::Automatic(_))).then(|| self.rows.texts());
        let cells = concatenate(&self.columns.iter().map(Vector::without_levels).collect::<Vec<_>>())?;
        let names = self.iter().flat_map(|(name, column)| match column.as_matrix() {
            Some((_, inner)) if inner.length != 1 => (1..=inner.length).map(|at| format!("{name}.{at}")).collect(),
            _ => vec![name.to_string()],
        });
        let columns = Axis::labelled(crate::value::Texts::of(names));
        if cells.len() != self.nrow() * columns.length {
            return Err(Diagnostic::error(
                "wrong-type",
                "A data frame with a data frame as a column cannot become a matrix.",
            ));
        }
        Ok(Vector::from(cells.data).with_axes(vec![Axis::new(self.nrow(), rows), columns]))
    }
}

pub fn unary(op: UnaryOp, operand: Operand, span: Span) -> Result<Value> {
    if let (UnaryOp::Minus, Some(negated)) = (op, Scalar::of(operand.value).and_then(Scalar::negated)) {
        return Ok(negated.into());
    }
    let vector = match operand.value.as_frame() {
        Some(frame) if op == UnaryOp::Not => Some(frame.cells()?),
        _ => operand.value.as_vector().cloned(),
    };
    let Some(vector) = vector.filter(|vector| vector.is_number_like() || *vector.kind() == Kind::Days) else {
        let sign = Span { end: span.start + u32::from(!span.is_none()), ..span };
        return Err(mistakes::bad_sign(op, operand, sign)).at(span);
    };
    Ok(match (op, &vector.data) {
        (UnaryOp::Not, _) => Vector::from(vector.logicals().map(|item| !item)).with_shape_of(&vector),
        (UnaryOp::Minus, Data::Double(items)) => {
            let mut negated = vector.with_data(Data::Double(items.map(|item| -item)));
            // Kept for the sake of `1 / (1 + exp(-p))`.
            if let Some(made) = vector.attributes().and_then(|known| known.prediction) {
                negated.attributes_mut().prediction = Some(made);
            }
            negated
        }
        (UnaryOp::Minus, other) => vector.with_data(Data::Integer(other.integers().map(i32::wrapping_neg))),
        _ => vector,
    }
    .into())
}
