//! Uses of operators that R allows, or refuses cryptically, and that are rarely what was meant.

use super::Operand;
use crate::diagnostic::{Diagnostic, Result, Span, closest, list_some, thousands};
use crate::eval::Cx;
use crate::numeric::decimal;
use crate::syntax::{Arithmetic, BinaryOp, Comparison, Expr, ExprKind, Literal, Name, UnaryOp, quote};
use crate::value::{Data, Kind, Prediction, Scale, Texts, Type, Value, Vector};

type Side<'a> = (Operand<'a>, &'a Vector);

fn literal<'a>(side: Operand<'a>) -> Option<&'a Literal> {
    if let ExprKind::Literal(literal) = &side.expr?.kind { Some(literal) } else { None }
}

fn prediction(value: &Value) -> Option<Prediction> {
    value.as_vector()?.attributes()?.prediction
}

/// The labels of a factor or the distinct strings of text.
fn labels(vector: &Vector) -> Option<Texts> {
    match &vector.data {
        Data::Text(texts) => Some(texts.clone()),
        _ => vector.levels().cloned(),
    }
}

/// Says whether it has explained a difference in length.
pub(super) fn check_comparison(cx: &mut Cx, op: Comparison, left: Side, right: Side, span: Span) -> Result<bool> {
    let is_equality = matches!(op, Comparison::Equal | Comparison::NotEqual);
    for ((subject, values), (other, given)) in [(left, right), (right, left)] {
        if subject.expr.is_none() || literal(subject).is_some() {
            continue;
        }
        let (code, not) = (|| subject.code(), if op == Comparison::NotEqual { "!" } else { "" });
        if literal(other).is_some() && (given.is_empty() || given.data.is_na(0)) {
            let (what, test) = if given.is_empty() { ("NULL", "is.null") } else { ("NA", "is.na") };
            return Err(Diagnostic::error(
                "compared-with-na",
                format!("A comparison with {what} is never TRUE, not even for {what} itself."),
            )
            .at(span)
            .help(format!("Write `{not}{test}({})`.", code())));
        }
        if is_equality
            && 1 < given.len()
            && given.len() < values.len()
            && values.axes().is_empty()
            && is_written_set(other, given)
        {
            let message = format!(
                "These {} values are taken in turn down the {} rows, so most matches are missed.",
                given.len(),
                thousands(values.len())
            );
            let warning = Diagnostic::warning("compared-with-several", message).at(other.span());
            let warning = warning.help(format!("To match any of them, write `{not}{} %in% {}`.", code(), other.code()));
            if values.len() % given.len() == 0 {
                cx.advise(warning)
            } else {
                cx.warn(warning)?
            }
            return Ok(true);
        }
        if let (true, Some(Literal::Text(Some(text)))) = (is_equality && values.len() > 1, literal(other)) {
            check_spelling(cx, (subject, values), text, other.span());
        }
        if is_equality
            && let (Some(levels), Some(Literal::Double(_) | Literal::Logical(_))) = (labels(values), literal(other))
        {
            check_coding(cx, (subject, values), &levels, (other, given));
        }
        if !is_equality && values.type_of() == Type::Text && given.is_numeric() {
            let warning = Diagnostic::warning(
                "text-compared-with-number",
                "This is text, so it is compared as in a dictionary, where \"10\" comes before \"9\".",
            );
            cx.advise(warning.at(subject.span()).help(format!("Convert it first: `as.numeric({})`.", code())));
        }
        if let (false, true, Some(Literal::Text(Some(text)))) = (is_equality, values.is_numeric(), literal(other)) {
            let warning = Diagnostic::warning(
                "text-compared-with-number",
                "The quotes make this text, so the numbers are compared as in a dictionary.",
            );
            cx.advise(warning.at(other.span()).help(format!("Take the quotes off: `{text}`.")));
        }
        if let (false, Some(made), Some(cutoff)) = (is_equality, prediction(subject.value), other.value.as_f64()) {
            check_cutoff(cx, made, subject, cutoff, other.span());
        }
        if is_equality && values.len() > 1 && given.len() == values.len() && prediction(other.value).is_none() {
            check_classes(cx, (subject, values), (other, given), span);
        }
    }
    Ok(false)
}

/// Text, or numbers written out in `c()`: a set to look for, and not another column.
fn is_written_set(side: Operand, values: &Vector) -> bool {
    let is_listed = side.expr.and_then(Expr::as_call).is_some_and(|(name, _)| name == "c");
    let is_number = |end: &Expr| matches!(end.kind, ExprKind::Literal(_));
    let is_range = matches!(side.expr.map(|expr| &expr.kind), Some(ExprKind::Binary { op: BinaryOp::Colon, left, right, .. }) if is_number(left) && is_number(right));
    is_listed || is_range || values.type_of() == Type::Text && values.len() <= 10
}

/// Warns when `text` is no value of a column, but nearly one.
pub fn check_spelling(cx: &mut Cx, (subject, values): Side, text: &str, span: Span) {
    const MOST_SEARCHED: usize = 2000;
    if text == "NA" && values.data.has_na() && !values.texts().contains("NA") {
        let warning =
            Diagnostic::warning("compared-with-na", "In quotes, \"NA\" is two letters and not a missing value.");
        return cx.advise(warning.at(span).help(format!("Write `is.na({})`.", subject.code())));
    }
    let Some(labels) =
        labels(values).filter(|labels| labels.pool().len() <= MOST_SEARCHED && labels.pool().find(text).is_none())
    else {
        return;
    };
    // Labels that differ only in a number, like "week1" and "week2", are not slips of each other.
    let letters = |label: &str| label.replace(|c: char| c.is_ascii_digit(), "");
    let padded = labels.pool().iter().find(|label| label.trim() == text.trim());
    if let Some(near) =
        padded.or_else(|| closest(text, labels.pool().iter()).filter(|near| letters(near) != letters(text)))
    {
        let warning =
            Diagnostic::warning("value-not-found", format!("No value of `{}` is {}.", subject.code(), quote(text)));
        cx.advise(warning.label(span, "matches nothing").help(format!("Did you mean {}?", quote(near))));
    }
}

/// `sex == 1` where the labels are words.
fn check_coding(cx: &mut Cx, (subject, values): Side, labels: &Texts, (other, given): Side) {
    let pool = labels.pool();
    let is_word = |label: &str| decimal::parse(label).is_none();
    if values.len() > 1
        && !subject.code().starts_with('.')
        && (2..=20).contains(&pool.len())
        && pool.find(given.texts().str(0)).is_none()
        && pool.iter().all(is_word)
    {
        let message = format!(
            "No value of `{}` is {}: its values are {}.",
            subject.code(),
            other.code(),
            list_some(pool.iter(), 5)
        );
        let help = format!("Compare it with a label in quotes, such as {}.", quote(pool.get(1).unwrap_or_default()));
        cx.advise(Diagnostic::warning("value-not-found", message).label(other.span(), "matches nothing").help(help));
    }
}

/// Two columns that are compared row by row, as for an accuracy, and that can never be equal.
fn check_classes(cx: &mut Cx, (subject, values): Side, (other, given): Side, span: Span) {
    const MOST_CLASSES: usize = 3;
    let has_fractions =
        |side: &Vector| side.type_of() == Type::Double && side.doubles().iter().any(|x| x.fract().abs() > 0.0);
    if prediction(subject.value).is_some() && has_fractions(values) && !has_fractions(given) {
        return warn_of_uncut(cx, subject, "so they never equal an outcome");
    }
    let Some(own) = labels(values).filter(|own| values.len() >= 10 && (2..=MOST_CLASSES).contains(&own.pool().len()))
    else {
        return;
    };
    let theirs = match labels(given) {
        // Text on both sides is checked once.
        Some(theirs) if subject.span().start < other.span().start && theirs.pool().len() == own.pool().len() => theirs,
        None if given.type_of() == Type::Logical => Texts::of(["FALSE", "TRUE"]),
        None if given.is_numeric() && given.doubles().iter().all(|x| *x == 0.0 || *x == 1.0) => Texts::of(["0", "1"]),
        _ => return,
    };
    if own.pool().iter().all(|label| theirs.pool().find(label).is_none()) {
        let [left, right] = [&own, &theirs].map(|labels| list_some(labels.pool().iter(), MOST_CLASSES));
        let message =
            format!("These are never equal: `{}` has {left}, but `{}` has {right}.", subject.code(), other.code());
        cx.advise(Diagnostic::warning("value-not-found", message).at(span).help("Use the same labels on both sides."));
    }
}

/// Warns when a model's predictions stand where predicted classes should.
pub fn warn_of_uncut(cx: &mut Cx, operand: Operand, consequence: &str) {
    let Some(made) = prediction(operand.value) else { return };
    let (kind, cutoff) = if made.scale == Scale::LogOdds { ("log-odds", "0") } else { ("probabilities", "0.5") };
    let warning =
        Diagnostic::warning("scores-as-classes", format!("These are {kind} and not predicted classes, {consequence}."))
            .label(operand.span(), kind)
            .help(format!("Cut them first: `{} > {cutoff}`.", operand.code()));
    cx.advise(with_origin(warning, made, "this gave log-odds"));
}

fn check_cutoff(cx: &mut Cx, made: Prediction, subject: Operand, cutoff: f64, span: Span) {
    let shown = decimal::shortest(cutoff, 7);
    let warning = match made.scale {
        Scale::LogOdds if 0.0 < cutoff && cutoff < 1.0 => Diagnostic::warning(
            "log-odds-as-probability",
            format!("These are log-odds, but {shown} looks like a cutoff for probabilities."),
        )
        .label(subject.span(), "log-odds")
        .help("Add `type = \"response\"` to `predict()` to get probabilities."),
        Scale::Probability if cutoff > 1.0 => {
            Diagnostic::warning("out-of-range", format!("A probability is never as large as {shown}."))
                .at(span)
                .help(format!("For {shown}%, write {}.", decimal::shortest(cutoff / 100.0, 7)))
        }
        _ => return,
    };
    cx.advise(with_origin(warning, made, "without `type = \"response\"` this gives log-odds"));
}

fn with_origin(warning: Diagnostic, made: Prediction, log_odds_text: &str) -> Diagnostic {
    match made.scale {
        _ if warning.span().contains(made.origin) => warning,
        Scale::LogOdds => warning.context(made.origin, log_odds_text),
        Scale::Probability => warning.context(made.origin, "this gave probabilities"),
    }
}

/// Warns when `exp`, `plogis` or the like is applied to what is already a probability.
pub fn check_not_probability(cx: &mut Cx, function: Name, operand: Operand) {
    if let Some(made) = prediction(operand.value).filter(|made| made.scale == Scale::Probability) {
        let warning = Diagnostic::warning(
            "already-probability",
            format!("`{function}()` is for log-odds, but these are already probabilities."),
        )
        .label(operand.span(), "probabilities")
        .help(format!("Use them as they are. For odds, write `odds({})`.", operand.code()));
        cx.advise(with_origin(warning, made, ""));
    }
}

pub(super) fn check_logic(symbol: &str, left: Side, right: Side) -> Result<()> {
    // `x == 1 | 2` is legal, and true of every row.
    let compared = left.0.expr.and_then(|expr| match &expr.kind {
        ExprKind::Binary { op: BinaryOp::Comparison(Comparison::Equal), left, right, .. } => Some((left, right)),
        _ => None,
    });
    if let (Some((column, first)), Some(Literal::Text(_) | Literal::Double(_))) = (compared, literal(right.0)) {
        return Err(Diagnostic::error(
            "bare-alternative",
            format!("Each side of `{symbol}` must be a whole comparison, but this is only a value."),
        )
        .at(right.0.span())
        .help(format!("Write `{column} %in% c({first}, {})`.", right.0.code())));
    }
    match [left, right].into_iter().find(|(_, vector)| !vector.is_number_like()) {
        Some((side, _)) => Err(side.refuse(symbol, "TRUE/FALSE values")),
        None => Ok(()),
    }
}

pub(super) fn bad_sign(op: UnaryOp, operand: Operand, sign: Span) -> Diagnostic {
    let is_text =
        operand.value.as_vector().is_some_and(|vector| vector.type_of() == Type::Text && *vector.kind() == Kind::Plain);
    match op {
        UnaryOp::Plus => Diagnostic::error(
            "leading-operator",
            "This `+` has nothing on its left: the statement before it has ended.",
        )
        .at(sign)
        .help("Move the `+` to the end of the previous line."),
        UnaryOp::Minus if is_text => operand
            .refuse("-", "numbers")
            .help(format!("To leave out columns by name, write `table[, !names(table) %in% {}]`. To sort text downwards, use `decreasing = TRUE`.", operand.code())),
        UnaryOp::Minus => operand.refuse("-", "numbers"),
        _ => operand.refuse("!", "TRUE/FALSE values"),
    }
}

/// The left side often tells what a failing right side was meant to be.
#[cold]
pub fn rethink_operand_error(error: Diagnostic, op: BinaryOp, op_span: Span, left: &Value, right: &Expr) -> Diagnostic {
    if error.recovery != crate::diagnostic::Recovery::Catchable {
        return error;
    }
    let is_unknown = matches!(error.code, "unknown-name" | "unknown-column");
    match (op, left.as_vector(), right.as_name()) {
        (BinaryOp::Arithmetic(Arithmetic::Add), Some(table), _)
            if table.is_frame()
                && let Some((verb, _)) = right.as_call() =>
        {
            Diagnostic::error("plus-for-pipe", format!("`+` does not hand a table on to `{verb}()`."))
                .label(op_span, "only the layers of a plot are joined with `+`")
                .help("Write the pipe `%>%` in its place.")
        }
        (BinaryOp::Comparison(_), Some(values), Some(name)) if is_unknown && let Some(labels) = labels(values) => {
            let value = labels
                .pool()
                .find(&name)
                .map_or_else(|| closest(&name, labels.pool().iter().take(2000)), |_| Some(&name));
            let is_misspelt_name =
                value.is_none() && error.help.as_ref().is_some_and(|help| help.starts_with("Did you mean"));
            error.maybe_help(
                (!is_misspelt_name)
                    .then(|| format!("If it is a value, put it in quotes: {}.", quote(value.unwrap_or(&name)))),
            )
        }
        _ => error,
    }
}
