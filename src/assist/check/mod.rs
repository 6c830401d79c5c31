//! Finds mistakes without running a script. Where it cannot know, it is silent.

mod calls;

use std::rc::Rc;

use hashbrown::{HashMap, HashSet};

use super::columns::Columns;
use crate::diagnostic::{Diagnostic, Result, Span};
use crate::eval::Cx;
use crate::syntax::{
    Argument, AssignOp, BinaryOp, Brackets, Expr, ExprKind, FunctionDef, Literal, Name, Pipe, backtick, with_stack,
};
use crate::value::{Function, Value, unknown_column};

const MOST_FINDINGS: usize = 100;

/// What is known of a value.
#[derive(Clone)]
enum Known {
    Nothing,
    Table(Columns),
    /// A ggplot of this table.
    Plot(Columns),
    Function(Rc<FunctionDef>),
    /// One of lgr's functions, named here.
    Builtin(Name, Span),
}

impl Known {
    fn table(self) -> Option<Columns> {
        if let Self::Table(columns) = self { Some(columns) } else { None }
    }
}

impl From<Option<Columns>> for Known {
    fn from(columns: Option<Columns>) -> Self {
        columns.map_or(Self::Nothing, Self::Table)
    }
}

struct Checker<'a> {
    cx: &'a mut Cx,
    variables: HashMap<Name, Known>,
    /// Where the script first assigns each name.
    assigned: HashMap<Name, Span>,
    /// The tables whose columns are in sight, innermost last. `None` may have any column.
    masks: Vec<Option<Columns>>,
    plotted: Option<Columns>,
    /// Set by `source()` and the like.
    anything_may_exist: bool,
    /// Set by what can make functions too.
    functions_may_exist: bool,
    /// Whether the script anywhere calls one of those, or `attach()`.
    makes_unseen_variables: bool,
    /// Cleared once the script writes a file, which it may read back.
    files_are_current: bool,
    /// How many branches and loops the code is inside.
    uncertainty: usize,
    reported: HashSet<Name>,
    findings: Vec<Diagnostic>,
}

/// The syntax errors among `statements`, and the mistakes in the rest. `cx` only reads the start of data files.
pub fn check(cx: &mut Cx, statements: Vec<Result<Expr>>) -> Vec<Diagnostic> {
    let mut assigned = HashMap::new();
    statements.iter().flatten().flat_map(assignments).for_each(|(name, span)| drop(assigned.try_insert(name, span)));
    let calls = statements.iter().flatten().flat_map(Expr::descendants).filter_map(Expr::as_call);
    let makes_unseen_variables =
        { calls }.any(|(name, _)| matches!(name.as_str(), "source" | "assign" | "attach" | "load"));
    let mut checker = Checker {
        makes_unseen_variables,
        cx,
        variables: HashMap::new(),
        assigned,
        masks: Vec::new(),
        plotted: None,
        anything_may_exist: false,
        functions_may_exist: false,
        files_are_current: true,
        uncertainty: 0,
        reported: HashSet::new(),
        findings: Vec::new(),
    };
    for statement in statements {
        match statement {
            Ok(statement) => drop(checker.visit(&statement)),
            Err(error) => checker.pass_syntax_error(error),
        }
    }
    checker.findings.truncate(MOST_FINDINGS);
    checker.findings
}

/// The variables that code assigns to, at any depth.
fn assignments(code: &Expr) -> impl Iterator<Item = (Name, Span)> {
    code.descendants().filter_map(|expr| match &expr.kind {
        ExprKind::Assign { target, .. }
        | ExprKind::Binary { op: BinaryOp::Pipe(Pipe::Assigning), left: target, .. } => target.assigned_variable(),
        ExprKind::For { variable, .. } => Some((*variable, expr.span)),
        _ => None,
    })
}

fn values(arguments: &[Argument]) -> impl Iterator<Item = &Expr> {
    arguments.iter().filter_map(|argument| argument.value.as_ref())
}

impl Checker<'_> {
    /// The broken statement may have made or changed any variable.
    fn pass_syntax_error(&mut self, error: Diagnostic) {
        self.findings.push(error);
        (self.anything_may_exist, self.functions_may_exist) = (true, true);
        self.variables.values_mut().for_each(|known| *known = Known::Nothing);
    }

    fn report_once(&mut self, name: Name, finding: impl FnOnce(&mut Self) -> Diagnostic) {
        if self.findings.len() < MOST_FINDINGS && self.reported.insert(name) {
            let finding = finding(self);
            self.findings.push(finding);
        }
    }

    fn visit(&mut self, expr: &Expr) -> Known {
        with_stack(|| self.visit_now(expr))
    }

    /// Where data is needed, a name such as `df` or `train` cannot mean the function.
    fn visit_data(&mut self, expr: &Expr) -> Known {
        let known = self.visit(expr);
        let Known::Builtin(name, span) = known else { return known };
        self.report_once(name, |checker| match checker.assigned.contains_key(&name) {
            true => checker.unknown_name(name, span),
            false => Diagnostic::error("unknown-name", format!("No variable of yours is named `{name}`."))
                .label(span, "so this means the function")
                .help(format!("Make it first with `{name} <- ...`, or use your table's own name.")),
        });
        Known::Nothing
    }

    fn visit_all<'e>(&mut self, exprs: impl IntoIterator<Item = &'e Expr>) -> Known {
        exprs.into_iter().for_each(|expr| drop(self.visit(expr)));
        Known::Nothing
    }

    fn visit_now(&mut self, expr: &Expr) -> Known {
        match &expr.kind {
            ExprKind::Name(name) => self.variable(*name, expr.span),
            ExprKind::Qualified { .. } => match self.cx.eval(expr, &self.cx.global.clone()) {
                Ok(value) => Columns::of(&value).into(),
                Err(error) => {
                    self.findings.push(error);
                    Known::Nothing
                }
            },
            ExprKind::Call { function, arguments } => self.call(function, arguments, expr.span),
            ExprKind::Binary { op: BinaryOp::Pipe(pipe), left, right, .. } => self.pipe(*pipe, left, right),
            ExprKind::Binary { op, op_span, left, right } => {
                if let BinaryOp::Special(name) = op {
                    self.callee(*name, *op_span);
                }
                let Known::Plot(columns) = self.visit(left) else { return self.visit_all([right]) };
                let outer = self.plotted.replace(columns.clone());
                self.visit(right);
                self.plotted = outer;
                if op.symbol() == "+" && right.as_call().is_some_and(|(name, _)| name != "ggplot") {
                    Known::Plot(columns)
                } else {
                    Known::Nothing
                }
            }
            ExprKind::Field { target, name, name_span, .. } => {
                let table = self
                    .visit_data(target)
                    .table()
                    .filter(|columns| !columns.names.iter().any(|column| column.starts_with(name.as_str())));
                self.missing_column(table, *name, *name_span)
            }
            ExprKind::Index { target, arguments, brackets } => {
                let table = self.visit_data(target).table();
                self.visit_all(values(arguments));
                let ([_, columns], Brackets::Single) = (&arguments[..], brackets) else { return Known::Nothing };
                let Some(picked) = &columns.value else {
                    return table.filter(|columns| columns.names.len() > 1).into();
                };
                let listed = if picked.as_call().is_some_and(|(name, _)| name == "c") {
                    picked.children()
                } else {
                    vec![picked]
                };
                for (name, span) in listed.into_iter().filter_map(|item| Some((Name::new(item.as_text()?), item.span)))
                {
                    self.missing_column(table.clone().filter(|columns| !columns.names.contains(&name)), name, span);
                }
                Known::Nothing
            }
            ExprKind::Assign { op: AssignOp::Walrus, .. }
            | ExprKind::Formula { .. }
            | ExprKind::Unary { op: crate::syntax::UnaryOp::Help, .. } => Known::Nothing,
            ExprKind::Assign { target, value, .. } => {
                let known = self.visit(value);
                self.assign(target, known.clone());
                known
            }
            ExprKind::Paren(inner) => self.visit(inner),
            ExprKind::If { condition, then, otherwise } => {
                self.visit(condition);
                let is_off = matches!(condition.kind, ExprKind::Literal(Literal::Logical(Some(false))));
                self.maybe(|checker| checker.visit_all((!is_off).then_some(then).into_iter().chain(otherwise)))
            }
            ExprKind::For { .. } | ExprKind::While { .. } | ExprKind::Repeat(_) => {
                if let ExprKind::For { sequence, .. } = &expr.kind {
                    self.visit(sequence);
                }
                // A later turn sees what an earlier one assigned.
                self.variables.extend(assignments(expr).map(|(name, _)| (name, Known::Nothing)));
                self.maybe(|checker| checker.visit_all(expr.children()))
            }
            ExprKind::Function(def) => self.function(def),
            _ => self.visit_all(expr.children()),
        }
    }

    fn maybe(&mut self, visit: impl FnOnce(&mut Self) -> Known) -> Known {
        self.uncertainty += 1;
        let known = visit(self);
        self.uncertainty -= 1;
        known
    }

    /// The body runs later, when any of the script's variables may exist and hold anything.
    fn function(&mut self, def: &Rc<FunctionDef>) -> Known {
        let names = self
            .assigned
            .keys()
            .chain(self.variables.keys())
            .copied()
            .chain(def.parameters.iter().map(|parameter| parameter.name));
        let inner = names.map(|name| (name, Known::Nothing)).collect();
        let outer = std::mem::replace(&mut self.variables, inner);
        self.maybe(|checker| {
            checker.under(checker.makes_unseen_variables.then_some(None), |checker| checker.visit(&def.body))
        });
        self.variables = outer;
        let reaches_out = |expr: &Expr| {
            if let ExprKind::Assign { op: AssignOp::Outer, target, .. } = &expr.kind {
                target.assigned_variable()
            } else {
                None
            }
        };
        self.variables.extend(def.body.descendants().filter_map(reaches_out).map(|(name, _)| (name, Known::Nothing)));
        Known::Function(def.clone())
    }

    /// Visits with one more mask, if there is one.
    fn under(&mut self, mask: Option<Option<Columns>>, visit: impl FnOnce(&mut Self) -> Known) -> Known {
        let outer = self.masks.len();
        self.masks.extend(mask);
        let known = visit(self);
        self.masks.truncate(outer);
        known
    }

    fn assign(&mut self, target: &Expr, known: Known) {
        let Some((name, span)) = target.assigned_variable() else { return };
        let known = match &target.kind {
            _ if matches!(known, Known::Builtin(..)) => Known::Nothing,
            ExprKind::Name(_) | ExprKind::Literal(_)
                if self.uncertainty + self.masks.len() == 0 || !self.variables.contains_key(&name) =>
            {
                known
            }
            ExprKind::Name(_) | ExprKind::Literal(_) => Known::Nothing,
            _ => {
                let is_column_of = |part: &Expr| match &part.kind {
                    ExprKind::Field { target, name: column, .. } if target.span == span => Some(*column),
                    _ => None,
                };
                let column = target.descendants().find_map(is_column_of);
                self.variable(name, span).table().zip(column).map(|(columns, column)| columns.with([column])).into()
            }
        };
        self.variables.insert(name, known);
    }

    fn variable(&mut self, name: Name, span: Span) -> Known {
        if self.masks.iter().any(|mask| mask.as_ref().is_none_or(|columns| columns.names.contains(&name)))
            && name != Name::dot()
        {
            return Known::Nothing;
        }
        let known = self.variables.get(&name).cloned();
        let known = known.or_else(|| match self.cx.lookup(name, &self.cx.global.clone()).ok()?? {
            Value::Function(Function::Builtin(_)) if self.masks.is_empty() => Some(Known::Builtin(name, span)),
            value => Some(Columns::of(&value).into()),
        });
        match known {
            Some(_) if self.anything_may_exist => Known::Nothing,
            Some(Known::Table(columns)) => Known::Table(Columns { span, ..columns }),
            Some(known) => known,
            None if self.anything_may_exist || name.starts_with('.') => Known::Nothing,
            None if let Some(mask) = self.masks.last().cloned().filter(|_| !self.assigned.contains_key(&name)) => {
                self.missing_column(mask, name, span)
            }
            None => {
                self.report_once(name, |checker| checker.unknown_name(name, span));
                Known::Nothing
            }
        }
    }

    fn own_names(&self) -> Vec<&'static str> {
        let mut names: Vec<&str> =
            self.variables.keys().map(|name| name.as_str()).filter(|name| *name != ".").collect();
        names.sort_unstable();
        names
    }

    fn unknown_name(&self, name: Name, span: Span) -> Diagnostic {
        if let Some(later) = self.assigned.get(&name).filter(|later| later.start > span.start) {
            let error = Diagnostic::error("unknown-name", format!("`{name}` is used before it is made."));
            return error
                .label(span, "used here")
                .context(*later, "made here")
                .help("A script runs from the top: move the statement that makes it up.");
        }
        let holds = |table: &&str| matches!(&self.variables[&Name::new(table)], Known::Table(columns) if columns.names.contains(&name));
        let holder = self.own_names().into_iter().find(holds);
        let help = holder.map(|table| {
            format!("It is a column of `{table}`. Write `{table}${}`, or give `data = {table}` to a function that takes it.", backtick(&name))
        });
        self.cx.library.unknown_name(name, &self.own_names()).label(span, "this name").maybe_help(help)
    }

    fn missing_column(&mut self, table: Option<Columns>, name: Name, span: Span) -> Known {
        if let Some(columns) = table {
            self.report_once(name, |_| {
                unknown_column(&name, &columns.texts())
                    .label(span, "this name")
                    .context(columns.span, "I looked in this data frame")
            });
        }
        Known::Nothing
    }
}
