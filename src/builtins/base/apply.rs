//! Calling a function for each element: base R's apply family and purrr's `map`.

use super::combine::combine;
use super::types::as_list;
use crate::builtins::tidy::across::function_of;
use crate::diagnostic::count;
use crate::eval::prelude::*;
use crate::syntax::{ExprKind, Name, parse};
use crate::value::{Binding, Env};

pub static BUILTINS: &[Builtin] = &[
    Builtin::new("lapply(X, FUN, ...)", |cx, call| Ok(each(cx, call, &["X"], "FUN")?.into_list()))
        .doc("Call a function on each element or column, and give the results as a list.")
        .example("lapply(iris[, 1:2], mean)"),
    Builtin::new("sapply(X, FUN, ..., simplify = TRUE, USE.NAMES = TRUE)", |cx, call| {
        let results = each(cx, call, &["X"], "FUN")?.named_after_text(cx, call, call.required("X")?)?;
        if call.get(cx, "simplify")? { results.simplified() } else { Ok(results.into_list()) }
    })
    .doc("Call a function on each element or column, and give a vector or matrix where the results allow.")
    .example("sapply(iris, class)"),
    Builtin::new("vapply(X, FUN, FUN.VALUE, ..., USE.NAMES = TRUE)", |cx, call| {
        let model: Vector = call.get(cx, "FUN.VALUE")?;
        each(cx, call, &["X"], "FUN")?.named_after_text(cx, call, call.required("X")?)?.shaped_like(call, &model)
    })
    .doc("As `sapply()`, and check that each result has the type and length of `FUN.VALUE`.")
    .example("vapply(mtcars, max, numeric(1))"),
    Builtin::new("mapply(FUN, ..., MoreArgs = NULL, SIMPLIFY = TRUE, USE.NAMES = TRUE)", |cx, call| {
        let results = in_step(cx, call, "FUN")?;
        if call.get(cx, "SIMPLIFY")? { results.simplified() } else { Ok(results.into_list()) }
    })
    .doc("Call a function on the first elements of several vectors, then on the second ones, and so on.")
    .example("mapply(function(yes, n) yes / n, c(1, 3), c(4, 5))"),
    Builtin::new("Map(f, ...)", |cx, call| Ok(in_step(cx, call, "f")?.into_list()))
        .doc("As `mapply()`, and always give a list.")
        .example("Map(rep, 1:2, 2:1)"),
    Builtin::new("replicate(n, expr, simplify = TRUE)", replicate)
        .doc("Work out code afresh `n` times, as for a simulation or bootstrap.")
        .example("replicate(3, mean(sample(mtcars$mpg, replace = TRUE)))"),
    Builtin::new("do.call(what, args)", |cx, call| {
        let (function, args) = (call.get(cx, "what")?, spread(&call.get(cx, "args")?)?);
        call.apply(cx, &function, &args)
    })
    .own_visibility()
    .doc("Call a function with the elements of a list as its arguments.")
    .example("do.call(rbind, list(1:2, 3:4))"),
    Builtin::new("Reduce(f, x, init, accumulate = FALSE)", |cx, call| {
        let keeps_steps = call.get(cx, "accumulate")?;
        reduce(cx, call, ["f", "x", "init"], keeps_steps)
    })
    .doc("Combine the elements one after another with a function of two.")
    .example("Reduce(`+`, 1:4, accumulate = TRUE)"),
    Builtin::new("Filter(f, x)", |cx, call| filter(cx, call, "x", "f", true))
        .doc("The elements or columns for which a function gives TRUE.")
        .example("names(Filter(is.numeric, iris))"),
    Builtin::new("identity(x)", |cx, call| call.get(cx, "x"))
        .also(&["force"])
        .doc("Give back the argument.")
        .example("sapply(1:3, identity)"),
    Builtin::new("Negate(f)", |cx, call| wrapped(cx, call, "f", "function(...) !f(...)"))
        .doc("A function that gives the opposite verdict.")
        .example("`%not in%` <- Negate(`%in%`)"),
    Builtin::new("Vectorize(FUN)", |cx, call| wrapped(cx, call, "FUN", "function(...) mapply(f, ...)"))
        .doc("Turn a function of single values into one of vectors.")
        .example("Vectorize(function(cut) mean(mtcars$wt > cut))(2:4)"),
    Builtin::new("map(.x, .f, ...)", |cx, call| mapped(each(cx, call, &[".x"], ".f")?, cx, call))
        .also(&["map_dbl", "map_int", "map_chr", "map_lgl", "map_vec", "map_df", "map_dfr", "map_dfc", "walk"])
        .own_visibility()
        .doc("Call a function, or a formula in `.x`, on each element. The ending of the name gives the result's type.")
        .example("map_dbl(iris[, 1:4], ~ mean(.x))"),
    Builtin::new("map2(.x, .y, .f, ...)", |cx, call| mapped(each(cx, call, &[".x", ".y"], ".f")?, cx, call))
        .also(&["map2_dbl", "map2_int", "map2_chr", "map2_lgl", "map2_df", "map2_dfr", "walk2"])
        .own_visibility()
        .doc("As `map()`, over two vectors in step. In a formula they are `.x` and `.y`.")
        .example("map2_dbl(c(1, 3), c(4, 5), ~ .x / .y)"),
    Builtin::new("imap(.x, .f, ...)", |cx, call| {
        let list = as_list(&call.get(cx, ".x")?)?;
        let keys = list.names().map_or_else(|| Vector::range(1, 1, list.len()), |names| names.clone().into());
        let (function, extra) = (function_or_formula(cx, call, ".f")?, call.quoted("...").cloned().collect::<Vec<_>>());
        mapped(over(cx, call, &function, &[(None, list), (None, keys)], &extra)?, cx, call)
    })
    .also(&["imap_dbl", "imap_chr", "imap_dfr", "iwalk"])
    .own_visibility()
    .doc("As `map()`, with each element's name or position as `.y`.")
    .example("imap_chr(c(a = 1, b = 2), ~ paste(.y, .x))"),
    Builtin::new("pmap(.l, .f, ...)", |cx, call| {
        let lists = spread(&call.get(cx, ".l")?)?;
        let columns = lists
            .iter()
            .map(|list| Ok((list.name, elements(cx.force(&list.promise)?)?)))
            .collect::<Result<Vec<_>>>()?;
        let (function, extra) = (function_or_formula(cx, call, ".f")?, call.quoted("...").cloned().collect::<Vec<_>>());
        mapped(over(cx, call, &function, &columns, &extra)?, cx, call)
    })
    .also(&["pmap_dbl", "pmap_int", "pmap_chr", "pmap_lgl", "pmap_df", "pmap_dfr", "pwalk"])
    .own_visibility()
    .doc("Call a function on each row of a table, with its columns as the arguments.")
    .example("pmap_dbl(tibble(x = 1:2, size = 3), function(x, size) x / size)"),
    Builtin::new("keep(.x, .p)", |cx, call| filter(cx, call, ".x", ".p", call.name == "keep"))
        .also(&["discard"])
        .doc("The elements or columns for which a function gives TRUE, or with `discard()` FALSE.")
        .example("names(keep(iris, is.numeric))"),
    Builtin::new("every(.x, .p, ...)", |cx, call| {
        let verdicts = each(cx, call, &[".x"], ".p")?.shaped_like(call, &Logical::True.into())?;
        call.builtin(cx, if call.name == "every" { "all" } else { "any" }, &[Arg::positional(verdicts)])
    })
    .also(&["some"])
    .doc("Whether a function gives TRUE for all the elements or columns, or with `some()` for any.")
    .example("every(mtcars, is.numeric)"),
    Builtin::new("compact(.x)", |cx, call| {
        let list = as_list(&call.get(cx, ".x")?)?;
        Ok(list.take(&Vec::from_iter((0..list.len()).filter(|at| list.element(*at).length() > 0))).into())
    })
    .doc("A list without its empty elements.")
    .example("compact(list(a = 1, b = NULL))"),
    Builtin::new("possibly(.f, otherwise = NULL)", |cx, call| {
        let both = vec![Value::Function(function_or_formula(cx, call, ".f")?), call.get(cx, "otherwise")?];
        closure_over(cx, "function(...) tryCatch(f[[1]](...), error = function(e) f[[2]])", Vector::list(both).into())
    })
    .doc("A function that gives `otherwise` where `.f` would fail.")
    .example("map_dbl(list(4, \"a\"), possibly(sqrt, NA))"),
    Builtin::new("reduce(.x, .f, ..., .init)", |cx, call| {
        reduce(cx, call, [".f", ".x", ".init"], call.name == "accumulate")
    })
    .also(&["accumulate"])
    .doc("Combine the elements one after another. `accumulate()` keeps each step.")
    .example("reduce(1:4, `+`)"),
];

struct Results {
    values: Vec<Value>,
    names: Option<Texts>,
}

impl Results {
    fn into_list(self) -> Value {
        Vector::list(self.values).with_names(self.names).into()
    }

    fn simplified(self) -> Result<Value> {
        simplify(self.values, self.names)
    }

    fn named_after_text(mut self, cx: &mut Cx, call: &Call, source: &Arg) -> Result<Self> {
        if call.get::<Option<bool>>(cx, "USE.NAMES")? == Some(false) {
            self.names = self.names.filter(|_| call.name == "sapply");
        } else if let (Value::Vector(Vector { data: Data::Text(texts), .. }), None) =
            (cx.force(&source.promise)?, &self.names)
        {
            self.names = Some(texts).filter(|texts| texts.len() == self.values.len());
        }
        Ok(self)
    }

    fn shaped_like(mut self, call: &Call, model: &Vector) -> Result<Value> {
        let is_wider =
            |x: &Vector| x.type_of() > model.type_of() && !(x.type_of() == Type::Double && call.name.ends_with("_int"));
        let fits = |x: &&Vector| {
            x.len() == model.len()
                && !is_wider(x)
                && (model.type_of() != Type::Text || x.type_of() == Type::Text || x.data.has_na())
        };
        for (at, value) in self.values.iter_mut().enumerate() {
            let Some(x) = value.as_vector().filter(fits) else {
                let wanted = count(model.len(), &format!("{} value", model.type_of().class()));
                let message = format!(
                    "`{}()` needs {wanted} from each call, but element {} gave {}.",
                    call.name,
                    at + 1,
                    value.describe()
                );
                return Err(Diagnostic::error("wrong-type", message)
                    .help("Use `lapply()` or `map()` to see the results as a list."));
            };
            *value = Vector::from(x.data.cast(model.type_of()))
                .with_names(model.names().or(x.names()).filter(|_| model.len() > 1).cloned())
                .into();
        }
        if self.values.is_empty() {
            Ok(Vector::from(Data::missing(model.type_of(), 0)).into())
        } else {
            self.simplified()
        }
    }
}

/// A vector if each result is one value, a matrix if all have one length, and else a list.
pub fn simplify(results: Vec<Value>, names: Option<Texts>) -> Result<Value> {
    let is_even = |length: &usize| {
        *length > 0 && results.iter().all(|result| result.length() == *length && result.as_vector().is_some())
    };
    match results.first().map(Value::length).filter(is_even) {
        Some(1) => combine(&results, names.as_ref(), true),
        Some(length) => {
            let rows = Axis::new(length, results[0].as_vector().and_then(Vector::names).cloned());
            let Value::Vector(cells) = combine(&results, None, false)? else { return Ok(Value::Null) };
            Ok(Vector::from(cells.without_levels().data).with_axes(vec![rows, Axis::new(results.len(), names)]).into())
        }
        None => Ok(Vector::list(results).with_names(names).into()),
    }
}

/// A list's elements as arguments.
fn spread(list: &Value) -> Result<Vec<Arg>> {
    let list = as_list(list)?;
    let name = |at: usize| list.names().and_then(|names| names.get(at)).filter(|name| !name.is_empty()).map(Name::new);
    Ok(list.elements().enumerate().map(|(at, value)| Arg { name: name(at), ..Arg::positional(value) }).collect())
}

/// A function made from `source`, in which `f` is the given value.
fn closure_over(cx: &mut Cx, source: &str, f: Value) -> Result<Value> {
    let scope = Env::new(None, vec![(Name::new("f"), Binding::Value(f))]);
    parse(source, Span::NONE)?.iter().try_fold(Value::Null, |_, expr| cx.eval(expr, &scope))
}

fn wrapped(cx: &mut Cx, call: &Call, parameter: &str, source: &str) -> Result<Value> {
    let function = call.get(cx, parameter)?;
    closure_over(cx, source, Value::Function(function))
}

/// purrr also takes a formula in `.x` and `.y`, and a name or position to pick.
fn function_or_formula(cx: &mut Cx, call: &Call, parameter: &str) -> Result<Function> {
    let made = match call.get(cx, parameter)? {
        _ if !parameter.starts_with('.') => return call.get(cx, parameter),
        key @ Value::Vector(_) => closure_over(cx, "function(x) x[[f]]", key)?,
        other => other,
    };
    function_of(&made).ok_or_else(|| call.wrong_type(parameter, "a function", &made))
}

/// Calls `function` on the elements of `columns` in step, short ones repeated.
fn over(
    cx: &mut Cx,
    call: &Call,
    function: &Function,
    columns: &[(Option<Name>, Vector)],
    extra: &[Arg],
) -> Result<Results> {
    let lengths = || columns.iter().map(|(_, column)| column.len());
    let length = if lengths().any(|length| length == 0) { 0 } else { lengths().max().unwrap_or(0) };
    if let Some(short) = lengths().find(|short| !length.is_multiple_of(*short)) {
        return Err(Diagnostic::error(
            "wrong-length",
            format!("`{}()` needs vectors of one length, but these have {length} and {short}.", call.name),
        ));
    }
    room_for::<Value>(length)?;
    let mut args: Vec<Arg> = columns
        .iter()
        .map(|(name, _)| Arg { name: *name, ..Arg::positional(Value::Null) })
        .chain(extra.iter().cloned())
        .collect();
    let result = |at: usize| {
        cx.tick()?;
        args.iter_mut().zip(columns).for_each(|(arg, (_, column))| {
            arg.promise = crate::value::Promise::ready(column.element(at % column.len()))
        });
        call.apply(cx, function, &args)
    };
    let values = (0..length).map(result).collect::<Result<_>>()?;
    Ok(Results {
        values,
        names: columns.first().and_then(|(_, first)| first.names()).filter(|names| names.len() == length).cloned(),
    })
}

/// `map_dfr` hands `.id` to `bind_rows`, not to the function.
fn is_id(arg: &Arg) -> bool {
    arg.name.is_some_and(|name| name == ".id")
}

fn elements(value: Value) -> Result<Vector> {
    if let Value::Vector(vector) = value { Ok(vector) } else { as_list(&value) }
}

fn each(cx: &mut Cx, call: &Call, sources: &[&str], function: &str) -> Result<Results> {
    let columns =
        sources.iter().map(|source| Ok((None, elements(call.get(cx, source)?)?))).collect::<Result<Vec<_>>>()?;
    if let Some(ExprKind::Call { function: head, arguments }) = call.expr(function).map(|expr| &expr.kind)
        && arguments.is_empty()
    {
        return Err(call
            .invalid(function, format!("`{}()` needs the function itself, not a call of it.", call.name))
            .help(format!("Take the brackets off: `{head}`.")));
    }
    let function = function_or_formula(cx, call, function)?;
    let extra: Vec<Arg> = call.quoted("...").filter(|arg| !is_id(arg)).cloned().collect();
    over(cx, call, &function, &columns, &extra)
}

fn in_step(cx: &mut Cx, call: &Call, function: &str) -> Result<Results> {
    let columns =
        call.quoted("...").map(|arg| Ok((arg.name, elements(cx.force(&arg.promise)?)?))).collect::<Result<Vec<_>>>()?;
    let (function, extra) =
        (call.get(cx, function)?, spread(&call.get::<Option<Value>>(cx, "MoreArgs")?.unwrap_or_default())?);
    over(cx, call, &function, &columns, &extra)?.named_after_text(cx, call, call.required("...")?)
}

/// What the ending of purrr's name asks for.
fn mapped(results: Results, cx: &mut Cx, call: &Call) -> Result<Value> {
    let of = |kind: Type| Vector::from(Data::missing(kind, 1));
    let result = match call.name.rsplit('_').next().unwrap_or_default() {
        "dbl" => results.shaped_like(call, &of(Type::Double)),
        "int" => results.shaped_like(call, &of(Type::Integer)),
        "chr" => results.shaped_like(call, &of(Type::Text)),
        "lgl" => results.shaped_like(call, &of(Type::Logical)),
        "vec" => results.simplified(),
        ending @ ("df" | "dfr" | "dfc") => {
            let id = call.quoted("...").filter(|arg| is_id(arg)).cloned();
            let args: Vec<Arg> = [Arg::positional(results.into_list())].into_iter().chain(id).collect();
            call.builtin(cx, if ending == "dfc" { "bind_cols" } else { "bind_rows" }, &args)
        }
        "walk" | "walk2" | "iwalk" => call.get(cx, ".x"),
        "pwalk" => call.get(cx, ".l"),
        _ => Ok(results.into_list()),
    };
    cx.visible = !call.name.contains("walk");
    result
}

fn replicate(cx: &mut Cx, call: &Call) -> Result<Value> {
    let (times, code): (usize, _) = (call.get(cx, "n")?, &call.required("expr")?.promise);
    room_for::<Value>(times)?;
    let once = |_| {
        cx.tick()?;
        if let (Some(expr), Some(env)) = (code.expr(), code.env()) {
            cx.eval(expr, &env.child())
        } else {
            cx.force(code)
        }
    };
    let results = Results { values: (0..times).map(once).collect::<Result<_>>()?, names: None };
    if call.get(cx, "simplify")? { results.simplified() } else { Ok(results.into_list()) }
}

fn reduce(cx: &mut Cx, call: &Call, [function, source, start]: [&str; 3], keeps_steps: bool) -> Result<Value> {
    let (function, list) = (function_or_formula(cx, call, function)?, as_list(&call.get(cx, source)?)?);
    let mut steps: Vec<Value> = call.has(start).then(|| call.get(cx, start)).transpose()?.into_iter().collect();
    for item in list.elements() {
        cx.tick()?;
        let so_far = if keeps_steps { steps.last().cloned() } else { steps.pop() };
        steps.push(match so_far {
            Some(so_far) => call.apply_with_dots(cx, &function, [so_far, item])?,
            None => item,
        });
    }
    match keeps_steps {
        true if steps.iter().all(|step| step.length() == 1) => simplify(steps, None),
        true => Ok(Vector::list(steps).into()),
        false => Ok(steps.pop().unwrap_or_default()),
    }
}

fn filter(cx: &mut Cx, call: &Call, source: &str, function: &str, wanted: bool) -> Result<Value> {
    let (x, verdicts): (Vector, _) = (call.get(cx, source)?, each(cx, call, &[source], function)?.values);
    let kept: Vec<usize> = (0..verdicts.len()).filter(|at| bool::from_value(&verdicts[*at]) == Some(wanted)).collect();
    Ok(Frame::of(&x).map_or_else(|| x.take(&kept), |frame| frame.select(&kept).into()).into())
}
