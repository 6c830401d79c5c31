//! Seeded misuse: whatever comes in, the answer is a result or a diagnostic. `LGR_ROUNDS=50` tries fifty times more.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use lgr::builtins::LIBRARY;
use lgr::eval::Signature;
use lgr::host::Host;
use lgr::syntax::{backtick, tokens};
use lgr::{Limits, OnError, RunOptions, Session, Transcript, document};
use proptest::prelude::RngExt;
use proptest::test_runner::{RngAlgorithm, TestRng};

use crate::folder::{Folder, assert_has};
use crate::support::{self, MemoryHost};

const LIMITS: Limits =
    Limits { call_depth: 200, time: Some(Duration::from_secs(1)), memory: Some(16 << 20), output: Some(1 << 18) };
const KEEP_GOING: RunOptions = RunOptions { on_error: OnError::KeepGoing, echo: false };

const ODD_VALUES: &str = "NULL; NA; NA_character_; NA_integer_; NaN; Inf; -Inf; 0; -1; 1; 2; 0.5; 3e9; -3e9; 1e300; 2147483647L; \
    TRUE; ''; 'a'; 'é漢'; '('; numeric(0); character(0); logical(0); list(); list(NULL); list(1, 'a'); list(a = 1:2, b = list(3)); \
    c(1, NA, 3); c(a = 1, b = 2); c(0, 1, 1, 0); c('a', NA); c(TRUE, NA); factor(character(0)); factor(c('a', NA, 'b')); \
    as.Date(NA); matrix(0, 0, 0); matrix(1:6, 2); table(c(1, 1, 2)); Titanic; data.frame(); head(mtcars, 0); head(iris, 3); \
    tibble(a = NA); group_by(head(iris, 0), Species); sum; function(...) NULL; y ~ x; ~1; lm(mpg ~ 1, mtcars[1, ]); \
    glm(am ~ wt, binomial, mtcars); (1:2e9)";

struct Dice(TestRng);

impl Dice {
    fn new() -> Self {
        Self(TestRng::from_seed(RngAlgorithm::ChaCha, &[7; 32]))
    }

    fn below(&mut self, bound: usize) -> usize {
        self.0.random_range(0..bound.max(1))
    }

    fn odd_value(&mut self) -> &'static str {
        ODD_VALUES.split("; ").nth(self.below(ODD_VALUES.split("; ").count())).unwrap()
    }

    /// Bytes with a few changed, dropped or repeated.
    fn damaged(&mut self, bytes: &[u8]) -> Vec<u8> {
        let mut bytes = bytes.to_vec();
        for _ in 0..=self.below(3) {
            let start = self.below(bytes.len());
            let end = bytes.len().min(start + 1 + self.below(4));
            let replacement = match self.below(4) {
                0 => Vec::new(),
                1 => bytes[start..end].repeat(2),
                2 => vec![[0, 1, 0x7f, 0xff, b'"', b'\n', b',', b'`', b'$', b'{'][self.below(10)]; end - start],
                _ => vec![self.0.random(); end - start],
            };
            bytes.splice(start..end, replacement);
        }
        bytes
    }
}

fn rounds(usual: usize) -> usize {
    usual * std::env::var("LGR_ROUNDS").map_or(1, |times| times.parse().unwrap())
}

fn clock() -> f64 {
    SystemTime::now().duration_since(UNIX_EPOCH).unwrap().as_secs_f64()
}

/// Runs a script and renders what it reports. Gives the script back if that panics.
fn panic_in(source: &str, mut host: MemoryHost) -> Option<String> {
    let transcript = Transcript::default().with_clock(clock);
    host.transcript = transcript.clone();
    let run = || {
        let mut session = Session::with_host(host);
        session.set_limits(LIMITS);
        session.run("hw.lgr", source, KEEP_GOING);
        let found = transcript.take_diagnostics().into_iter().chain(session.check("hw.lgr", source));
        found.for_each(|found| drop(found.render(session.sources(), Default::default())));
    };
    // An abort or a hang leaves no other trace of its cause.
    println!("{source}");
    catch_unwind(AssertUnwindSafe(run)).err().map(|_| source.into())
}

#[track_caller]
fn assert_no_panic(scripts: impl Iterator<Item = String>) {
    let panics: Vec<String> = scripts.filter_map(|source| panic_in(&source, MemoryHost::default())).collect();
    assert!(panics.is_empty(), "these panic:\n{}", panics.join("\n"));
}

#[test]
fn every_builtin_survives_odd_arguments() {
    let mut dice = Dice::new();
    let builtins = LIBRARY.builtins().filter(|builtin| builtin.name() != "Sys.sleep");
    assert_no_panic(builtins.flat_map(|builtin| std::iter::repeat_n(builtin, rounds(6))).map(|builtin| {
        let parameters = Signature::of(builtin).unwrap().parameters;
        let mut arguments: Vec<String> =
            (0..=dice.below(parameters.len().min(3))).map(|_| dice.odd_value().into()).collect();
        let named = parameters.get(dice.below(2 * parameters.len())).filter(|named| named.name != "...");
        arguments.extend(named.map(|named| format!("{} = {}", named.name, dice.odd_value())));
        format!("{}({})", backtick(builtin.name()), arguments.join(", "))
    }));
}

/// A working example gets past the first checks, so one odd value in it reaches further.
#[test]
fn every_example_survives_an_odd_token() {
    let mut dice = Dice::new();
    assert_no_panic(LIBRARY.builtins().flat_map(|builtin| std::iter::repeat_n(builtin, rounds(3))).map(|builtin| {
        let (mut source, all) = (builtin.example.to_string(), tokens(builtin.example));
        let is_value = |at: &usize| {
            all[*at].text.starts_with(|c: char| c.is_alphanumeric() || c == '"')
                && all.get(at + 1).is_none_or(|next| !["(", "=", "<-"].contains(&next.text))
        };
        let values: Vec<usize> = (0..all.len()).filter(is_value).collect();
        let parameters = Signature::of(builtin).unwrap().parameters;
        match (values.get(dice.below(values.len() * 3 / 2 + 1)), source.rfind(')')) {
            (Some(at), _) => source.replace_range(all[*at].range(), dice.odd_value()),
            (_, Some(end)) if let Some(named) = parameters.get(dice.below(parameters.len())) => {
                source.insert_str(end, &format!(", {} = {}", named.name, dice.odd_value()))
            }
            _ => {}
        }
        source
    }));
}

#[test]
fn damaged_scripts_and_documents_are_survived() {
    let mut dice = Dice::new();
    let examples: Vec<&str> = LIBRARY.builtins().map(|builtin| builtin.example).collect();
    assert_no_panic((0..rounds(500)).map(|_| {
        let example = examples[dice.below(examples.len())];
        String::from_utf8_lossy(&dice.damaged(example.as_bytes())).into()
    }));
    for _ in 0..rounds(200) {
        let text = String::from_utf8_lossy(&dice.damaged(crate::homework::DOCUMENT.as_bytes())).into_owned();
        println!("{text}");
        for name in ["hw.Rmd", "hw.lgr"] {
            document::render(name, &text, MemoryHost::default(), LIMITS, OnError::KeepGoing);
            document::record(name, &text, MemoryHost::default(), LIMITS);
            Session::new().complete(&text, dice.below(text.len()));
        }
    }
}

#[test]
fn damaged_data_files_are_survived() {
    let mut dice = Dice::new();
    for path in ["csv", "rds", "RData", "xlsx"].into_iter().flat_map(|ending| support::files("tests/files", ending)) {
        let (name, bytes) = (path.file_name().unwrap().to_str().unwrap(), std::fs::read(&path).unwrap());
        for _ in 0..rounds(40) {
            let (mut host, damaged) = (MemoryHost::default(), dice.damaged(&bytes));
            host.write(name.as_ref(), &damaged).unwrap();
            let panic = panic_in(&format!("d <- load('{name}')\nd\nstr(d)\nsummary(d)"), host);
            assert!(panic.is_none(), "{name} as {damaged:?}");
        }
    }
}

#[test]
fn each_limit_holds_just_below_and_refuses_just_above() {
    let nested = |depth: usize| format!("{}1{}", "abs(".repeat(depth), ")".repeat(depth));
    let calls = |depth: usize| format!("f <- function(n) if (n > 1) f(n - 1) else 1\nf({depth})");
    let chained = |length: usize| format!("1{}", "*1".repeat(length));
    for (below, above, limit) in [
        (nested(200), nested(201), "200"),
        (calls(4990), calls(5001), "5,000"),
        (chained(9990), chained(10_001), "10,000"),
    ] {
        let folder = Folder::new().with("below.lgr", below).with("above.lgr", above);
        assert_eq!(folder.lgr(&["below.lgr"]).success(), "[1] 1\n");
        assert_has(&folder.lgr(&["above.lgr"]).failure(), limit);
    }
    assert_has(&Folder::new().lgr(&["-e", "1:1e12 + 1"]).failure(), "limit");
    let sandboxed = |code: &str| Folder::new().lgr(&["--sandbox", "-e", code]);
    assert_eq!(sandboxed("length(1:2e9)").success(), "[1] 2000000000\n");
    assert_has(&sandboxed("mtcars[1:2e9]").failure(), "memory limit");
    for reading in ["x[2] <- 10", "for (i in 1:2) x[i] <- 0L", "-x", "x[TRUE]", "lm(x ~ 1)", "summarise(iris, x)"] {
        assert_has(&sandboxed(&format!("x <- 1:2e9; {reading}")).failure(), "memory limit");
    }
    assert_has(&sandboxed("sum(1, ... = y ~ x)").failure(), "unknown-argument");
    let wide = "g <- factor(rep(1:5002, 2)); y <- rep(0:1, 5002); glm(y ~ g, family = binomial)";
    assert_has(&Folder::new().lgr(&["-e", wide]).failure(), "5,000");
}
