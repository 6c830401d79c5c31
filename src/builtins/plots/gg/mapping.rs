//! `aes`: which code gives each aesthetic its values.

use super::Options;
use crate::builtins::tidy::quoting::{Term, terms};
use crate::diagnostic::{count, did_you_mean, list_some};
use crate::eval::prelude::*;
use crate::plot::Aes;
use crate::syntax::{Expr, ExprKind, Literal, parse};
use crate::value::{Mask, Promise};

pub static BUILTINS: &[Builtin] = &[
    Builtin::new("aes(x, y, ...)", |cx, call| aes(cx, call, |_, term| Ok(term.arg)))
        .masked("x y ...", "")
        .doc("Say which columns a plot shows: `x`, `y`, `color`, `fill`, `shape`, `linetype`, `size`, `alpha`, `group`, `label`, \
             `ymin` and so on. A style that is the same for every row goes outside `aes()`.")
        .example("ggplot(mtcars, aes(x = wt, y = mpg, color = factor(am))) + geom_point(size = 3)"),
    Builtin::new("aes_string(x, y, ...)", |cx, call| aes(cx, call, parsed))
        .doc("As `aes()`, with the columns' names as text.")
        .example("ggplot(mtcars, aes_string(\"wt\", \"mpg\")) + geom_point()"),
    Builtin::new("after_stat(x)", |cx, call| call.get(cx, "x"))
        .also(&["stat"])
        .quoting("x")
        .doc("Inside `aes()`, use what the layer's statistic works out: `count`, `prop` or `density`.")
        .example("ggplot(mtcars, aes(wt, after_stat(density))) + geom_histogram(bins = 8)"),
    Builtin::new("product(...)", |_, _| {
        Err(Diagnostic::error("bad-argument", "`product()` only names the variables of `geom_mosaic()`.")
            .help("To multiply numbers, use `prod()`."))
    })
    .masked("...", "")
    .doc("Inside `aes()`, the variables that split a mosaic. The last one splits it first.")
    .example("ggplot(Donner) + geom_mosaic(aes(x = product(sex), fill = factor(survived)))"),
];

#[derive(Clone, Default)]
pub struct Mapping(pub Vec<(Aes, Arg)>);

copied_object!(Mapping, ["uneval", "gg"], "a mapping from `aes()`");

/// An argument as it titles an axis or a legend.
pub fn code(arg: &Arg) -> String {
    let Some(expr) = arg.promise.expr() else { return String::new() };
    let expr = match expr.as_call() {
        Some((_, [only])) if is_late_call(expr) => only.value.as_ref().unwrap_or(expr),
        _ => expr,
    };
    match expr.as_name() {
        Some(name) if is_dotted(&name) => name.trim_matches('.').into(),
        Some(name) => name.to_string(),
        None => expr.to_string(),
    }
}

fn is_dotted(name: &str) -> bool {
    name.len() > 4 && name.starts_with("..") && name.ends_with("..")
}

fn is_late_call(expr: &Expr) -> bool {
    expr.as_call().is_some_and(|(name, _)| name == "after_stat" || name == "stat")
}

/// Whether it uses a statistic's results.
pub fn is_late(arg: &Arg) -> bool {
    let is_late = |part: &Expr| is_late_call(part) || part.as_name().is_some_and(|name| is_dotted(&name));
    arg.promise.expr().is_some_and(|expr| expr.descendants().any(is_late))
}

pub fn is_null(arg: &Arg) -> bool {
    arg.promise.expr().is_some_and(|expr| matches!(expr.kind, ExprKind::Literal(Literal::Null)))
        || arg.promise.value().is_some_and(Value::is_null)
}

/// The values of some code in a table: one for each row, or one for all.
pub fn column(cx: &mut Cx, arg: &Arg, table: Option<&Mask>) -> Result<Vector> {
    let value = match (arg.promise.expr(), arg.promise.env(), table) {
        (Some(expr), Some(env), _) => {
            let env = table.map_or_else(|| env.clone(), |table| env.masked(table.clone()));
            match (cx.eval(expr, &env)?, expr.as_name()) {
                // A column's name that is also a function's, such as `class`.
                (Value::Function(_), Some(name)) => return Err(cx.unknown_name(name, expr.span, &env)),
                (value, _) => value,
            }
        }
        _ => cx.force(&arg.promise)?,
    };
    let Some(values) = value.as_vector().filter(|values| !values.is_list()) else {
        let message = format!("`{}` is {}, not a column of values.", code(arg), value.describe());
        return Err(Diagnostic::error("wrong-type", message).at(arg.span()));
    };
    match table {
        Some(table) if values.len() != 1 && values.len() != table.nrow() => {
            let message = format!(
                "`{}` has {}, but the table has {}.",
                code(arg),
                count(values.len(), "value"),
                count(table.nrow(), "row")
            );
            Err(Diagnostic::error("wrong-length", message)
                .at(arg.span())
                .context(table.span, "this table")
                .help("Make it a column of the table. A fit leaves out rows with missing values, so use `predict(model, newdata = table)`."))
        }
        _ => Ok(values.clone()),
    }
}

/// The table that a parameter was given. A model stands for the rows that it fitted.
pub fn table(options: &mut Options, name: &'static str) -> Result<Option<Mask>> {
    let Some(mut value) = options.get::<Value>(name)? else { return Ok(None) };
    if value.inherits("lm") {
        value = options.call.builtin(options.cx, "augment", &[Arg::positional(value)])?;
    }
    let frame = value.as_frame().ok_or_else(|| {
        let is_convertible = value.as_vector().is_some_and(|vector| !vector.axes().is_empty());
        let help = is_convertible.then(|| format!("Convert it with `as.data.frame({})`.", options.call.code(name)));
        options.wrong_type(name, "a data frame", &value).maybe_help(help)
    })?;
    Ok(Some(Mask::whole(frame, options.span_of(name))))
}

impl Mapping {
    /// The argument `mapping`.
    pub fn of(options: &mut Options) -> Result<Self> {
        let written = options.call.code("mapping");
        options.or("mapping", Self::default()).map_err(|error| {
            match options.call.arg("mapping").and_then(|arg| arg.promise.value()) {
                Some(table) if table.as_frame().is_some() => error.help(format!("Name it: `data = {written}`.")),
                _ if written.starts_with("aes(") => error,
                _ => error.help(format!("Columns go inside `aes()`, as in `aes(x = {written})`.")),
            }
        })
    }

    pub fn get(&self, aes: Aes) -> Option<&Arg> {
        self.0.iter().find(|(known, _)| *known == aes).map(|(_, arg)| arg)
    }

    pub fn add(&mut self, more: &Self) {
        self.0.retain(|(aes, _)| more.get(*aes).is_none());
        self.0.extend(more.0.iter().cloned());
    }
}

fn parsed(cx: &mut Cx, term: Term) -> Result<Arg> {
    let value = cx.force(&term.arg.promise)?;
    let Some(text) = value.as_str() else { return Ok(Arg::positional(value)) };
    let expr = parse(text, Span::NONE).ok().and_then(|mut all| all.pop()).unwrap_or_else(|| Expr::name(text));
    let env = term.arg.promise.env().unwrap_or(&cx.global).clone();
    Ok(Promise::new(Expr::new(expr.kind.clone(), term.span()), env).into())
}

fn aes(cx: &mut Cx, call: &Call, as_code: fn(&mut Cx, Term) -> Result<Arg>) -> Result<Value> {
    let mut mapping = Mapping::default();
    for parameter in ["x", "y", "..."] {
        for term in terms(cx, call, parameter)? {
            let name = term.name.clone().unwrap_or_else(|| parameter.into());
            let aes = Aes::parse(&name).ok_or_else(|| unknown_aesthetic(&name, &term))?;
            mapping.add(&Mapping(vec![(aes, as_code(cx, term)?)]));
        }
    }
    Ok(Value::object(mapping))
}

fn unknown_aesthetic(name: &str, term: &Term) -> Diagnostic {
    let known = || ["x", "y", "color", "fill", "shape", "linetype", "size", "alpha", "group", "label"].into_iter();
    let (message, help) = match name {
        "..." => (
            "After `x` and `y`, everything in `aes()` needs a name.".into(),
            format!("For example: `color = {}`.", term.label()),
        ),
        _ => (
            format!("`{name}` is not something that `aes()` can map."),
            did_you_mean(name, known().chain(Aes::settable())).unwrap_or_else(|| {
                format!("It takes {}, among others. A layer's options go outside `aes()`.", list_some(known(), 10))
            }),
        ),
    };
    Diagnostic::error("unknown-argument", message).at(term.arg.name_span.or(term.span())).help(help)
}
