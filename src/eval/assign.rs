//! Assignment, also to a part of a variable: `x$a[i] <- v` changes an unshared `x` in place, whole or not at all.

use smallvec::SmallVec;

use super::index::{self, Growth, Subscripts};
use super::invoke::Args;
use super::ops::Operand;
use super::{Cx, Site};
use crate::diagnostic::{At, Diagnostic, Result, Span};
use crate::syntax::{Argument, AssignOp, Brackets, Expr, ExprKind, Name, with_stack};
use crate::value::{Arg, Binding, Env, Promise, Value};

/// One step from a variable towards the part that is replaced.
struct Step<'a> {
    /// What the step starts from, and what it reaches.
    from: &'a Expr,
    span: Span,
    how: How,
}

enum How {
    Index(Subscripts, Brackets),
    Field(Name),
    /// `names(x)`, with its further arguments.
    Function(Name, Args),
}

fn inner_target(target: &Expr) -> Option<&Expr> {
    match &target.kind {
        ExprKind::Index { target, .. } | ExprKind::Field { target, .. } => Some(target),
        _ => target.as_call()?.1.first()?.value.as_ref(),
    }
}

fn variable_of(target: &Expr) -> Option<Name> {
    target.as_name().or_else(|| target.as_text().map(Name::new))
}

impl Expr {
    /// The variable that assigning to this expression changes.
    pub fn assigned_variable(&self) -> Option<(Name, Span)> {
        let root = std::iter::successors(Some(self), |target| inner_target(target)).last()?;
        Some((variable_of(root)?, root.span))
    }
}

/// The variable of which a statement replaces a part.
pub(super) fn replaced_variable(statement: &Expr) -> Option<Name> {
    let ExprKind::Assign { target, .. } = &statement.kind else { return None };
    Some(inner_target(target)?.assigned_variable()?.0)
}

fn not_assignable(target: &Expr) -> Diagnostic {
    let help = match &target.kind {
        ExprKind::Binary { op, .. } if op.symbol() == "-" => "A name cannot contain `-`. Use `_` or `.` in its place.",
        ExprKind::Binary { op, .. } if op.symbol() == "%>%" => "The name comes first: `result <- data %>% ...`.",
        _ => "Put a name on the left, as in `x <- 1`. To compare, write `==`.",
    };
    Diagnostic::error("bad-assignment", "This is not something that can be assigned to.").at(target.span).help(help)
}

impl Cx {
    #[inline]
    pub fn assign(&mut self, op: AssignOp, target: &Expr, value: &Value, env: &Env) -> Result<()> {
        if let (AssignOp::Arrow | AssignOp::Equals, Some(name)) = (op, target.as_name()) {
            env.set(name, value.clone());
            return Ok(());
        }
        if op == AssignOp::Walrus {
            let error = Diagnostic::error("unsupported", "`:=` only names a column inside a dplyr verb.");
            return Err(error.help("Assign with `<-`. lgr does not have data.table's syntax."));
        }
        value.require_room()?;
        let mut steps: SmallVec<[Step; 2]> = SmallVec::new();
        let mut root = target;
        while let Some(from) = inner_target(root) {
            steps.push(Step { from, span: root.span, how: self.how(root, env)? });
            root = from;
        }
        let name = variable_of(root).ok_or_else(|| not_assignable(root))?;
        let scope = match op {
            AssignOp::Outer => {
                let holder = env.ancestry().skip(1).find(|scope| scope.peek(name, |_| ()).is_some());
                holder.unwrap_or(&self.global).clone()
            }
            _ => env.clone(),
        };
        if steps.is_empty() {
            scope.set(name, value.clone());
            return Ok(());
        }
        // Taken out of its variable, an unshared value stays unshared. No script code runs until it is back.
        let runs_code = steps.iter().any(|step| matches!(step.how, How::Function(..)));
        let take = |binding: &mut Binding| match binding {
            Binding::Value(whole) if !runs_code => Some(std::mem::take(whole)),
            _ => None,
        };
        let taken = scope.update(name, take).flatten();
        let was_taken = taken.is_some();
        let mut whole = match taken {
            Some(whole) => whole,
            None => self.lookup(name, &scope)?.ok_or_else(|| self.unknown_name(name, root.span, &scope))?,
        };
        let result = self.replace(&mut whole, &steps, value, Growth::Allowed, env);
        if was_taken || result.is_ok() {
            scope.set(name, whole);
        }
        result
    }

    fn how(&mut self, target: &Expr, env: &Env) -> Result<How> {
        Ok(match (&target.kind, target.as_call()) {
            (ExprKind::Index { arguments, brackets, .. }, _) => How::Index(self.subscripts(arguments, env)?, *brackets),
            (ExprKind::Field { name, .. }, _) => How::Field(*name),
            (_, Some((name, [_, rest @ ..]))) => How::Function(name, self.promises(rest, env)),
            _ => return Err(not_assignable(target)),
        })
    }

    /// `steps` lead from `whole` to the part, last step first. On failure `whole` is as it was.
    fn replace(&mut self, whole: &mut Value, steps: &[Step], value: &Value, growth: Growth, env: &Env) -> Result<()> {
        let Some((step, further)) = steps.split_last() else {
            *whole = value.clone();
            return Ok(());
        };
        whole.require_room()?;
        if further.is_empty() {
            return self.set_part(whole, step, value, growth, env);
        }
        let key = match &step.how {
            How::Field(name) => Some(index::Key::Name(name)),
            How::Index(subscripts, Brackets::Double) => subscripts.key(),
            How::Index(subscripts, Brackets::Single) => subscripts.whole_column(whole),
            _ => None,
        };
        let is_cell = matches!(further, [Step { how: How::Index(..), .. }]);
        if let Some(key) = key
            && let Some(result) = index::with_element(whole, key, is_cell, |part, growth| {
                with_stack(|| self.replace(part, further, value, growth, env))
            })
        {
            return result;
        }
        let mut part = self.get_part(whole, step, env)?;
        with_stack(|| self.replace(&mut part, further, value, Growth::Allowed, env))?;
        if let (Some(frame), Value::Vector(column), How::Field(_)) = (whole.as_frame(), &mut part, &step.how)
            && column.len() < frame.nrow()
            && is_cell
        {
            // A new column that is filled in by parts.
            *column = column.take(&(0..frame.nrow()).collect::<Vec<_>>());
        }
        self.set_part(whole, step, &part, growth, env)
    }

    fn get_part(&mut self, whole: &Value, step: &Step, env: &Env) -> Result<Value> {
        match &step.how {
            How::Index(subscripts, Brackets::Double) if let Some(index::Key::Name(name)) = subscripts.key() => {
                Ok(whole.as_vector().and_then(|list| list.field(name)).unwrap_or_default())
            }
            How::Index(subscripts, brackets) => index::get(Operand::written(whole, step.from), subscripts, *brackets),
            How::Field(name) => Ok(whole.as_vector().and_then(|list| list.field(name)).unwrap_or_default()),
            How::Function(name, rest) => self.call_on(*name, whole, rest.iter().cloned(), step, env),
        }
        .at(step.span)
    }

    fn set_part(&mut self, whole: &mut Value, step: &Step, value: &Value, growth: Growth, env: &Env) -> Result<()> {
        match &step.how {
            How::Index(subscripts, brackets) => {
                index::set(self, whole, step.from, subscripts, *brackets, value, growth)
            }
            How::Field(name) => index::set_field(whole, step.from, name, value),
            How::Function(name, rest) => {
                let setter = Name::new(&format!("{name}<-"));
                if self.lookup_function(setter, env)?.is_none() && self.signature(setter).is_none() {
                    let error =
                        Diagnostic::error("bad-assignment", format!("The result of `{name}()` cannot be assigned to."));
                    return Err(error.at(step.span).help(format!("Did you mean `{0} <- {name}({0})`?", step.from)));
                }
                *whole = self.call_on(
                    setter,
                    whole,
                    rest.iter().cloned().chain([Arg::named("value", value.clone())]),
                    step,
                    env,
                )?;
                Ok(())
            }
        }
        .at(step.span)
    }

    fn call_on(
        &mut self,
        name: Name,
        whole: &Value,
        rest: impl Iterator<Item = Arg>,
        step: &Step,
        env: &Env,
    ) -> Result<Value> {
        let function = self.callee(&Expr::new(ExprKind::Name(name), step.span), env)?;
        let subject = Promise::evaluated(step.from.clone(), env.clone(), whole.clone());
        let args: Args = std::iter::once(subject.into()).chain(rest).collect();
        self.apply(&function, &args, Site { span: step.span, env })
    }

    /// Evaluates what stands between square brackets.
    pub(super) fn subscripts(&mut self, arguments: &[Argument], env: &Env) -> Result<Subscripts> {
        let mut subscripts = Subscripts::default();
        for argument in arguments {
            let value = argument.value.as_ref().map(|value| self.eval_unread(value, env)).transpose()?;
            subscripts.push(argument.name, value, argument.value.as_ref().map_or(Span::NONE, |value| value.span))?;
        }
        Ok(subscripts)
    }
}
