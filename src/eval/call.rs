//! What a builtin is given: its arguments, matched and not yet evaluated.

use super::{Cx, FromValue, Signature, Site, Slot};
use crate::diagnostic::{At, Diagnostic, Result, Span, closest, count};
use crate::syntax::{Argument, Expr, Name, quote};
use crate::value::{Arg, Env, Texts, Value};

pub struct Call<'a> {
    /// The name that the user called it by; for a method, the generic's.
    pub name: Name,
    pub signature: &'a Signature,
    /// All arguments, in the order written.
    pub args: &'a [Arg],
    pub(super) slots: &'a [Slot],
    /// The whole call. An error with no label of its own gets this one.
    pub span: Span,
    /// Where it was called from. `env.mask()` is the table that the surrounding verb works on.
    pub env: &'a Env,
}

/// For names of a few letters, a loop beats a call to `memcmp`.
#[inline]
fn is_same(one: &str, other: &str) -> bool {
    one.len() == other.len() && one.bytes().zip(other.bytes()).all(|(one, other)| one == other)
}

impl<'a> Call<'a> {
    /// For calling other functions on this call's behalf.
    pub fn site(&self) -> Site<'a> {
        Site { span: self.span, env: self.env }
    }

    #[inline]
    fn slot(&self, parameter: &str) -> Option<usize> {
        self.signature.parameters.iter().position(|known| is_same(&known.name, parameter))
    }

    /// The arguments that went to a parameter, unevaluated: several for `"..."`. Each promise has the expression
    /// and its environment, unless the value came from `do.call` or the like.
    #[inline]
    pub fn quoted(&self, parameter: &str) -> impl Iterator<Item = &'a Arg> + Clone + use<'a> {
        self.in_slot(self.slot(parameter))
    }

    #[inline]
    fn in_slot(&self, slot: Option<usize>) -> impl Iterator<Item = &'a Arg> + Clone + use<'a> {
        let slot = slot.map(|slot| slot as Slot);
        let (args, slots) = (self.args, self.slots);
        let matched = slots.iter().enumerate().filter(move |(_, taken_by)| Some(**taken_by) == slot);
        matched.map(move |(at, _)| &args[at]).filter(|arg| !arg.promise.is_empty())
    }

    /// The argument that the caller gave for a parameter, unevaluated.
    pub fn arg(&self, parameter: &str) -> Option<&'a Arg> {
        self.quoted(parameter).next()
    }

    /// As [`Call::arg`], where the caller must give one.
    pub fn required(&self, parameter: &str) -> Result<&'a Arg> {
        self.arg(parameter).ok_or_else(|| self.missing(parameter))
    }

    pub fn has(&self, parameter: &str) -> bool {
        self.arg(parameter).is_some()
    }

    /// The code that the caller wrote for a parameter.
    pub fn expr(&self, parameter: &str) -> Option<&'a Expr> {
        self.arg(parameter)?.promise.expr()
    }

    /// That code as text, or else the parameter's name: for labels and suggested fixes.
    pub fn code(&self, parameter: &str) -> String {
        self.expr(parameter).map_or_else(|| parameter.into(), Expr::to_string)
    }

    /// Where the argument was written, or else the whole call.
    pub fn span_of(&self, parameter: &str) -> Span {
        self.arg(parameter).map_or(Span::NONE, Arg::span).or(self.span)
    }

    /// Evaluates the argument or its default, converts it, and blames that argument on failure. Ask for an
    /// `Option<T>` to get `None` for NULL, or for an argument that was left out and has no default.
    pub fn get<T: FromValue>(&self, cx: &mut Cx, parameter: &str) -> Result<T> {
        let slot = self.slot(parameter);
        let default = slot.and_then(|slot| self.signature.parameters[slot].default.as_ref());
        let value = match (self.in_slot(slot).next(), default) {
            (Some(arg), _) if self.signature.builtin.reads_little && slot == Some(0) => {
                cx.force_unread(&arg.promise)?
            }
            (Some(arg), _) => cx.force(&arg.promise)?,
            (None, Some(default)) => cx.eval_default(default)?,
            (None, None) => return T::absent().ok_or_else(|| self.missing(parameter)),
        };
        T::from_value(&value).ok_or_else(|| self.wrong_type(parameter, T::EXPECTED, &value))
    }

    /// Evaluates and converts one of the arguments in `...`.
    #[inline]
    pub fn convert<T: FromValue>(&self, cx: &mut Cx, arg: &Arg) -> Result<T> {
        let value = cx.force(&arg.promise)?;
        T::from_value(&value).ok_or_else(|| {
            mismatch(format!("`{}()` needs {} here", self.name, T::EXPECTED), arg.promise.expr(), &value).at(arg.span())
        })
    }

    /// The values in `...`, with their names if any has one.
    pub fn dots<T: FromValue>(&self, cx: &mut Cx) -> Result<(Vec<T>, Option<Texts>)> {
        let args = self.quoted("...");
        let (mut values, mut has_names) = (Vec::with_capacity(self.args.len()), false);
        for arg in args.clone() {
            values.push(self.convert(cx, arg)?);
            has_names |= arg.name.is_some();
        }
        Ok((values, has_names.then(|| Texts::of(args.map(|arg| arg.name.map_or("", Name::as_str))))))
    }

    /// R's `match.arg`: the choice that the argument names or starts. Left out, it is the signature's default, or
    /// the first of them where that is `c("a", "b")`.
    pub fn choice<T: Copy>(&self, cx: &mut Cx, parameter: &str, choices: &[(&str, T)]) -> Result<T> {
        let given: Texts = self.get(cx, parameter)?;
        let word = given.str(0);
        let mut started = choices.iter().filter(|(name, _)| !word.is_empty() && name.starts_with(word));
        let only_start = started.next().filter(|_| started.next().is_none());
        if let Some((_, choice)) = choices.iter().find(|(name, _)| *name == word).or(only_start) {
            return Ok(*choice);
        }
        let names = || choices.iter().map(|(name, _)| *name);
        let all = names().map(quote).collect::<Vec<_>>().join(", ");
        let near = closest(word, names()).map(|near| format!("Did you mean `{parameter} = {}`? ", quote(near)));
        let error = self.invalid(parameter, format!("`{}()` has no `{parameter} = {}`.", self.name, quote(word)));
        Err(error.help(format!("{}The choices are {all}.", near.unwrap_or_default())))
    }

    /// An error about an argument's value, pointing at that argument.
    pub fn invalid(&self, parameter: &str, message: impl Into<String>) -> Diagnostic {
        Diagnostic::error("bad-argument", message).at(self.span_of(parameter))
    }

    /// "`mean()` needs numbers for `x`, but this is text."
    pub fn wrong_type(&self, parameter: &str, expected: &str, found: &Value) -> Diagnostic {
        let need = format!("`{}()` needs {expected} for `{parameter}`", self.name);
        mismatch(need, self.expr(parameter), found).at(self.span_of(parameter))
    }

    pub fn missing(&self, parameter: &str) -> Diagnostic {
        let builtin = self.signature.builtin;
        Diagnostic::error("missing-argument", format!("`{}()` needs a value for `{parameter}`.", self.name))
            .at(self.span)
            .help(format!("For example: `{}`.", builtin.example.lines().last().unwrap_or(builtin.signature)))
    }

    /// As R's `match.call()`: the arguments named in full and in the signature's order, under the name `function`.
    pub fn matched(&self, function: &str) -> Expr {
        let arguments = self.signature.parameters.iter().flat_map(|parameter| {
            self.quoted(&parameter.name).map(|arg| {
                let name = if parameter.name == Name::dots() { arg.name } else { Some(parameter.name) };
                let value = arg.promise.expr().cloned().or_else(|| arg.promise.value().map(Value::to_expr));
                Argument { name, name_span: arg.name_span, value }
            })
        });
        Expr::call(function, arguments.collect())
    }

    /// Calls a function with this call as the site.
    pub fn apply(&self, cx: &mut Cx, function: &crate::value::Function, args: &[Arg]) -> Result<Value> {
        cx.apply(function, args, self.site()).at(self.span)
    }

    /// Calls a function on some values, followed by this call's `...`.
    pub fn apply_with_dots<const N: usize>(
        &self,
        cx: &mut Cx,
        function: &crate::value::Function,
        values: [Value; N],
    ) -> Result<Value> {
        let args: super::invoke::Args =
            values.into_iter().map(Arg::positional).chain(self.quoted("...").cloned()).collect();
        self.apply(cx, function, &args)
    }

    /// Fails unless two parameters, each given with its length, are equally long.
    pub fn same_length(&self, first: (&str, usize), second: (&str, usize)) -> Result<()> {
        if first.1 == second.1 {
            return Ok(());
        }
        let message = format!("`{}()` needs `{}` and `{}` to have the same length.", self.name, first.0, second.0);
        Err(Diagnostic::error("wrong-length", message)
            .label(self.span_of(second.0), count(second.1, "value"))
            .context(self.span_of(first.0), count(first.1, "value"))
            .help("Check that both come from the same rows."))
    }

    /// Calls the builtin of that name, whatever the script has defined. It may lead back here, so it counts as a call.
    pub fn builtin(&self, cx: &mut Cx, name: &str, args: &[Arg]) -> Result<Value> {
        cx.nested(|cx| self.apply(cx, &crate::value::Function::Builtin(Name::new(name)), args))
    }
}

/// Finishes the sentence `need` with what was found, and suggests the usual way from one to the other.
pub(super) fn mismatch(need: String, written: Option<&Expr>, found: &Value) -> Diagnostic {
    let code = written.map_or_else(|| "x".into(), Expr::to_string);
    let wants = |what: &str| need.split_once(" needs ").is_some_and(|(_, expected)| expected.contains(what));
    let help = match found {
        Value::Function(function) if let Some(name) = written.and_then(Expr::as_name) => {
            // A pipe passes its left side as `.`.
            let name = if let crate::value::Function::Builtin(own) = function { *own } else { name };
            Some(format!(
                "No variable of yours is named `{name}`, so the name means the function. Assign it first (`{name} <- ...`), or call it: `{name}(...)`."
            ))
        }
        Value::Null => {
            Some("NULL often comes from a list element that does not exist, or a function that returns nothing.".into())
        }
        Value::Vector(vector) => match (found.as_frame(), found.as_str()) {
            (Some(frame), _)
                if frame.ncol() == 1
                    && let Some(crate::syntax::ExprKind::Index { target, .. }) = written.map(|expr| &expr.kind) =>
            {
                Some(format!(
                    "These brackets give a table of one column. For the column itself, write `{target}${}`.",
                    crate::syntax::backtick(frame.names.str(0))
                ))
            }
            (Some(frame), _) => {
                Some(format!("Pick one column, as in `{code}${}`.", crate::syntax::backtick(frame.names.str(0))))
            }
            (_, Some(text)) if written.is_some_and(|expr| expr.as_text().is_some()) => Some(format!(
                "Quotes make text. If you meant a variable, a number or TRUE/FALSE, write it without them: `{text}`."
            )),
            _ if vector.is_factor() && wants("number") => Some(format!(
                "If its labels are numbers, use `as.numeric(as.character({code}))`. For 0 and 1, compare it with a level: `{code} == {}`.",
                quote(vector.levels().map_or("", |levels| levels.str(levels.len().saturating_sub(1))))
            )),
            _ if vector.type_of() == crate::value::Type::Text && wants("number") => Some(format!(
                "Convert it with `as.numeric({code})`, or compare it with a value: `{code} == {}`.",
                quote(vector.texts().str(0))
            )),
            _ if vector.is_list() => Some("Take one element with `[[ ]]`, or flatten the list with `unlist()`.".into()),
            _ => None,
        },
        _ if found.inherits("lm") && wants("numbers") => {
            Some(format!("Take numbers from it with `coef({code})` or `predict({code})`."))
        }
        Value::Object(object) if wants("numbers") && !object.field_names().is_empty() => {
            Some(format!("Pick one of its parts with `$`. `names({code})` lists them."))
        }
        _ => None,
    };
    let shown = found.as_f64().filter(|x| !x.is_nan()).map(|_| found.to_expr().to_string());
    let found = shown.unwrap_or_else(|| found.describe());
    Diagnostic::error("wrong-type", format!("{need}, but this is {found}.")).maybe_help(help)
}
