//! Calling closures and builtins, and dispatching to methods.

use std::rc::Rc;

use smallvec::SmallVec;

use super::builtin::Visibility;
use super::conditions::Jump;
use super::{Body, Builtin, Call, Cx, Signature, match_arguments, ops};
use crate::diagnostic::{At, Diagnostic, Recovery, Result, Span, thousands};
use crate::syntax::{Argument, Expr, ExprKind, Name, with_stack};
use crate::value::{Arg, Binding, Closure, Env, Function, Promise, Value};

/// Where a call is made.
#[derive(Clone, Copy)]
pub struct Site<'a> {
    pub span: Span,
    pub env: &'a Env,
}

pub(super) type Args = SmallVec<[Arg; 3]>;

const CALLED_HERE: &str = "in this call";

fn described(args: &[Arg]) -> impl ExactSizeIterator<Item = (Option<Name>, Span, Span)> + Clone {
    args.iter().map(|arg| (arg.name, arg.name_span, arg.span()))
}

/// A comma before the closing bracket adds nothing.
fn without_trailing_gap(args: &[Arg]) -> &[Arg] {
    match args {
        [before @ .., last] if last.name.is_none() && last.promise.is_empty() => before,
        _ => args,
    }
}

impl Cx {
    /// Promises for a call's arguments, with `...` spread out.
    pub fn promises(&mut self, arguments: &[Argument], env: &Env) -> SmallVec<[Arg; 3]> {
        let mut args = Args::new();
        for argument in arguments {
            let promise = match &argument.value {
                Some(value) if value.as_name() == Some(Name::dots()) => {
                    if let Some(Binding::Dots(dots)) =
                        env.ancestry().find_map(|scope| scope.peek(Name::dots(), Binding::clone))
                    {
                        args.extend(dots.iter().cloned());
                        continue;
                    }
                    Promise::new(value.clone(), env.clone())
                }
                Some(value) => Promise::new(value.clone(), env.clone()),
                None => Promise::empty(),
            };
            args.push(Arg { name: argument.name, name_span: argument.name_span, promise });
        }
        args
    }

    /// The function that the head of a call stands for.
    pub fn callee(&mut self, head: &Expr, env: &Env) -> Result<Function> {
        if let Some(name) = head.as_name() {
            return match self.lookup_function(name, env).at(head.span)? {
                Some(function) => Ok(function),
                None if self.signature(name).is_some() => Ok(Function::Builtin(name)),
                None => Err(self.unknown_function(name, env).at(head.span)),
            };
        }
        match self.eval_unread(head, env)? {
            Value::Function(function) => Ok(function),
            other => Err(Diagnostic::error("not-a-function", format!("This is {}, not a function.", other.describe()))
                .at(head.span)
                .help("To multiply, write `*` before the bracket. To pick elements, use square brackets.")),
        }
    }

    pub(super) fn eval_call(&mut self, head: &Expr, arguments: &[Argument], site: Site) -> Result<Value> {
        let function = match head.as_name() {
            Some(name) => match self.lookup_function(name, site.env).at(head.span)? {
                Some(function) => function,
                None if let Some(signature) = self.signature(name) => {
                    return self.eval_builtin_call(name, &signature, arguments, site);
                }
                None => return Err(self.unknown_function(name, site.env).at(head.span)),
            },
            None => self.callee(head, site.env)?,
        };
        let args = self.promises(arguments, site.env);
        match &function {
            Function::Closure(closure) => {
                self.apply_closure(head.as_name().map_or("function", Name::as_str), closure, &args, site)
            }
            _ => self.apply(&function, &args, site),
        }
    }

    #[inline]
    fn eval_builtin_call(
        &mut self,
        name: Name,
        signature: &Signature,
        arguments: &[Argument],
        site: Site,
    ) -> Result<Value> {
        if let (Body::Math(math), [Argument { name: None, value: Some(operand), .. }]) =
            (signature.builtin.body, arguments)
            && operand.as_name() != Some(Name::dots())
        {
            let value = self.eval_unread(operand, site.env)?;
            self.visible = true;
            return ops::math(self, name, math, ops::Operand::written(&value, operand), site.span);
        }
        let args = self.promises(arguments, site.env);
        with_stack(|| self.apply_builtin(name, signature, &args, site))
    }

    pub fn apply(&mut self, function: &Function, args: &[Arg], site: Site) -> Result<Value> {
        match function {
            Function::Closure(closure) => self.apply_closure("function", closure, args, site),
            Function::Builtin(name) => match self.signature(*name) {
                Some(signature) => with_stack(|| self.apply_builtin(*name, &signature, args, site)),
                None => {
                    let function = self.callee(&Expr::new(ExprKind::Name(*name), site.span), site.env)?;
                    self.apply(&function, args, site)
                }
            },
            Function::Native(native) => {
                let values = args.iter().map(|arg| self.force(&arg.promise)).collect::<Result<Vec<_>>>()?;
                self.visible = true;
                (native.body)(&values).at(site.span)
            }
        }
    }

    /// The builtin `generic.class` for the first of the value's classes that has one.
    pub fn method(&mut self, generic: &str, value: &Value) -> Option<Rc<Signature>> {
        value.class().into_iter().find_map(|class| self.signature(Name::new(&format!("{generic}.{class}"))))
    }

    fn dispatch(&mut self, generic: &Signature, args: &[Arg]) -> Result<Option<Rc<Signature>>> {
        let first = generic.parameters.first().map(|parameter| parameter.name);
        let by_name = args.iter().find(|arg| arg.name == first && first != Some(Name::dots()));
        let Some(subject) = by_name.or_else(|| args.iter().find(|arg| arg.name.is_none())).or(args.first()) else {
            return Ok(None);
        };
        Ok(match self.force(&subject.promise)? {
            Value::Vector(plain) if plain.attributes().is_none() => None,
            value => self.method(generic.builtin.name(), &value),
        })
    }

    /// Calls a builtin under the name that messages should use for it.
    pub fn apply_builtin(&mut self, name: Name, signature: &Signature, args: &[Arg], site: Site) -> Result<Value> {
        let builtin = signature.builtin;
        if builtin.is_generic
            && let Some(method) = self.dispatch(signature, args).at(site.span)?
            && !std::ptr::eq(method.builtin, builtin)
        {
            return self.apply_builtin(name, &method, args, site);
        }
        let matched = described(without_trailing_gap(args));
        let slots = match_arguments(&name, &signature.parameters, builtin.names_in_dots, matched).at(site.span)?;
        let call = Call { name, signature, args, slots: &slots, span: site.span, env: site.env };
        let inner = site.span.or(self.site);
        let outer = std::mem::replace(&mut self.site, inner);
        self.visible = true;
        let result = match builtin.body {
            Body::Function(body) => body(self, &call),
            Body::Math(math) => call.get(self, "x").and_then(|value: Value| {
                ops::math(self, name, math, ops::Operand { value: &value, expr: call.expr("x") }, site.span)
            }),
            Body::Constant(make) => Ok(make()),
        };
        self.site = outer;
        if builtin.visibility != Visibility::Own {
            self.visible = builtin.visibility == Visibility::Shown;
        }
        result.map_err(|error| with_example(error, name, builtin).at(site.span))
    }

    fn apply_closure(&mut self, name: &str, closure: &Closure, args: &[Arg], site: Site) -> Result<Value> {
        let (def, args) = (&closure.def, without_trailing_gap(args));
        if self.frames.len() >= self.limits.call_depth {
            return Err(too_deep(self.limits.call_depth).at(site.span));
        }
        self.tick().at(site.span)?;
        let slots = match_arguments(name, &def.parameters, true, described(args)).at(site.span)?;
        let bindings = def.parameters.iter().zip(0..).map(|(parameter, slot)| {
            let mut given = args.iter().zip(&slots).filter(|(_, taken_by)| **taken_by == slot).map(|(arg, _)| arg);
            let binding = if parameter.name == Name::dots() {
                Binding::Dots(given.cloned().collect())
            } else {
                match given.find(|arg| !arg.promise.is_empty()) {
                    Some(arg) => Binding::Promise(arg.promise.clone()),
                    None => parameter.default.clone().map_or(Binding::Missing, Binding::Default),
                }
            };
            (parameter.name, binding)
        });
        let scope = Env::new(Some(closure.env.clone()), bindings.collect());
        self.frames.push((scope.clone(), Some(def.clone())));
        let mut result = self.eval_unread(&def.body, &scope);
        while let Some(at) = self.exits.iter().position(|(owner, _)| *owner == scope) {
            let (_, code) = self.exits.remove(at);
            result = self.on_the_way_out(|cx| cx.force(&code).map(drop)).and(result);
        }
        self.frames.pop();
        let result = result.or_else(|error| self.land(error, &scope, site.span));
        scope.release();
        result
    }

    /// Ends a `return` at its function, or adds the call to an error on its way out.
    fn land(&mut self, mut error: Diagnostic, scope: &Env, call: Span) -> Result<Value> {
        if error.recovery == Recovery::Jump {
            return match self.jump.take_if(|jump| matches!(jump, Jump::Return(target, _) if target == scope)) {
                Some(Jump::Return(_, value)) => Ok(value),
                _ => Err(error),
            };
        }
        // The outermost call is the one that the user just made.
        error.secondary.retain(|label| label.text != CALLED_HERE);
        Err(if call.contains(error.span()) { error } else { error.at(call).context(call, CALLED_HERE) })
    }

    /// The scope of the running function whose body `env` belongs to.
    pub fn function_scope(&self, env: &Env) -> Option<Env> {
        env.ancestry()
            .find(|scope| self.frames.iter().rev().any(|(frame, def)| def.is_some() && frame == *scope))
            .cloned()
    }

    /// The default that the running function declares for a parameter.
    pub fn default_of(&self, parameter: Name, env: &Env) -> Option<Expr> {
        let scope = self.function_scope(env)?;
        let def = self.frames.iter().rev().find(|(frame, _)| *frame == scope)?.1.as_ref()?;
        def.parameters.iter().find(|known| known.name == parameter)?.default.clone()
    }

    /// Runs work that can lead back to itself without a function, as `source` can, under the limit on calls.
    pub fn nested<T>(&mut self, work: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        if self.frames.len() >= self.limits.call_depth {
            return Err(too_deep(self.limits.call_depth));
        }
        self.frames.push((self.global.clone(), None));
        let result = work(self);
        self.frames.pop();
        result
    }

    /// The error that carries `return(value)` to the function that `env` belongs to.
    pub fn return_from(&mut self, env: &Env, value: Value) -> Diagnostic {
        match self.function_scope(env) {
            Some(scope) => self.leave(Jump::Return(scope, value)),
            None => Diagnostic::error("syntax", "`return()` only works inside a function.")
                .help("Write the value on its own."),
        }
    }
}

/// A builtin that refuses an argument and has no better advice shows a call that works.
#[cold]
fn with_example(error: Diagnostic, name: Name, builtin: &Builtin) -> Diagnostic {
    let is_bare = error.help.is_none() && error.message.starts_with(&format!("`{name}()`"));
    let example = builtin.example.lines().last().filter(|_| is_bare);
    error.maybe_help(
        example.map(|example| format!("Check the order of the arguments with `?{name}`. For example: `{example}`.")),
    )
}

fn too_deep(limit: usize) -> Diagnostic {
    Diagnostic::error("call-limit", format!("Function calls nest more than {} deep.", thousands(limit)))
        .help("Look for a function that calls itself and never stops.")
}
