//! Operators as functions, for `sapply(x, "[", 1)` and `Reduce("+", x)`.

use crate::eval::index::{self, Growth, Subscripts};
use crate::eval::ops::{self, Operand};
use crate::eval::prelude::*;
use crate::syntax::{BinaryOp, Brackets, Expr, UnaryOp};

pub static BUILTINS: &[Builtin] = &[
    Builtin::new("+(e1, e2)", operator)
        .also(&["-", "*", "/", "^", "%%", "%/%", ":"])
        .doc("Arithmetic, element by element. `%%` is the remainder, `%/%` the whole quotient, and `1:5` counts from 1 to 5.")
        .example("c(1, 2) * 10"),
    Builtin::new("==(e1, e2)", operator)
        .also(&["!=", "<", "<=", ">", ">="])
        .doc("Comparisons, element by element.")
        .example("c(0.2, 0.7) >= 0.5"),
    Builtin::new("&(e1, e2)", operator)
        .also(&["|", "!"])
        .doc("And, or and not, element by element.")
        .example("c(TRUE, FALSE) | FALSE"),
    Builtin::new("xor(x, y)", |cx, call| {
        let (x, y): (Buffer<Logical>, Buffer<Logical>) = (call.get(cx, "x")?, call.get(cx, "y")?);
        Ok(ops::zip(&x, &y, |a, b| a.or(b).and(!a.and(b))).into())
    })
    .doc("Whether exactly one of two is TRUE.")
    .example("xor(TRUE, FALSE)"),
    Builtin::new("%||%(x, y)", |cx, call| call.get::<Option<Value>>(cx, "x")?.map_or_else(|| call.get(cx, "y"), Ok))
        .doc("The left side, unless that is NULL.")
        .example("NULL %||% 0.5"),
    Builtin::new("[(x, ...)", |cx, call| {
        let (x, subscripts): (Value, _) = (call.get(cx, "x")?, subscripts(cx, call.args.get(1..).unwrap_or_default())?);
        index::get(
            Operand { value: &x, expr: call.expr("x") },
            &subscripts,
            if call.name == "[" { Brackets::Single } else { Brackets::Double },
        )
    })
    .also(&["[[", "$", "getElement", "pluck"])
    .doc("Pick parts: `x[2:3]` elements, `table[rows, columns]` cells, and `x[[2]]` or `x$name` one element or column.")
    .example("mtcars[mtcars$mpg > 32, c(\"mpg\", \"wt\")]"),
    Builtin::new("[<-(x, ...)", |cx, call| {
        let [_, places @ .., value] = call.args else { return Err(call.missing("value")) };
        let (mut x, subscripts, value) = (call.get(cx, "x")?, subscripts(cx, places)?, cx.force(&value.promise)?);
        let code = call.expr("x").cloned().unwrap_or_else(|| Expr::name("x"));
        index::set(
            cx,
            &mut x,
            &code,
            &subscripts,
            if call.name == "[<-" { Brackets::Single } else { Brackets::Double },
            &value,
            Growth::Allowed,
        )?;
        Ok(x)
    })
    .also(&["[[<-"])
    .doc("Replace parts.")
    .example("x <- 1:3\nx[2] <- 10"),
];

fn operator(cx: &mut Cx, call: &Call) -> Result<Value> {
    let first: Value = call.get(cx, "e1")?;
    let left = Operand { value: &first, expr: call.expr("e1") };
    match call.name.as_str() {
        "!" => ops::unary(UnaryOp::Not, left, call.span),
        "-" if !call.has("e2") => ops::unary(UnaryOp::Minus, left, call.span),
        symbol => {
            let second = call.get(cx, "e2")?;
            ops::binary(
                cx,
                BinaryOp::from_symbol(symbol),
                left,
                Operand { value: &second, expr: call.expr("e2") },
                call.site(),
            )
        }
    }
}

fn subscripts(cx: &mut Cx, args: &[Arg]) -> Result<Subscripts> {
    let mut subscripts = Subscripts::default();
    for arg in args {
        subscripts.push(
            arg.name,
            (!arg.promise.is_empty()).then(|| cx.force(&arg.promise)).transpose()?,
            arg.span(),
        )?;
    }
    Ok(subscripts)
}
