//! `lgr check` finds mistakes without running, and is silent on correct code.

use lgr::builtins::LIBRARY;

use crate::folder::{Folder, assert_has};
use crate::support;

/// Each finding's code and the source that it points at.
fn findings(source: &str) -> Vec<String> {
    let (mut session, _) = support::session();
    let found = session.check("hw.lgr", source);
    found
        .iter()
        .map(|found| format!("{} {}", found.code, session.sources().text(found.span()).unwrap_or_default()))
        .collect()
}

#[test]
fn it_is_silent_on_every_script_and_example_that_runs() {
    let files = ["tests/scripts", "scripts"].into_iter().flat_map(|folder| support::files(folder, "lgr"));
    let scripts = files.map(|path| (path.display().to_string(), std::fs::read_to_string(path).unwrap()));
    let examples = LIBRARY.builtins().map(|builtin| (builtin.name().to_string(), builtin.example.to_string()));
    let faults: Vec<_> = scripts
        .chain(examples)
        .map(|(name, source)| (name, findings(&source)))
        .filter(|(_, found)| !found.is_empty())
        .collect();
    assert!(faults.is_empty(), "{faults:#?}");
}

#[test]
fn it_finds_names_functions_and_arguments() {
    assert_eq!(findings("summary(model)\nmodel <- 1"), ["unknown-name model"]);
    assert_eq!(findings("Mean(1)\nmean(1, narm = TRUE)"), ["unknown-function Mean", "unknown-argument narm"]);
    assert_eq!(findings("f <- function(p) p\nf(q = 1)"), ["unknown-argument q"]);
    assert_eq!(findings("df$age\nglm(am ~ wt, data = train)"), ["unknown-name df", "unknown-name train"]);
    assert_eq!(findings("data %>% filter(age > 1)\ndata <- Donner"), ["unknown-name data"]);
}

#[test]
fn it_follows_columns_through_verbs() {
    let piped = "d <- Donner |> mutate(old = age > 50) |> select(old, survived)\n";
    assert_eq!(
        findings(&format!("{piped}glm(survived ~ old + age, data = d, family = binomial)")),
        ["unknown-column age"]
    );
    assert_eq!(
        findings(&format!("{piped}ggplot(d, aes(old)) + geom_bar(aes(fill = survive))")),
        ["unknown-column survive"]
    );
    assert_eq!(findings("d <- Donner\nd$old <- d$age > 50\nd$old\nd$young"), ["unknown-column young"]);
}

#[test]
fn it_is_silent_where_it_cannot_know() {
    assert!(findings("ggplot(Donner, aes(age)) + geom_point(aes(wt, mpg), data = mtcars)").is_empty());
    assert!(findings("source('more.R')\nhelper(made_there)").is_empty());
    assert!(findings("d <- read.csv(paste0('a', '.csv'))\nd$anything").is_empty());
}

#[test]
fn it_reports_each_syntax_error() {
    assert_eq!(findings("x <- c(1 2)\ny <- 1\nz <- mean(y))\n").len(), 2);
}

#[test]
fn it_reads_a_header_and_runs_nothing() {
    let script = "d <- read.csv('d.csv')\nwrite.csv(d, 'out.csv')\nprint('ran')\nmean(d$agee)\n";
    let folder = Folder::new().with("d.csv", "age,sex\n23,Male\n").with("hw.lgr", script);
    let exit = folder.lgr(&["check", "hw.lgr"]);
    assert!(exit.stdout.is_empty() && !folder.path("out.csv").exists());
    assert_has(&exit.failure(), "Did you mean `age`?");
}

#[test]
fn it_points_into_a_document() {
    let folder = Folder::new().with("hw.Rmd", "Prose.\n\n```{r, eval = FALSE}\nnot run\n```\n\n```{r}\nmeen(1)\n```\n");
    let found: serde_json::Value =
        serde_json::from_str(&folder.lgr(&["check", "hw.Rmd", "--diagnostics", "json"]).failure()).unwrap();
    assert_eq!((found["line"].as_u64(), found["text"].as_str()), (Some(8), Some("meen")));
}
