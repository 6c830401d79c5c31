//! What a name means: a variable or column, then what is attached, then a builtin, constant or built-in table.

use std::rc::Rc;

use super::{Body, Cx, Library, Signature};
use crate::diagnostic::{Diagnostic, Result, Span, closest, list_some};
use crate::syntax::{Name, backtick};
use crate::value::{Binding, Env, Frame, Function, Promise, Value, unknown_column};

impl Cx {
    /// Evaluates an argument, unless that has been done.
    #[inline]
    pub fn force(&mut self, promise: &Promise) -> Result<Value> {
        let value = self.force_unread(promise)?;
        value.require_room().map_err(|error| error.at(promise.span()))?;
        Ok(value)
    }

    /// As [`Cx::force`], for a caller that will not go through all the elements.
    #[inline]
    pub(super) fn force_unread(&mut self, promise: &Promise) -> Result<Value> {
        if let Some(value) = promise.value() {
            return Ok(value.clone());
        }
        let (Some(expr), Some(env)) = (promise.expr(), promise.env()) else {
            let error = Diagnostic::error("missing-argument", "An argument is empty.");
            return Err(error.help("Look for two commas in a row, or a comma before the closing bracket."));
        };
        if promise.set_running(true) {
            return Err(circular().at(expr.span));
        }
        let value = self.eval_unread(expr, env);
        promise.set_running(false);
        value.inspect(|value| promise.fulfil(value.clone()))
    }

    fn read(&mut self, name: Name, binding: Binding, scope: &Env) -> Result<Value> {
        match binding {
            Binding::Value(value) | Binding::Defaulted(value) => Ok(value),
            Binding::Promise(promise) => self.force_unread(&promise),
            Binding::Default(default) => {
                let promise = Promise::new(default.clone(), scope.clone());
                scope.bind(name, Binding::Promise(promise.clone()));
                let value = self.force(&promise);
                scope.bind(name, value.clone().map_or(Binding::Default(default), Binding::Defaulted));
                value
            }
            Binding::Missing => Err(Diagnostic::error(
                "missing-argument",
                format!("The argument `{name}` was not given, and has no default."),
            )
            .help(format!("Give it in the call: `{name} = ...`."))),
            Binding::Dots(_) => {
                Err(Diagnostic::error("bad-argument", "`...` can only be passed on to another function.")
                    .help("To get its values, write `list(...)` or `c(...)`."))
            }
        }
    }

    /// The value of a variable, column, builtin, constant or built-in table.
    #[inline]
    pub fn lookup(&mut self, name: Name, env: &Env) -> Result<Option<Value>> {
        for scope in env.ancestry() {
            match scope.get(name) {
                Some(Binding::Value(value)) => return Ok(Some(value)),
                Some(binding) => return self.read(name, binding, scope).map(Some),
                None => {}
            }
        }
        match self.attached.iter().rev().find_map(|(_, scope)| scope.get(name)) {
            Some(binding) => self.read(name, binding, env).map(Some),
            None => self.provided(name),
        }
    }

    fn provided(&mut self, name: Name) -> Result<Option<Value>> {
        if let Some(value) = self.provided.get(&name) {
            return Ok(Some(value.clone()));
        }
        let value = match self.library.find(&name).map(|builtin| builtin.body) {
            Some(Body::Constant(make)) => Some(make()),
            Some(_) => Some(Value::Function(Function::Builtin(name))),
            None => (self.library.table)(None, &name)?,
        };
        self.provided.extend(value.clone().map(|value| (name, value)));
        Ok(value)
    }

    pub(super) fn lookup_qualified(&mut self, package: Name, name: Name) -> Result<Value> {
        if !(self.library.has_package)(&package) {
            let error = Diagnostic::error("unsupported", format!("lgr has nothing from the package `{package}`."));
            return Err(error.maybe_help((self.library.absence)(&name)));
        }
        let table = (self.library.table)(Some(&package), &name)?;
        let value = if table.is_some() { table } else { self.provided(name)? };
        value.ok_or_else(|| self.library.unknown_function(name, &[]))
    }

    /// The builtin function of that name.
    #[inline]
    pub fn signature(&mut self, name: Name) -> Option<Rc<Signature>> {
        self.signatures.get(&name).cloned().unwrap_or_else(|| self.parse_signature(name))
    }

    #[cold]
    fn parse_signature(&mut self, name: Name) -> Option<Rc<Signature>> {
        let builtin = self.library.find(&name).filter(|builtin| !matches!(builtin.body, Body::Constant(_)));
        let signature = builtin.and_then(|builtin| Signature::of(builtin).ok()).map(Rc::new);
        self.signatures.insert(name, signature.clone());
        signature
    }

    /// The script's own function of that name. Values that are not functions are skipped: the labs have a variable
    /// named `threshold`.
    #[inline]
    pub(super) fn lookup_function(&mut self, name: Name, env: &Env) -> Result<Option<Function>> {
        let may_be_function = |binding: &Binding| match binding {
            Binding::Value(Value::Function(_)) | Binding::Promise(_) | Binding::Default(_) | Binding::Defaulted(_) => {
                Some(binding.clone())
            }
            _ => None,
        };
        for scope in env.ancestry() {
            if let Some(binding) = scope.peek(name, may_be_function).flatten()
                && let Value::Function(function) = self.read(name, binding, scope)?
            {
                return Ok(Some(function));
            }
        }
        Ok(None)
    }

    /// The script's variables that can be seen from `env`, with the values of those that have one.
    fn variables(&self, env: &Env) -> Vec<(Name, Option<Value>)> {
        let scopes = env.ancestry().chain(self.attached.iter().map(|(_, scope)| scope));
        let value = |binding: &Binding| if let Binding::Value(value) = binding { Some(value.clone()) } else { None };
        scopes
            .flat_map(|scope| scope.names().into_iter().map(move |name| (name, scope.peek(name, value).flatten())))
            .collect()
    }

    /// The script's data frames.
    pub fn frames_in(&self, env: &Env) -> Vec<(Name, Frame)> {
        self.variables(env).into_iter().filter_map(|(name, value)| Some((name, value?.as_frame()?))).collect()
    }

    #[cold]
    pub(super) fn unknown_function(&mut self, name: Name, env: &Env) -> Diagnostic {
        if let Ok(Some(value)) = self.lookup(name, env) {
            let instead = match value.as_f64() {
                Some(_) => format!("To multiply, write `{name} * (...)`."),
                None => format!("To pick from it, use square brackets: `{name}[...]`."),
            };
            let message = format!("`{name}` is {}, not a function.", value.describe());
            return Diagnostic::error("not-a-function", message).help((self.library.absence)(&name).unwrap_or(instead));
        }
        let variables = self.variables(env);
        let own = variables.iter().filter(|(_, value)| matches!(value, Some(Value::Function(_))));
        self.library.unknown_function(name, &own.map(|(name, _)| name.as_str()).collect::<Vec<_>>())
    }

    #[cold]
    pub fn unknown_name(&self, name: Name, span: Span, env: &Env) -> Diagnostic {
        let variables = self.variables(env);
        let own: Vec<&str> = variables.iter().map(|(name, _)| name.as_str()).filter(|name| *name != ".").collect();
        if let Some(mask) = env.mask() {
            let error = unknown_column(&name, &mask.frame.names).label(span, "this name");
            let near_variable = closest(&name, own).filter(|_| closest(&name, mask.frame.names.strs()).is_none());
            let help = near_variable.map(|near| format!("Did you mean the variable `{near}`?"));
            let error =
                error.maybe_help(help.or_else(|| (self.library.absence)(&name).filter(|_| is_constant_like(&name))));
            let is_apart = !mask.span.contains(span);
            return if is_apart { error.context(mask.span, "I looked in this data frame") } else { error };
        }
        let error = self.library.unknown_name(name, &own).label(span, "this name");
        if self.sources.text(Span { start: span.end, end: span.end + 4 }) == Some(" < -") {
            return error.help("To assign, write `<-` with no space inside.");
        }
        let holder = self.frames_in(env).into_iter().rev().find(|(_, frame)| frame.names.contains(&name));
        error.maybe_help(holder.map(|(table, _)| {
            format!("It is a column of `{table}`. Write `{table}${}`, or give `data = {table}` to a function that takes it.", backtick(&name))
        }))
    }
}

fn is_constant_like(name: &str) -> bool {
    ["true", "false", "na", "nan", "null", "none", "e", "exit"].contains(&name.to_lowercase().as_str())
}

fn circular() -> Diagnostic {
    Diagnostic::error("bad-argument", "This default needs its own value.")
        .help("Give the parameter and its default different names.")
}

impl Library {
    /// The error for a call to a name that is neither a builtin nor one of the script's `own` functions.
    pub fn unknown_function(&self, name: Name, own: &[&str]) -> Diagnostic {
        if let Some(reason) = (self.absence)(&name) {
            return Diagnostic::error("unsupported", format!("lgr has no `{name}()`.")).help(reason);
        }
        let builtins = self.builtins().flat_map(|builtin| builtin.names());
        let method = name.rsplit_once('.').filter(|(_, method)| self.find(method).is_some());
        let known = own.iter().copied().chain(builtins.map(|name| name as &str)).chain(["%>%", "%<>%", "%%", "%/%"]);
        let unspaced = name.replace(' ', "");
        let near = known.clone().find(|known| *known == unspaced).or_else(|| closest(&name, known));
        let help = match (near.filter(|near| method.is_none_or(|(_, method)| method != *near)), method) {
            (Some(near), _) => format!("Did you mean `{near}`?"),
            (None, Some((object, method))) => {
                format!("If `{object}` is a variable, write `{method}({object})`: a dot does not call a method in R.")
            }
            (None, None) => format!("Define it first, or search what lgr has with `??{name}`."),
        };
        Diagnostic::error("unknown-function", format!("I can't find a function named `{name}`.")).help(help)
    }

    /// The error for a name that is none of the script's `own` variables.
    pub fn unknown_name(&self, name: Name, own: &[&str]) -> Diagnostic {
        let provided = || (self.table_names)().into_iter().chain(self.builtins().flat_map(|builtin| builtin.names()));
        let column = name.split_once('.').filter(|(table, _)| own.contains(table));
        let help = (self.absence)(&name).filter(|_| is_constant_like(&name));
        let help = help
            .or_else(|| closest(&name, own.iter().copied()).map(|near| format!("Did you mean `{near}`?")))
            .or_else(|| column.map(|(table, column)| format!("For a part of `{table}`, write `{table}${column}`.")))
            .or_else(|| {
                (self.absence)(&name)
                    .map(|reason| format!("Make it first with `{name} <- ...`, unless you meant a function. {reason}"))
            })
            .unwrap_or_else(|| {
                let known =
                    if own.is_empty() { String::new() } else { format!(" Your variables are {}.", list_some(own, 8)) };
                let near = closest(&name, provided())
                    .map(|near| format!(" Or did you mean lgr's own `{near}`?"))
                    .unwrap_or_default();
                format!(
                    "Make it first with `{} <- ...`, or put it in quotes if it is text.{known}{near}",
                    backtick(&name)
                )
            });
        Diagnostic::error("unknown-name", format!("I can't find anything named `{name}`.")).help(help)
    }
}
