//! Evaluating a formula's variables: in the data that a model is fitted to, and in new rows.

use std::rc::Rc;

use crate::builtins::random;
use crate::diagnostic::{closest, count, list_some};
use crate::eval::prelude::*;
use crate::model::{Column, Fit, ModelFrame, Origin, Rows, Terms, Variable};
use crate::syntax::{Argument, Expr, ExprKind, Name, backtick};
use crate::value::{Env, Formula, Mask, Scale};

/// A formula, or text that spells one.
pub fn formula(cx: &mut Cx, call: &Call, parameter: &str) -> Result<Rc<Formula>> {
    let value: Value = call.get(cx, parameter).map_err(|error| match call.expr(parameter).map(|expr| &expr.kind) {
        Some(ExprKind::Binary { .. } | ExprKind::Name(_)) if error.code == "unknown-name" && call.has("data") => {
            error.help("A model starts with a formula: the outcome, `~`, and the predictors, as in `y ~ a + b`.")
        }
        _ => error,
    })?;
    if let Some(formula) = super::formulas::of_value(cx, &value, call.env).at(call.span_of(parameter))? {
        return Ok(formula);
    }
    let error = call.wrong_type(parameter, <Rc<Formula>>::EXPECTED, &value);
    Err(match value.as_frame() {
        Some(_) => {
            error.help(format!("The formula comes first, and the table after `data =`. In a pipe, write `{0}(y ~ x, data = .)` after `%>%`, or `data = _` after `|>`.", call.name))
        }
        None => error.help("Write the outcome, `~`, and the predictors, as in `y ~ a + b`."),
    })
}

/// A data frame, or a list or table that can be read as one.
pub fn table(cx: &mut Cx, call: &Call, parameter: &str) -> Result<Option<Frame>> {
    let Some(value) = call.get::<Option<Value>>(cx, parameter)? else { return Ok(None) };
    let frame = match value.as_vector() {
        Some(vector) if vector.is_frame() => value.as_frame(),
        Some(vector) if matches!(vector.kind(), Kind::Table) => {
            call.builtin(cx, "as.data.frame", &[Arg::positional(value.clone())])?.as_frame()
        }
        Some(list) if list.is_list() => list.names().and_then(|names| {
            let columns: Option<Vec<Vector>> = list.elements().map(|item| item.as_vector().cloned()).collect();
            let columns = columns?;
            let rows = columns.iter().map(Vector::row_count).max().unwrap_or(0);
            let filled =
                columns.into_iter().map(|column| if column.len() == 1 { column.recycled(rows) } else { column });
            Some(Frame::new(names.strs().zip(filled), Flavor::Base))
        }),
        _ => None,
    };
    frame.map(Some).ok_or_else(|| {
        let is_matrix = value.as_vector().is_some_and(|vector| vector.as_matrix().is_some());
        let help = is_matrix.then(|| format!("Convert it with `as.data.frame({})`.", call.code(parameter)));
        call.wrong_type(parameter, "a data frame", &value).maybe_help(help)
    })
}

/// The `formula` and `data` of a call, which is kept as `function(...)`.
pub fn origin(cx: &mut Cx, call: &Call, function: &str, formula: Rc<Formula>) -> Result<Origin> {
    let uses = random::uses(cx);
    let data = table(cx, call, "data")?;
    // R's `glm` evaluates `data` twice and fits the first, so `data = d[sample(n), ]` uses up two samples.
    if function == "glm"
        && random::uses(cx) != uses
        && let Some((expr, env)) = call.arg("data").and_then(|data| data.promise.expr().zip(data.promise.env()))
    {
        cx.eval(expr, env)?;
    }
    Ok(Origin {
        call: Expr::new(call.matched(function).kind.clone(), call.span),
        formula,
        data,
        data_span: call.arg("data").map_or(Span::NONE, Arg::span),
        env: call.env.clone(),
    })
}

fn scope(origin: &Origin, env: &Env) -> Env {
    origin.data.clone().map_or_else(|| env.clone(), |data| env.masked(Mask::whole(data, origin.data_span)))
}

fn evaluate(cx: &mut Cx, expr: &Expr, env: &Env) -> Result<Option<Vector>> {
    match cx.eval(expr, env)? {
        Value::Vector(values) => Ok(Some(values)),
        Value::Null => Ok(None),
        // A column's name that is also a function's, such as `time` or `class`.
        Value::Function(Function::Builtin(_)) if let Some(name) = expr.as_name() => {
            Err(cx.unknown_name(name, expr.span, env))
        }
        other => {
            Err(Diagnostic::error("wrong-type", format!("`{expr}` is {}, not a column of values.", other.describe()))
                .at(expr.span))
        }
    }
}

fn column(cx: &mut Cx, variable: &Variable, env: &Env) -> Result<Column> {
    let is_logic = matches!(variable.expr.kind, ExprKind::Binary { op: crate::syntax::BinaryOp::Logic(_), .. });
    let joined = |error: Diagnostic| {
        if is_logic && error.code == "wrong-type" { error.help("Join predictors with `+`.") } else { error }
    };
    let values = evaluate(cx, &variable.expr, env).map_err(joined)?.ok_or_else(|| {
        Diagnostic::error("wrong-type", format!("`{}` is NULL, not a column of values.", variable.label))
            .at(variable.span())
    })?;
    let learnt: &[(&str, &str)] = match variable.expr.as_call() {
        Some((name, _)) if name == "scale" => &[("center", "scaled:center"), ("scale", "scaled:scale")],
        Some((name, _)) if name == "poly" => &[("coefs", "coefs")],
        Some((name, _)) if name == "ns" || name == "bs" => &[("knots", "knots"), ("Boundary.knots", "Boundary.knots")],
        _ => &[],
    };
    let mut column = Column::new(variable.clone(), values);
    if let (Some((name, arguments)), false) = (variable.expr.as_call(), learnt.is_empty()) {
        let own = arguments.iter().take(if name == "scale" { 1 } else { arguments.len() });
        let kept = learnt.iter().filter_map(|(parameter, attribute)| {
            let value = column.values.attribute(attribute).cloned().or((name == "scale").then(|| false.into()))?;
            Some(Argument::new(Some(Name::new(parameter)), value.to_expr()))
        });
        let own =
            own.filter(|argument| argument.name.is_none_or(|name| learnt.iter().all(|(known, _)| name != *known)));
        column.for_new_rows = Expr::call(&name, own.cloned().chain(kept).collect());
    }
    Ok(column)
}

/// What the left of the formula holds.
pub fn outcome(cx: &mut Cx, origin: &Origin) -> Result<Option<Vector>> {
    origin.formula.left.as_ref().map_or(Ok(None), |left| evaluate(cx, left, &scope(origin, &origin.formula.env)))
}

/// The formula's terms, and its variables in the rows that `subset` keeps.
pub fn model_frame(cx: &mut Cx, origin: &Origin) -> Result<(Terms, ModelFrame)> {
    let terms = Terms::of(&origin.formula, origin.data.as_ref().map(|data| &data.names))?;
    let (env, extras_env) = (scope(origin, &origin.formula.env), scope(origin, &origin.env));
    let columns = terms.variables.iter().map(|variable| column(cx, variable, &env)).collect::<Result<_>>()?;
    let mut extra = |parameter: &str| -> Result<Option<Column>> {
        let Some(expr) = origin.argument(parameter) else { return Ok(None) };
        Ok(evaluate(cx, expr, &extras_env)?.map(|values| Column::new(Variable::new(expr.clone()), values)))
    };
    let (weights, offset, subset) = (extra("weights")?, extra("offset")?, extra("subset")?);
    let mut frame = ModelFrame::new(columns, weights, offset, origin.data.as_ref().map(|data| data.rows.clone()))?;
    if let Some(subset) = subset {
        let rows = picked_rows(cx, &subset, &frame).at(subset.variable.span())?;
        frame.keep(&rows);
    }
    Ok((terms, frame))
}

fn picked_rows(cx: &mut Cx, subset: &Column, frame: &ModelFrame) -> Result<Vec<usize>> {
    let (given, rows) = (&subset.values, frame.nrow());
    if given.is_factor() || given.is_list() {
        let message = format!("`subset` needs a condition or row numbers, but this is {}.", given.describe());
        return Err(
            Diagnostic::error("wrong-type", message).help("If it is a predictor, join it to the formula with `+`.")
        );
    }
    if given.type_of() == Type::Logical && given.len() != rows && given.len() != 1 {
        let message = format!("`subset` has {} for {}.", count(given.len(), "value"), count(rows, "row"));
        return Err(
            Diagnostic::error("wrong-length", message).help("Make the condition from the table that is fitted.")
        );
    }
    let numbers = Vector::range(1, 1, rows).with_names((given.type_of() == Type::Text).then(|| frame.rows.texts()));
    let env = cx.global.clone();
    let site = crate::eval::Site { span: subset.variable.span(), env: &env };
    let args = [Arg::positional(numbers), Arg::positional(given.clone())];
    let picked = cx.apply(&Function::Builtin(Name::new("[")), &args, site)?;
    Ok(Vector::from_value(&picked)
        .map(|picked| picked.integers().iter().map(|row| Factor::position(*row)).collect())
        .unwrap_or_default())
}

/// Whether a name in the formula stood for a value in each row, and not for a constant.
pub fn is_per_row(cx: &mut Cx, fit: &Fit, name: Name) -> bool {
    if fit.origin.data.as_ref().is_some_and(|data| data.names.contains(&name)) {
        return true;
    }
    let value = cx.lookup(name, &fit.origin.formula.env).ok().flatten();
    let rows = value.as_ref().and_then(Value::as_vector).map(Vector::row_count);
    rows.is_some_and(|rows| rows > 1 && rows >= fit.frame.nrow())
}

/// A table of new rows, ready to evaluate a fit's formula in.
pub struct NewData {
    pub frame: Frame,
    pub span: Span,
    env: Env,
}

impl NewData {
    pub fn new(fit: &Fit, frame: Frame, span: Span) -> Self {
        Self { env: fit.origin.formula.env.masked(Mask::whole(frame.clone(), span)), frame, span }
    }

    /// A call's `newdata`, if it has one.
    pub fn of(cx: &mut Cx, call: &Call, fit: &Fit) -> Result<Option<Self>> {
        Self::of_parameter(cx, call, fit, "newdata")
    }

    pub fn of_parameter(cx: &mut Cx, call: &Call, fit: &Fit, parameter: &str) -> Result<Option<Self>> {
        let given: Option<Value> = call.get(cx, parameter)?;
        let frame = table(cx, call, parameter).map_err(|error| {
            let Some(plain) = given.as_ref().and_then(Value::as_vector).filter(|given| given.axes().is_empty()) else {
                return error;
            };
            if ["response", "link"].contains(&plain.texts().str(0)) {
                return error.help(format!("Name the argument: `type = {}`.", call.code(parameter)));
            }
            let names = fit.predictor_names();
            let value = if names.len() == 1 { call.code(parameter) } else { "...".into() };
            let columns: Vec<String> =
                names.iter().take(6).map(|name| format!("{} = {value}", backtick(name))).collect();
            error.help(format!("Give a table with a column for each predictor: `data.frame({})`.", columns.join(", ")))
        })?;
        Ok(frame.map(|frame| Self::new(fit, frame, call.span_of(parameter))))
    }

    /// A piece of the formula in these rows. It never falls back on the rows of the fit.
    pub fn evaluate(&self, cx: &mut Cx, fit: &Fit, expr: &Expr) -> Result<Vector> {
        for (name, used) in expr.variables() {
            if !self.frame.names.contains(&name) && is_per_row(cx, fit, name) && !self.repeats(cx, expr, name) {
                return Err(self.lacks(fit, expr, name, used));
            }
        }
        Ok(evaluate(cx, expr, &self.env)?.unwrap_or_else(|| Vector::from(Vec::<f64>::new())))
    }

    /// Whether each `table$column` in `expr` is the same as the new rows' column.
    fn repeats(&self, cx: &mut Cx, expr: &Expr, table: Name) -> bool {
        let Some(old) = cx.lookup(table, &self.env).ok().flatten().and_then(|value| value.as_frame()) else {
            return false;
        };
        let is_same = |column: Name| {
            let both = old.column(&column).zip(self.frame.column(&column));
            both.is_some_and(|(old, new)| old.len() == new.len() && old.texts() == new.texts())
        };
        let mut columns = columns_taken(expr, table).peekable();
        columns.peek().is_some() && columns.all(is_same)
    }

    fn lacks(&self, fit: &Fit, expr: &Expr, name: Name, used: Span) -> Diagnostic {
        if let Some(column) = columns_taken(expr, name).next() {
            let plain = fit.origin.formula.to_expr().to_string().replace(&format!("{name}$"), "");
            let message = format!(
                "The formula says `{name}${column}`, which ties the model to `{name}` whatever the new rows hold."
            );
            return Diagnostic::error("tied-formula", message)
                .label(self.span, "these rows would be ignored")
                .context(expr.span, format!("this always reads `{name}`"))
                .help(format!("Fit it again without `$`: `{plain}, data = {name}`."));
        }
        let help = match closest(&name, self.frame.names.strs()) {
            Some(near) => format!("They have `{near}`: name it `{name}`."),
            None => format!(
                "`newdata` needs a column for each of {}.",
                list_some(fit.predictor_names().iter().map(|name| name.as_str()), 8)
            ),
        };
        Diagnostic::error("unknown-column", format!("The new rows have no column `{name}`, which the model needs."))
            .label(self.span, format!("no `{name}` here"))
            .context(used, "the model uses it")
            .help(help)
    }

    pub fn rows(&self, cx: &mut Cx, fit: &Fit) -> Result<Rows> {
        let rows = fit.new_rows(self.frame.rows.clone(), &mut |expr| self.evaluate(cx, fit, expr)).at(self.span)?;
        let doubts = [self.summary_in_formula(fit), fit.extrapolation(&rows, self.span)];
        doubts.into_iter().flatten().for_each(|doubt| cx.advise(doubt));
        Ok(rows)
    }

    /// `I(x - mean(x))` is worked out afresh from the new rows.
    fn summary_in_formula(&self, fit: &Fit) -> Option<Diagnostic> {
        const SUMMARIES: [&str; 7] = ["mean", "median", "sd", "min", "max", "quantile", "scale"];
        let is_summary = |part: &&Expr| {
            part.as_call().is_some_and(|(name, arguments)| {
                let first = arguments.first().and_then(|first| first.value.as_ref()?.as_name());
                SUMMARIES.contains(&name.as_str())
                    && (name != "scale" || arguments.len() == 1)
                    && first.is_some_and(|column| self.frame.names.contains(&column))
            })
        };
        let part = fit.inputs().find_map(|at| fit.frame.columns[at].for_new_rows.descendants().find(is_summary))?;
        let is_own_table = fit.origin.data.as_ref().is_some_and(|data| data.nrow() == self.frame.nrow());
        (!is_own_table).then(|| {
            Diagnostic::warning(
                "odd-formula",
                format!("`{part}` is worked out again from the new rows, so it is not what the model was fitted with."),
            )
            .at(self.span)
            .context(part.span, "this changes with the rows")
            .help("Put the number itself in the formula, or make the column before fitting.")
        })
    }

    /// Whether each new row has the fit's event.
    pub fn events(&self, cx: &mut Cx, fit: &Fit) -> Result<Buffer<Logical>> {
        let outcomes = self.evaluate(cx, fit, &fit.outcome_variable().expr).map_err(|error| match error.code {
            "unknown-column" => error.help(
                "To judge predictions, the new rows need the outcome too. For the predictions alone, use `predict()`.",
            ),
            _ => error,
        })?;
        fit.events(&outcomes).at(self.span)
    }

    pub fn probabilities(&self, cx: &mut Cx, fit: &Fit) -> Result<Vector> {
        let rows = self.rows(cx, fit)?;
        Ok(fit.marked(fit.predict_means(&rows.design, rows.offset.as_deref()).into(), Scale::Probability, self.span))
    }
}

/// The columns that `expr` takes from a table with `$`.
fn columns_taken(expr: &Expr, table: Name) -> impl Iterator<Item = Name> {
    expr.descendants().filter_map(move |part| match &part.kind {
        ExprKind::Field { target, name, .. } if target.as_name() == Some(table) => Some(*name),
        _ => None,
    })
}

/// The data's own columns that the predictors are made from, in the rows that the fit used.
pub fn fitted_rows(cx: &mut Cx, fit: &Fit) -> Frame {
    let (env, mut columns) = (scope(&fit.origin, &fit.origin.formula.env), Vec::new());
    for name in fit.predictor_names() {
        if is_per_row(cx, fit, name)
            && let Ok(Some(Value::Vector(values))) = cx.lookup(name, &env)
            && !values.is_list()
        {
            let values = fit.frame.source_rows.as_ref().map_or_else(|| values.clone(), |rows| values.take_rows(rows));
            columns.extend((values.row_count() == fit.frame.nrow()).then_some((name.as_str(), values)));
        }
    }
    Frame { rows: fit.frame.rows.clone(), ..Frame::new(columns, Flavor::Base) }
}
