//! magrittr's pipes. The native pipe is gone by the time that code runs: the parser makes it a call.

use super::{Cx, Site};
use crate::diagnostic::{At, Diagnostic, Result};
use crate::syntax::{Argument, AssignOp, BinaryOp, Expr, ExprKind, Name, Pipe};
use crate::value::{Binding, Env, Mask, Promise, Value};

fn is_dot(expr: &Expr) -> bool {
    expr.as_name() == Some(Name::dot())
}

/// The variable that a chain starting `x %<>%` assigns to.
fn assigned(pipe: Pipe, left: &Expr) -> Option<&Expr> {
    let (mut pipe, mut left) = (pipe, left);
    while let ExprKind::Binary { op: BinaryOp::Pipe(earlier), left: before, .. } = &left.kind {
        (pipe, left) = (*earlier, before);
    }
    (pipe == Pipe::Assigning).then_some(left)
}

impl Cx {
    pub(super) fn eval_pipe(&mut self, pipe: Pipe, left: &Expr, right: &Expr, site: Site) -> Result<Value> {
        let value = self.pipe_step(pipe, left, right, site.env)?;
        if let Some(target) = assigned(pipe, left) {
            self.assign(AssignOp::Arrow, target, &value, site.env).at(site.span)?;
            self.visible = false;
        }
        Ok(value)
    }

    /// `table %>% mean(column)`, where the function does not look for columns as the verbs do.
    #[cold]
    fn rethink_unmasked(
        &mut self,
        error: Diagnostic,
        function: &Expr,
        arguments: &[Argument],
        input: &Promise,
    ) -> Diagnostic {
        let builtin =
            function.as_name().and_then(|name| self.library.find(&name)).filter(|builtin| builtin.mask.is_none());
        let is_in_arguments = arguments
            .iter()
            .filter_map(|argument| argument.value.as_ref())
            .any(|value| value.span.contains(error.span()));
        if builtin.is_some() && is_in_arguments && error.code == "unknown-argument" {
            _ = self.force(input);
        }
        let (Some(builtin), Some(frame)) = (builtin, input.value().and_then(Value::as_frame)) else { return error };
        let values = arguments.iter().filter_map(|argument| argument.value.as_ref());
        let mut names = values
            .filter(|value| !matches!(value.kind, ExprKind::Formula { .. } | ExprKind::Function(_)))
            .flat_map(Expr::variables);
        let is_column = |(name, _): &(Name, _)| frame.names.contains(name) && self.global.get(*name).is_none();
        let is_about_data = ["unknown-name", "wrong-type", "bad-argument", "unknown-argument"].contains(&error.code);
        let takes_data = builtin.signature.contains("data") || !builtin.quoted.is_empty();
        let Some((column, span)) = names.find(is_column).filter(|_| is_about_data && !takes_data) else { return error };
        let code = Expr::call(builtin.name(), arguments.to_vec());
        let help = match builtin.name() {
            "summary" if arguments.iter().any(|argument| argument.name.is_some()) => {
                "Did you mean `summarise()`?".into()
            }
            "na.omit" => format!("Write `drop_na({column})`."),
            "mean" | "median" | "sd" | "var" | "sum" | "min" | "max" | "cor" => format!("Write `summarise({code})`."),
            _ => format!("Write `with({code})`."),
        };
        let message = format!("`{function}()` is given the whole table, and does not look in it for `{column}`.");
        Diagnostic::error("unknown-name", message).label(span, "a column").help(help)
    }

    fn pipe_step(&mut self, pipe: Pipe, left: &Expr, right: &Expr, env: &Env) -> Result<Value> {
        let input = match &left.kind {
            // Evaluated here and not by the promise, so that only the whole chain assigns.
            ExprKind::Binary { op: BinaryOp::Pipe(earlier), left: before, right: step, .. }
                if assigned(pipe, left).is_some() =>
            {
                let value = crate::syntax::with_stack(|| self.pipe_step(*earlier, before, step, env))?;
                Promise::evaluated(left.clone(), env.clone(), value)
            }
            _ => Promise::new(left.clone(), env.clone()),
        };
        let scope = Env::new(Some(env.clone()), vec![(Name::dot(), Binding::Promise(input.clone()))]);
        if pipe == Pipe::Exposing {
            let not_a_table = || Diagnostic::error("wrong-type", "`%$%` needs a data frame on its left.").at(left.span);
            let frame = self.force(&input)?.as_frame().ok_or_else(not_a_table)?;
            return self.eval_unread(right, &scope.masked(Mask::whole(frame, left.span)));
        }
        let site = Site { span: right.span, env: &scope };
        // The dot stands for the last step before it, which is where a message about it should point.
        let source = if let ExprKind::Binary { op: BinaryOp::Pipe(_), right, .. } = &left.kind { right } else { left };
        let dot = || Argument::new(None, Expr::new(ExprKind::Name(Name::dot()), source.span));
        let value = match &right.kind {
            ExprKind::Call { function, arguments }
                if !arguments.iter().filter_map(|a| a.value.as_ref()).any(is_dot) =>
            {
                self.eval_call(
                    function,
                    &std::iter::once(dot()).chain(arguments.iter().cloned()).collect::<Vec<_>>(),
                    site,
                )
                .map_err(|error| {
                    match (left.as_name(), arguments.first().and_then(|first| first.value.as_ref()?.as_name())) {
                        (Some(table), Some(again)) if table == again => {
                            error.help(format!("The pipe already hands on `{table}`, so leave it out of the brackets."))
                        }
                        _ => self.rethink_unmasked(error, function, arguments, &input),
                    }
                })
            }
            ExprKind::Name(_) | ExprKind::Qualified { .. } | ExprKind::Paren(_) => {
                self.eval_call(right, &[dot()], site)
            }
            ExprKind::Call { .. } | ExprKind::Block(_) => self.eval_unread(right, &scope),
            ExprKind::Field { .. } | ExprKind::Index { .. } if right.descendants().any(is_dot) => {
                self.eval_unread(right, &scope)
            }
            _ => Err(Diagnostic::error("syntax", "The pipe `%>%` needs a function call on its right.")
                .label(right.span, "not a call")
                .help("If the pipeline has ended, take out the `%>%` after its last step.")),
        }?;
        if pipe == Pipe::Tee { self.force(&input) } else { Ok(value) }
    }
}
