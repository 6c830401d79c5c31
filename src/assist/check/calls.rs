//! Checks calls and pipes: their arguments, the scope that each is evaluated in, and what they leave behind.

use std::rc::Rc;

use super::{Checker, Known, assignments, values};
use crate::assist::columns::{Columns, is_reader, read_start};
use crate::assist::methods;
use crate::diagnostic::{Result, Span};
use crate::eval::{Signature, Slot, match_arguments};
use crate::syntax::{Argument, BinaryOp, Expr, ExprKind, Name, Parameter, Pipe};
use crate::value::Binding;

fn is_dot(argument: &Argument) -> bool {
    argument.value.as_ref().and_then(Expr::as_name) == Some(Name::dot())
}

/// `None` where `...` is passed on, which could hold anything.
fn matched(
    name: Name,
    parameters: &[Parameter],
    names_in_dots: bool,
    arguments: &[Argument],
) -> Option<Result<Vec<Slot>>> {
    let described = arguments.iter().map(|argument| {
        (argument.name, argument.name_span, argument.value.as_ref().map_or(Span::NONE, |value| value.span))
    });
    let written =
        arguments.len() - usize::from(arguments.last().is_some_and(|last| last.name.is_none() && last.value.is_none()));
    let is_plain = values(arguments).all(|value| value.as_name() != Some(Name::dots()));
    is_plain.then(|| {
        match_arguments(&name, parameters, names_in_dots, described.take(written)).map(|slots| slots.into_vec())
    })
}

impl Checker<'_> {
    pub(super) fn pipe(&mut self, pipe: Pipe, left: &Expr, right: &Expr) -> Known {
        let input = self.visit(left);
        let outer = self.variables.insert(Name::dot(), input.clone());
        let source = if let ExprKind::Binary { op: BinaryOp::Pipe(_), right, .. } = &left.kind { right } else { left };
        let dot = Argument::new(None, Expr::new(ExprKind::Name(Name::dot()), source.span));
        let known = match &right.kind {
            _ if pipe == Pipe::Exposing => self.under(Some(input.clone().table()), |checker| checker.visit(right)),
            ExprKind::Call { function, arguments } if !arguments.iter().any(is_dot) => {
                self.call(function, &[&[dot], &arguments[..]].concat(), right.span)
            }
            ExprKind::Name(_) | ExprKind::Qualified { .. } => self.call(right, &[dot], right.span),
            _ => self.visit(right),
        };
        self.variables.insert(Name::dot(), outer.unwrap_or(Known::Nothing));
        let mut first = (pipe, left);
        while let ExprKind::Binary { op: BinaryOp::Pipe(earlier), left: before, .. } = &first.1.kind {
            first = (*earlier, before);
        }
        if let (Pipe::Assigning, target) = first {
            self.assign(target, known.clone());
        }
        if pipe == Pipe::Tee { input } else { known }
    }

    /// The builtin that a name calls, unless the script may have a function of that name.
    pub(super) fn callee(&mut self, name: Name, span: Span) -> Option<Rc<Signature>> {
        let may_be_own = matches!(self.variables.get(&name), Some(Known::Nothing | Known::Function(_)));
        let signature = self.cx.signature(name);
        if signature.is_none() && !may_be_own && !self.functions_may_exist {
            self.report_once(name, |checker| {
                match checker.assigned.contains_key(&name) && !checker.variables.contains_key(&name) {
                    true => checker.unknown_name(name, span),
                    false => checker.cx.library.unknown_function(name, &checker.own_names()).at(span),
                }
            });
        }
        signature.filter(|_| !may_be_own)
    }

    pub(super) fn call(&mut self, head: &Expr, arguments: &[Argument], span: Span) -> Known {
        let signature = match head.kind {
            ExprKind::Name(name) => self.callee(name, head.span).map(|signature| (name, signature)),
            ExprKind::Qualified { name, .. } => {
                self.visit(head).table().map_or_else(|| Some((name, self.cx.signature(name)?)), |_| None)
            }
            _ => self.visit(head).table().and(None),
        };
        if let Some((name, signature)) = signature {
            return self.builtin_call(name, &signature, arguments, span);
        }
        let own = head.as_name().and_then(|name| {
            if let Known::Function(def) = self.variables.get(&name)? { Some((name, def.clone())) } else { None }
        });
        let Some((name, def)) = own else {
            return self.under(Some(None), |checker| checker.visit_all(values(arguments)));
        };
        self.findings
            .extend(matched(name, &def.parameters, true, arguments).and_then(Result::err).map(|error| error.at(span)));
        // A function that hands its arguments to a verb may be given column names.
        let library = self.cx.library;
        let is_quoting =
            |name: Name| library.find(&name).is_none_or(|builtin| builtin.mask.is_some() || !builtin.quoted.is_empty());
        let passes_code = def.body.descendants().filter_map(Expr::as_call).any(|(name, _)| is_quoting(name));
        self.under(passes_code.then_some(None), |checker| checker.visit_all(values(arguments)))
    }

    fn builtin_call(&mut self, name: Name, generic: &Rc<Signature>, arguments: &[Argument], span: Span) -> Known {
        let may_take_formula = arguments.iter().any(|argument| argument.name.is_some_and(|name| name == "data"))
            || values(arguments).any(|value| matches!(value.kind, ExprKind::Formula { .. }));
        let forms = methods(self.cx.library, generic.builtin)
            .filter(|method| may_take_formula || !method.name().ends_with(".formula"))
            .filter_map(|method| Some(Rc::new(Signature::of(method).ok()?)));
        let forms: Vec<Rc<Signature>> = std::iter::once(generic.clone()).chain(forms).collect();
        let try_form = |form: &Rc<Signature>| matched(name, &form.parameters, form.takes_names_in_dots(), arguments);
        let (fitting, errors): (Vec<_>, Vec<_>) =
            forms.iter().filter_map(|form| Some((form, try_form(form)?))).partition(|(_, slots)| slots.is_ok());
        let most_quoting =
            fitting.into_iter().min_by_key(|(form, _)| form.builtin.mask.is_none() && form.builtin.quoted.is_empty());
        let Some((form, Ok(slots))) = most_quoting else {
            let best = errors
                .into_iter()
                .filter_map(|(_, slots)| slots.err())
                .min_by_key(|error| !error.help.as_ref().is_some_and(|help| help.starts_with("Did")));
            self.findings.extend(best.map(|error| error.at(span)));
            return self.under(Some(None), |checker| checker.visit_all(values(arguments)));
        };
        let given: Vec<(Name, &Argument)> =
            slots.iter().map(|slot| form.parameters[*slot as usize].name).zip(arguments).collect();
        let first = self.arguments(form, &given);
        self.effects(name, form, arguments, first)
    }

    /// Checks each argument in the scope where the builtin evaluates it. Gives what is known of its table.
    fn arguments(&mut self, form: &Signature, given: &[(Name, &Argument)]) -> Known {
        let builtin = form.builtin;
        let lists = |list: &str, parameter: Name| list.split(' ').any(|listed| listed == parameter.as_str());
        let (masked, table) =
            builtin.mask.unwrap_or(("", form.parameters.first().map_or("", |first| first.name.as_str())));
        let is_guarded = matches!(builtin.name(), "try" | "tryCatch" | "is.null" | "missing");
        let table_at = given.iter().position(|(parameter, _)| {
            *parameter == table && !lists(builtin.quoted, *parameter) && !lists(masked, *parameter) && !is_guarded
        });
        let has_own_table = builtin.name() == "ggplot"
            || given
                .iter()
                .any(|(parameter, argument)| *parameter == "data" || argument.name.is_some_and(|name| name == "data"));
        let outer_plot = if has_own_table { self.plotted.take() } else { self.plotted.clone() };
        let visit = if builtin.mask.is_some() { Self::visit_data } else { Self::visit };
        let known = table_at.and_then(|at| Some(visit(self, given[at].1.value.as_ref()?)));
        let mut mask = match &known {
            Some(known) => Some(known.clone().table()),
            None if matches!(builtin.name(), "glm" | "lm") => None,
            None if builtin.name() == "aes" => Some(self.plotted.clone()),
            None => Some(None),
        };
        if has_own_table {
            self.plotted = known.clone().and_then(Known::table).filter(|_| table == "data");
        }
        for (_, (parameter, argument)) in given.iter().enumerate().filter(|(at, _)| Some(*at) != table_at) {
            let Some(value) = &argument.value else { continue };
            if is_guarded || lists(builtin.quoted, *parameter) {
                self.variables.extend(assignments(value).map(|(name, _)| (name, Known::Nothing)));
            } else if lists(masked, *parameter) {
                let sides = if matches!(value.kind, ExprKind::Formula { .. }) && *parameter == "formula" {
                    value.children()
                } else {
                    vec![value]
                };
                self.under(mask.clone(), |checker| checker.visit_all(sides));
                let may_add_any =
                    argument.name.is_none() && value.as_call().is_some() && !matches!(builtin.name(), "filter" | "aes");
                mask = mask.map(|mask| mask.filter(|_| !may_add_any).map(|columns| columns.with(argument.name)));
            } else {
                self.visit(value);
            }
        }
        self.plotted = outer_plot;
        known.unwrap_or(Known::Nothing)
    }

    /// What a call gives, and what it does to the variables.
    fn effects(&mut self, name: Name, form: &Signature, arguments: &[Argument], first: Known) -> Known {
        let named_in =
            || values(arguments).filter_map(|value| value.as_name().or_else(|| value.as_text().map(Name::new)));
        match form.builtin.name() {
            "source" | "assign" => (self.anything_may_exist, self.functions_may_exist) = (true, true),
            "attach" => match first.table() {
                Some(columns) => {
                    columns.names.into_iter().for_each(|name| drop(self.variables.try_insert(name, Known::Nothing)))
                }
                None => self.anything_may_exist = true,
            },
            "exists" => named_in().for_each(|name| drop(self.variables.try_insert(name, Known::Nothing))),
            // Packages have different tables under one name.
            "data" if arguments.len() > 1 => self.variables.extend(named_in().map(|name| (name, Known::Nothing))),
            "data" => named_in().for_each(|name| drop(self.variables.remove(&name))),
            "library" | "require" => {
                let call = Expr::call(&name, arguments.to_vec());
                let _ = self.cx.quietly(|cx| cx.eval(&call, &cx.global.clone()));
            }
            "rm" => self.variables.values_mut().for_each(|known| *known = Known::Nothing),
            "data.frame" | "tibble" => return Columns::written(arguments).into(),
            "ggplot" => return first.table().map_or(Known::Nothing, Known::Plot),
            writer if writer.starts_with("write") || writer.starts_with("save") || writer == "setwd" => {
                self.files_are_current = false
            }
            reader if is_reader(reader) => return self.read(name, form, arguments),
            verb => {
                let is_first = arguments.first().is_some_and(|argument| {
                    argument.name.is_none_or(|name| form.parameters.first().is_some_and(|first| first.name == name))
                });
                return first
                    .table()
                    .filter(|_| is_first)
                    .and_then(|columns| columns.after(verb, &arguments.iter().skip(1).collect::<Vec<_>>()))
                    .into();
            }
        }
        Known::Nothing
    }

    fn read(&mut self, name: Name, form: &Signature, arguments: &[Argument]) -> Known {
        let scope = self.cx.global.clone();
        let start = self.files_are_current.then(|| read_start(self.cx, name, form, arguments, &scope)).flatten();
        let is_table_file = |path: &str| ![".rdata", ".rda"].iter().any(|ending| path.to_lowercase().contains(ending));
        if name == "load"
            && start.is_none()
            && !values(arguments).next().and_then(Expr::as_text).is_some_and(is_table_file)
        {
            self.anything_may_exist = true;
        }
        for bound in scope.names() {
            let columns =
                if let Some(Binding::Value(value)) = scope.remove(bound) { Columns::of(&value) } else { None };
            self.variables.insert(bound, columns.into());
        }
        start.as_ref().and_then(Columns::of).into()
    }
}
