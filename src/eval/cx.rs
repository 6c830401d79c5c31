//! The state of one interpreter, and its ways to the host.

use std::any::Any;
use std::rc::Rc;

use hashbrown::HashMap;

use super::conditions::{Handler, Jump};
use super::registers::Registers;
use super::{Library, Signature, Site};
use crate::diagnostic::{Diagnostic, Result, SourceMap, Span, thousands};
use crate::format::Options;
use crate::host::limits::Limits;
use crate::host::{Host, Monitor, Output, memory};
use crate::syntax::{FunctionDef, Name};
use crate::value::{Arg, Env, Function, Promise, Value};

pub struct Cx {
    pub host: Box<dyn Host>,
    pub sources: SourceMap,
    pub library: &'static Library,
    pub options: Options,
    pub limits: Limits,
    pub global: Env,
    /// What `attach()` has put behind the global variables, oldest first, each under its name.
    pub attached: Vec<(String, Env)>,
    /// Whether the value that was just evaluated prints at the top level.
    pub visible: bool,
    /// `options(warn = -1)`.
    pub hides_warnings: bool,
    pub(super) signatures: HashMap<Name, Option<Rc<Signature>>>,
    /// Constants and built-in tables that have been used.
    pub(super) provided: HashMap<Name, Value>,
    /// The scopes of the closures that are running, innermost last.
    pub(super) frames: Vec<(Env, Option<Rc<FunctionDef>>)>,
    /// What `on.exit()` has left for those scopes.
    pub exits: Vec<(Env, Promise)>,
    /// Empty ones, kept for their room.
    pub(super) registers: Registers,
    pub(super) handlers: Vec<Handler>,
    pub(super) jump: Option<Jump>,
    /// This statement's warnings and notes, each with how often it came.
    pub(super) pending: Vec<(Diagnostic, usize)>,
    /// The builtin call that is running.
    pub(super) site: Span,
    captures: Vec<String>,
    states: Vec<Box<dyn Any>>,
    steps: u32,
    deadline: Option<f64>,
    written: usize,
}

impl Cx {
    pub fn new(host: Box<dyn Host>, library: &'static Library) -> Self {
        Self {
            host,
            sources: SourceMap::default(),
            library,
            options: Options::default(),
            limits: Limits::default(),
            global: Env::new(None, Vec::new()),
            attached: Vec::new(),
            visible: true,
            hides_warnings: false,
            signatures: HashMap::new(),
            provided: HashMap::new(),
            frames: Vec::new(),
            exits: Vec::new(),
            registers: Registers::default(),
            handlers: Vec::new(),
            jump: None,
            pending: Vec::new(),
            site: Span::NONE,
            captures: Vec::new(),
            states: Vec::new(),
            steps: 0,
            deadline: None,
            written: 0,
        }
    }

    /// What a group of builtins keeps between calls, such as the random stream. It is made on first use.
    pub fn state<T: Any + Default>(&mut self) -> &mut T {
        let at = self.states.iter().position(|state| state.is::<T>()).unwrap_or_else(|| {
            self.states.push(Box::new(T::default()));
            self.states.len() - 1
        });
        self.states[at].downcast_mut().expect("the state at this position has this type")
    }

    /// Adds source text, so that diagnostics can point into it.
    pub fn add_source(&mut self, name: &str, text: &str) -> Result<Span> {
        let full = || Diagnostic::error("memory-limit", "A session holds at most 4 GiB of source code.").fatal();
        self.sources.add(name, text).ok_or_else(full)
    }

    /// Starts the limits on time and output afresh.
    pub fn start_clock(&mut self) {
        self.deadline = self.limits.time.and_then(|time| Some(self.host.unix_time()? + time.as_secs_f64()));
        self.written = 0;
    }

    /// Counts one step of a loop, and polls now and then.
    #[inline]
    pub fn tick(&mut self) -> Result<()> {
        self.steps = self.steps.wrapping_add(1);
        if self.steps.is_multiple_of(64) { self.poll() } else { Ok(()) }
    }

    /// Counts bytes against the limit on output.
    pub fn count_output(&mut self, bytes: usize) -> Result<()> {
        self.written = self.written.saturating_add(bytes);
        let Some(limit) = self.limits.output.filter(|limit| self.written > *limit) else { return Ok(()) };
        let message = format!("The script printed more than its output limit of {} bytes.", thousands(limit));
        Err(Diagnostic::error("output-limit", message).help("Look for a loop that prints and does not end.").fatal())
    }

    /// Writes results.
    pub fn write(&mut self, text: &str) -> Result<()> {
        if let Some(capture) = self.captures.last_mut() {
            memory::room_for_bytes(capture.len() + text.len())?;
            capture.push_str(text);
            return Ok(());
        }
        self.count_output(text.len())?;
        self.host.emit(Output::Text(text));
        Ok(())
    }

    /// What `work` writes, in place of writing it.
    pub fn capture(&mut self, work: impl FnOnce(&mut Self) -> Result<()>) -> Result<String> {
        self.captures.push(String::new());
        let result = work(self);
        let text = self.captures.pop().unwrap_or_default();
        result.map(|()| text)
    }

    /// Prints a value as the top level does, through the method for its class.
    pub fn print(&mut self, value: &Value, span: Span) -> Result<()> {
        let env = self.global.clone();
        self.apply(
            &Function::Builtin(Name::new("print")),
            &[Arg::positional(value.clone())],
            Site { span, env: &env },
        )?;
        Ok(())
    }
}

impl Monitor for Cx {
    fn poll(&mut self) -> Result<()> {
        if self.host.cancelled() {
            return Err(Diagnostic::error("interrupted", "Interrupted. Your variables are as they were.").fatal());
        }
        if self.deadline.is_some_and(|deadline| self.host.unix_time().is_some_and(|now| now > deadline)) {
            let seconds = self.limits.time.unwrap_or_default().as_secs_f64();
            let error = Diagnostic::error("time-limit", format!("The script ran past its time limit of {seconds} s."));
            return Err(error.help("Look for a loop that does not end.").fatal());
        }
        memory::room_for_bytes(0)
    }

    fn progress(&mut self, task: &str, done: u64, total: Option<u64>) {
        self.host.emit(Output::Progress { task, done, total });
    }

    fn threads(&self) -> usize {
        self.host.threads()
    }
}

impl Drop for Cx {
    /// Functions and formulas point back at the scope that holds them.
    fn drop(&mut self) {
        self.global.clear();
    }
}
