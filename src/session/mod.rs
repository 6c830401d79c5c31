//! The public API: a session that runs scripts and holds their variables.

mod assistance;
mod exchange;
mod failures;
mod transcript;

pub use exchange::{FromCell, IntoCell, Table};
pub use transcript::Transcript;

use self::failures::Failures;
use crate::builtins::LIBRARY;
use crate::diagnostic::{At, Diagnostic, Recovery, Result, SourceMap, Span};
use crate::eval::Cx;
use crate::host::limits::Limits;
use crate::host::{Host, memory};
use crate::syntax::{Expr, Name, parse_statements};
use crate::value::{Binding, Native, Value};

/// What a script does after a statement fails. A syntax error always keeps the whole script from running, since
/// where the broken statement ends is only a guess.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum OnError {
    #[default]
    Stop,
    KeepGoing,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct RunOptions {
    pub on_error: OnError,
    /// Shows each statement before its results.
    pub echo: bool,
}

/// One interpreter with its variables. It reaches the world only through its [`Host`].
pub struct Session {
    cx: Cx,
    failures: Failures,
    /// The host's width when it was last asked, so that `options(width)` holds until the window changes.
    host_width: Option<usize>,
}

impl Default for Session {
    fn default() -> Self {
        Self::new()
    }
}

impl Session {
    /// A session that can touch nothing, and whose printed output goes nowhere.
    pub fn new() -> Self {
        Self::with_host(transcript::Silence)
    }

    pub fn with_host(host: impl Host + 'static) -> Self {
        Self { cx: Cx::new(Box::new(host), &LIBRARY), failures: Failures::default(), host_width: None }
    }

    /// Each [`Session::eval`] and [`Session::run`] has the whole of the limits on time and output.
    ///
    /// ```
    /// let mut session = lgr::Session::new();
    /// session.set_limits(lgr::Limits { memory: Some(1 << 20), ..Default::default() });
    /// assert_eq!(session.eval("1:1e6 + 0.5").unwrap_err().code, "memory-limit");
    /// ```
    pub fn set_limits(&mut self, limits: Limits) {
        self.cx.limits = limits;
    }

    /// Evaluates source and gives its last value. Only `print()` and the like print. The first error ends it.
    pub fn eval(&mut self, source: &str) -> Result<Value> {
        self.start();
        let statements: Vec<Expr> = self.parse("<code>", source).into_iter().collect::<Result<_>>()?;
        statements.iter().try_fold(Value::Null, |_, statement| self.statement(statement, Echo::Nothing))
    }

    /// Runs a script as the command line does: results print, and errors go to the host. Says whether all went well.
    pub fn run(&mut self, name: &str, source: &str, options: RunOptions) -> bool {
        self.start();
        let statements = self.parse(name, source);
        self.run_parsed(statements, options)
    }

    /// Starts the limits afresh. [`Session::eval`] and [`Session::run`] do it themselves.
    pub fn start(&mut self) {
        self.cx.start_clock();
        memory::configure(self.cx.limits.memory, available_memory);
        if let Some(width) = self.cx.host.width().filter(|width| self.host_width != Some(*width)) {
            (self.cx.options.width, self.host_width) = (width, Some(width));
        }
    }

    /// Each statement of a script, or its syntax error. `name` is what diagnostics call the script.
    pub fn parse(&mut self, name: &str, source: &str) -> Vec<Result<Expr>> {
        self.cx.add_source(name, source).map_or_else(|error| vec![Err(error)], |span| parse_statements(source, span))
    }

    /// [`Session::run`], for what [`Session::parse`] gave.
    pub fn run_parsed(&mut self, mut statements: Vec<Result<Expr>>, options: RunOptions) -> bool {
        let has_syntax_errors = statements.iter().any(Result::is_err);
        if has_syntax_errors {
            statements.retain(Result::is_err);
        }
        let mut all_well = true;
        for statement in statements {
            let echo = if options.echo { Echo::CodeAndResult } else { Echo::Result };
            if let Err(error) = statement.and_then(|statement| self.statement(&statement, echo)) {
                if error.recovery == Recovery::Quit {
                    break;
                }
                self.report(&error);
                all_well = false;
                let stops = options.on_error == OnError::Stop && !has_syntax_errors;
                if stops || error.recovery == Recovery::Fatal && error.code != "memory-limit" {
                    break;
                }
            }
        }
        all_well
    }

    /// Runs one statement as at a prompt: its value prints if it is visible. An error is returned, not shown.
    pub fn run_statement(&mut self, statement: &Expr) -> Result<Value> {
        self.statement(statement, Echo::Result)
    }

    /// Runs one statement without printing its value.
    pub(crate) fn evaluate_statement(&mut self, statement: &Expr) -> Result<Value> {
        self.statement(statement, Echo::Nothing)
    }

    /// Prints a value as the top level does.
    pub(crate) fn print(&mut self, value: &Value, span: Span) -> Result<()> {
        let result = self.cx.print(value, span).at(span);
        self.cx.flush_diagnostics();
        result
    }

    fn statement(&mut self, statement: &Expr, echo: Echo) -> Result<Value> {
        let result = self.evaluate(statement, echo).at(statement.span);
        let drawn = crate::builtins::plots::device::end_statement(&mut self.cx).at(statement.span);
        let result = result.and_then(|value| drawn.map(|()| value));
        self.cx.flush_diagnostics();
        self.failures.review(statement, result, &self.cx)
    }

    fn evaluate(&mut self, statement: &Expr, echo: Echo) -> Result<Value> {
        use crate::host::Monitor;
        self.cx.poll()?;
        if echo == Echo::CodeAndResult {
            let code =
                self.cx.sources.text(statement.span).unwrap_or_default().lines().collect::<Vec<_>>().join("\n+ ");
            self.cx.write(&format!("> {code}\n"))?;
        }
        let value = self.cx.eval_statement(statement)?;
        if self.cx.visible && echo != Echo::Nothing {
            self.cx.print(&value, statement.span)?;
        }
        Ok(value)
    }

    /// Hands a diagnostic to the host.
    pub fn report(&mut self, diagnostic: &Diagnostic) {
        self.cx.report(diagnostic);
    }

    /// What diagnostics point into: see [`Diagnostic::render`].
    pub fn sources(&self) -> &SourceMap {
        &self.cx.sources
    }

    /// Makes a variable: from a number, `bool`, text, [`Table`] or [`Value`].
    pub fn set(&mut self, name: &str, value: impl Into<Value>) {
        self.cx.global.set(Name::new(name), value.into());
    }

    /// A variable that the script or [`Session::set`] has made.
    pub fn get(&self, name: &str) -> Option<Value> {
        if let Binding::Value(value) = self.cx.global.get(Name::new(name))? { Some(value) } else { None }
    }

    /// The variables, oldest first.
    pub fn variables(&self) -> Vec<(&'static str, Value)> {
        self.cx.global.names().into_iter().filter_map(|name| Some((name.as_str(), self.get(&name)?))).collect()
    }

    /// Lets scripts call a Rust function, which gets its arguments evaluated and by position.
    ///
    /// ```
    /// let mut session = lgr::Session::new();
    /// session.register("half", |args| Ok((args.first().unwrap_or(&lgr::Value::Null).to::<f64>()? / 2.0).into()));
    /// assert_eq!(session.eval("half(5)")?.to::<f64>()?, 2.5);
    /// # Ok::<(), lgr::Diagnostic>(())
    /// ```
    pub fn register(&mut self, name: &str, function: impl Fn(&[Value]) -> Result<Value> + 'static) {
        self.cx.global.set(Name::new(name), Native::function(name, function));
    }

    /// The interpreter itself, for the modules that build on a session.
    pub(crate) fn cx(&mut self) -> &mut Cx {
        &mut self.cx
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Echo {
    Nothing,
    Result,
    CodeAndResult,
}

#[cfg(feature = "system")]
use crate::host::system::available_memory;

#[cfg(not(feature = "system"))]
fn available_memory() -> Option<usize> {
    None
}
