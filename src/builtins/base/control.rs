//! Leaving functions, choosing branches, and raising and catching conditions.

use crate::diagnostic::list_some;
use crate::eval::prelude::*;
use crate::eval::{Condition, ConditionKind, Handler};
use crate::value::Binding;

pub static BUILTINS: &[Builtin] = &[
    Builtin::new("return(value = NULL)", |cx, call| {
        let value = call.get(cx, "value")?;
        Err(cx.return_from(call.env, value))
    })
    .own_visibility()
    .doc("Leave a function with a value. Without it, a function gives its last value.")
    .example("sign_of <- function(x) { if (x < 0) return(\"negative\"); \"positive\" }"),
    Builtin::new("on.exit(expr, add = FALSE)", |cx, call| {
        let code = call.required("expr")?.promise.clone();
        let Some(scope) = cx.function_scope(call.env) else { return Ok(Value::Null) };
        if !call.get::<bool>(cx, "add")? {
            cx.exits.retain(|(owner, _)| *owner != scope);
        }
        cx.exits.push((scope, code));
        Ok(Value::Null)
    })
    .invisible()
    .doc("Inside a function, code to run when it ends, with or without an error.")
    .example("(function() { on.exit(print(\"last\")); print(\"first\") })()"),
    Builtin::new("switch(EXPR, ...)", switch)
        .own_visibility()
        .doc("Choose by name or position. An empty case falls through, and a last one with no name is the default.")
        .example("switch(\"probit\", logit = plogis(1), probit = pnorm(1))"),
    Builtin::new("missing(x)", |cx, call| {
        let name = call.expr("x").and_then(|x| x.as_name());
        let binding = name.and_then(|name| cx.function_scope(call.env)?.get(name));
        let binding = binding.ok_or_else(|| {
            call.invalid("x", "`missing()` asks about an argument, inside its function.")
                .help("For missing values, use `is.na()`.")
        })?;
        Ok(matches!(binding, Binding::Missing | Binding::Default(_) | Binding::Defaulted(_)).into())
    })
    .doc("Inside a function, whether the caller left an argument out.")
    .example("(function(x) missing(x))()"),
    Builtin::new("match.arg(arg, choices)", match_arg)
        .doc("Inside a function, the one of an argument's listed choices that the caller named, or else the first.")
        .example("(function(type = c(\"link\", \"response\")) match.arg(type))(\"resp\")"),
    Builtin::new("stop(..., call. = TRUE)", |cx, call| Err(Diagnostic::error("stop", joined(cx, call)?)))
        .unnamed_dots()
        .doc("End with an error that has this message.")
        .example("tryCatch(stop(\"no rows\"), error = conditionMessage)"),
    Builtin::new("stopifnot(...)", stopifnot)
        .invisible()
        .doc("End with an error unless every condition is TRUE throughout.")
        .example("stopifnot(nrow(mtcars) == 32)"),
    Builtin::new("warning(..., call. = TRUE)", |cx, call| {
        let text = joined(cx, call)?;
        cx.warn(Diagnostic::warning("warning", &text)).map(|()| text.into())
    })
    .unnamed_dots()
    .invisible()
    .doc("Give a warning, and go on.")
    .example("tryCatch(warning(\"few rows\"), warning = conditionMessage)"),
    Builtin::new("message(..., appendLF = TRUE)", |cx, call| {
        let text = joined(cx, call)? + if call.get(cx, "appendLF")? { "\n" } else { "" };
        cx.message(&text).map(|()| Value::Null)
    })
    .unnamed_dots()
    .invisible()
    .doc("Write a line that is not a result, to standard error.")
    .example("message(\"Fitting \", 3, \" models\")"),
    Builtin::new("tryCatch(expr, error, warning, message, condition, finally)", try_catch)
        .own_visibility()
        .doc("Work out code, and if it fails or warns, give what a function makes of the condition.")
        .example("tryCatch(log(-1), warning = function(w) NA)"),
    Builtin::new("try(expr, silent = FALSE)", attempt)
        .own_visibility()
        .doc("Work out code and go on if it fails. The result then has the class \"try-error\".")
        .example("inherits(try(log(\"a\"), silent = TRUE), \"try-error\")"),
    Builtin::new("conditionMessage(c)", |cx, call| {
        let condition: Vector = call.get(cx, "c")?;
        condition.field("message").ok_or_else(|| call.wrong_type("c", "a caught condition", &condition.into()))
    })
    .doc("The text of a caught error or warning.")
    .example("tryCatch(stop(\"no rows\"), error = function(e) conditionMessage(e))"),
    Builtin::new("print.condition(x)", |cx, call| {
        let condition: Vector = call.get(cx, "x")?;
        let text = condition.field("message").unwrap_or_default();
        cx.write(&format!("<{}: {}>\n", condition.class()[0], text.as_str().unwrap_or_default()))
            .map(|()| condition.into())
    })
    .invisible()
    .doc("Print a caught condition.")
    .example("tryCatch(stop(\"no rows\"), error = identity)"),
    Builtin::new("suppressWarnings(expr)", |cx, call| suppressing(cx, call, ConditionKind::Warning))
        .own_visibility()
        .doc("Work out code without showing its warnings.")
        .example("suppressWarnings(as.numeric(\"n/a\"))"),
    Builtin::new("suppressMessages(expr)", |cx, call| suppressing(cx, call, ConditionKind::Message))
        .also(&["suppressPackageStartupMessages"])
        .own_visibility()
        .doc("Work out code without showing its messages and notes.")
        .example("suppressMessages(library(dplyr))"),
    Builtin::new("local(expr)", |cx, call| {
        let code = &call.required("expr")?.promise;
        if let (Some(expr), Some(env)) = (code.expr(), code.env()) {
            cx.eval(expr, &env.child())
        } else {
            cx.force(code)
        }
    })
    .own_visibility()
    .doc("Work out code, and forget the variables that it makes.")
    .example("local({ x <- 2; x^2 })"),
];

fn switch(cx: &mut Cx, call: &Call) -> Result<Value> {
    let (selector, key): (&Arg, Value) = (call.required("EXPR")?, call.get(cx, "EXPR")?);
    let cases: Vec<&Arg> = call.args.iter().filter(|arg| !std::ptr::eq(*arg, selector)).collect();
    let chosen = match (key.as_f64(), String::from_value(&key)) {
        (Some(number), _) => (number as usize).checked_sub(1),
        (_, Some(text)) => cases
            .iter()
            .position(|case| case.name.is_some_and(|name| name.as_str() == text))
            .or_else(|| cases.iter().position(|case| case.name.is_none())),
        _ => {
            return Err(call
                .wrong_type("EXPR", "one piece of text or one number", &key)
                .help("To recode a whole column, use `case_when()` or `ifelse()`."));
        }
    };
    let case = chosen.and_then(|first| cases.iter().skip(first).find(|case| !case.promise.is_empty()));
    cx.visible = case.is_some();
    case.map_or(Ok(Value::Null), |case| cx.force(&case.promise))
}

fn match_arg(cx: &mut Cx, call: &Call) -> Result<Value> {
    let given: Texts = call.get(cx, "arg")?;
    let choices = match (
        call.get::<Option<Texts>>(cx, "choices")?,
        call.expr("arg").and_then(|arg| cx.default_of(arg.as_name()?, call.env)),
    ) {
        (Some(choices), _) => choices,
        (None, Some(default)) => Texts::from_value(&cx.eval(&default, call.env)?).unwrap_or_default(),
        _ => return Err(call.missing("choices")),
    };
    let mut started = choices.strs().filter(|choice| choice.starts_with(given.str(0)));
    let found =
        choices.strs().find(|choice| *choice == given.str(0)).or(started.next().filter(|_| started.next().is_none()));
    let refuse =
        || call.invalid("arg", format!("`{}` must be one of {}.", call.code("arg"), list_some(choices.strs(), 8)));
    found.map(Value::from).ok_or_else(refuse)
}

fn joined(cx: &mut Cx, call: &Call) -> Result<String> {
    let (parts, _) = call.dots::<Vector>(cx)?;
    let text = |part: &Vector| {
        part.field("message")
            .and_then(|text| Texts::from_value(&text))
            .unwrap_or_else(|| part.texts())
            .strs()
            .collect::<String>()
    };
    Ok(parts.iter().map(text).collect())
}

fn stopifnot(cx: &mut Cx, call: &Call) -> Result<Value> {
    for arg in call.quoted("...") {
        let verdict = cx.force(&arg.promise)?;
        if !matches!(verdict.as_vector(), Some(Vector { data: Data::Logical(all), .. }) if all.iter().all(|one| one.is_true()))
        {
            let code = arg.promise.expr().map_or_else(|| "A condition".into(), ToString::to_string);
            let fault = if verdict.length() > 1 { "are not all TRUE" } else { "is not TRUE" };
            return Err(Diagnostic::error(
                "stop",
                arg.name.map_or_else(|| format!("{code} {fault}"), |name| name.to_string()),
            )
            .at(arg.span()));
        }
    }
    Ok(Value::Null)
}

fn as_value(condition: Condition) -> Value {
    let class: &[&str] = match condition.kind {
        ConditionKind::Error => &["simpleError", "error", "condition"],
        ConditionKind::Warning => &["simpleWarning", "warning", "condition"],
        ConditionKind::Message => &["simpleMessage", "message", "condition"],
    };
    Vector::record([("message", condition.message.into()), ("call", Value::Null)]).with_class(class).into()
}

fn try_catch(cx: &mut Cx, call: &Call) -> Result<Value> {
    let parameter = |kind: ConditionKind| {
        Some(["error", "warning", "message"][kind as usize]).filter(|own| call.has(own)).unwrap_or("condition")
    };
    let kinds = [ConditionKind::Error, ConditionKind::Warning, ConditionKind::Message];
    let handlers: Vec<Handler> =
        kinds.into_iter().filter(|kind| call.has(parameter(*kind))).map(Handler::Catch).collect();
    let result = cx.with_handlers(&handlers, |cx| call.get(cx, "expr")).and_then(|outcome| {
        outcome.or_else(|condition| {
            let handler = call.get(cx, parameter(condition.kind))?;
            call.apply(cx, &handler, &[Arg::positional(as_value(condition))])
        })
    });
    cx.on_the_way_out(|cx| call.get::<Option<Value>>(cx, "finally").map(drop))?;
    result
}

fn attempt(cx: &mut Cx, call: &Call) -> Result<Value> {
    cx.with_handlers(&[Handler::Catch(ConditionKind::Error)], |cx| call.get(cx, "expr"))?.or_else(|condition| {
        let text = format!("Error : {}\n", condition.message);
        if !call.get::<bool>(cx, "silent")? {
            cx.message(&text)?;
        }
        cx.visible = false;
        Ok(Vector::from(text).with_class(&["try-error"]).with_attribute("condition", as_value(condition)).into())
    })
}

fn suppressing(cx: &mut Cx, call: &Call, kind: ConditionKind) -> Result<Value> {
    Ok(cx.with_handlers(&[Handler::Suppress(kind)], |cx| call.get(cx, "expr"))?.unwrap_or_default())
}
