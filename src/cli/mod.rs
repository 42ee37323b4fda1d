//! The command line: one file per subcommand, and the only layer that prints.

mod assemble;
mod check;
mod colour;
mod completions;
mod console;
mod describe;
mod diff;
mod dump;
mod escape;
mod exec;
mod explain;
mod guard;
mod help;
mod init;
mod options;
mod parts;
mod picked;
mod precious;
mod process_tree;
mod report;
mod run;
mod runtime;
mod schema;
mod verify;
mod watch;

use std::ffi::OsString;
use std::num::NonZeroUsize;
use std::process::ExitCode;

use clap::{Parser, Subcommand};

use crate::{Error, ErrorKind, Result};
use console::{Console, Verbosity};
#[cfg(any(fuzzing, clippy))]
pub(crate) use exec::{argfile, java_command::JavaCommand};

const BUILD: &str = concat!(env!("CARGO_PKG_VERSION"), "+", env!("CLASSWEAVE_SOURCES"));

/// Instrument JVM bytecode at build time with a few lines of TOML
#[derive(Parser)]
#[command(name = "classweave", version, long_version = BUILD)]
#[command(long_about = help::MAIN, after_help = help::MAIN_EXAMPLES)]
struct Cli {
    #[command(subcommand)]
    command: Command,

    /// Use N threads [default: one per core]
    #[arg(short, long, value_name = "N", global = true, help_heading = "General")]
    jobs: Option<NonZeroUsize>,

    /// Print only results and errors
    #[arg(short, long, global = true, conflicts_with = "verbose", help_heading = "General")]
    quiet: bool,

    /// Print more detail, such as every class or member that was skipped
    #[arg(short, long, global = true, help_heading = "General")]
    verbose: bool,
}

#[derive(Subcommand)]
enum Command {
    /// Show what each rule matches and skips, without writing anything
    #[command(long_about = help::EXPLAIN, after_help = help::EXPLAIN_EXAMPLES)]
    Explain(explain::Args),
    /// Apply the rules to jars, class files and directories, and write the result
    #[command(long_about = help::RUN, after_help = help::RUN_EXAMPLES)]
    Run(run::Args),
    /// Run a Java program with the rules applied, without rebuilding it
    #[command(long_about = help::EXEC, after_help = help::EXEC_EXAMPLES)]
    Exec(exec::Args),
    /// Check that a run would succeed, without writing its output
    #[command(long_about = help::CHECK, after_help = help::CHECK_EXAMPLES)]
    Check(check::Args),
    /// Apply the rules again whenever an input, the class path or a rule file changes
    #[command(long_about = help::WATCH, after_help = help::WATCH_EXAMPLES)]
    Watch(watch::Args),
    /// Check that class files are valid, without starting a JVM
    #[command(long_about = help::VERIFY, after_help = help::VERIFY_EXAMPLES)]
    Verify(verify::Args),
    /// Print the bytecode of classes as text
    #[command(long_about = help::DUMP, after_help = help::DUMP_EXAMPLES)]
    Dump(dump::Args),
    /// Turn the text that `dump` prints into class files
    #[command(long_about = help::ASSEMBLE, after_help = help::ASSEMBLE_EXAMPLES)]
    Assemble(assemble::Args),
    /// Show how two class files, archives or directories differ
    #[command(long_about = help::DIFF, after_help = help::DIFF_EXAMPLES)]
    Diff(diff::Args),
    /// Show a timing profile as a table, a flame graph or folded stacks
    #[command(long_about = help::REPORT, after_help = help::REPORT_EXAMPLES)]
    Report(report::Args),
    /// Create a classweave.toml with example rules
    #[command(long_about = help::INIT, after_help = help::INIT_EXAMPLES)]
    Init(init::Args),
    /// Print the JSON Schema of rule files, for completion and checking in editors
    #[command(long_about = help::SCHEMA, after_help = help::SCHEMA_EXAMPLES)]
    Schema,
    /// Print a tab completion script for a shell
    #[command(long_about = help::COMPLETIONS, after_help = help::COMPLETIONS_EXAMPLES)]
    Completions(completions::Args),
    /// Write the jar of the small runtime library that instrumented code calls
    #[command(long_about = help::RUNTIME, after_help = help::RUNTIME_EXAMPLES)]
    Runtime(runtime::Args),
    /// List the rule files that are read and the actions that they use, for build tools
    #[command(long_about = help::DESCRIBE, after_help = help::DESCRIBE_EXAMPLES)]
    Describe(options::RuleArgs),
    #[command(hide = true)]
    Guard(guard::Args),
}

impl Command {
    fn execute(self, jobs: Option<NonZeroUsize>, console: &Console) -> Result<Status> {
        match self {
            Self::Run(args) => run::execute(args, jobs, console),
            Self::Exec(args) => exec::execute(args, jobs, console),
            Self::Guard(args) => Ok(guard::execute(&args)),
            Self::Check(args) => check::execute(args, jobs, console),
            Self::Watch(args) => watch::execute(args, jobs, console),
            Self::Verify(args) => verify::execute(args, console),
            Self::Dump(args) => dump::execute(args, console),
            Self::Assemble(args) => assemble::execute(args, console),
            Self::Diff(args) => diff::execute(args, console),
            Self::Report(args) => report::execute(args, console),
            Self::Explain(args) => explain::execute(args, jobs, console),
            Self::Init(args) => init::execute(args, console),
            Self::Runtime(args) => runtime::execute(args, console),
            Self::Describe(args) => describe::execute(args, console),
            Self::Schema => schema::execute(console),
            Self::Completions(args) => completions::execute(args, console),
        }
    }
}

/// How a command ended that has already said all there is to say.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Status {
    Done,
    /// The work failed, or a check found something.
    Failed,
    /// That of a program which was run.
    Exited(i32),
    /// This process is to end as if it had not handled the signal.
    Signalled(i32),
}

/// Runs the process's command line and gives its exit status.
pub fn main() -> ExitCode {
    let cli = Cli::parse_from(arguments());
    let console = Console::new(Verbosity::from_flags(cli.quiet, cli.verbose));
    match use_threads(cli.jobs).and_then(|()| cli.command.execute(cli.jobs, &console)) {
        Ok(Status::Done) => ExitCode::SUCCESS,
        Ok(Status::Failed) => ExitCode::FAILURE,
        Ok(Status::Exited(code)) => std::process::exit(code),
        Ok(Status::Signalled(signal)) => {
            let _ = signal_hook::low_level::emulate_default_handler(signal);
            std::process::exit(128 + signal)
        }
        Err(error) => {
            console.error(&error);
            if error.kind() == ErrorKind::Usage { ExitCode::from(2) } else { ExitCode::FAILURE }
        }
    }
}

/// A lone `@FILE` stands for the lines of that file. Among other arguments, `@` begins an annotation selector.
fn arguments() -> Vec<OsString> {
    let given: Vec<_> = std::env::args_os().collect();
    let [program, only] = &given[..] else { return given };
    let Some(path) = only.to_str().and_then(|only| only.strip_prefix('@')) else { return given };
    let text = std::fs::read_to_string(path)
        .unwrap_or_else(|cause| clap::Error::raw(clap::error::ErrorKind::Io, format!("{path}: {cause}\n")).exit());
    let lines = text.trim_start_matches('\u{feff}').lines().filter(|line| !line.is_empty());
    [program.clone()].into_iter().chain(lines.map(OsString::from)).collect()
}

fn use_threads(jobs: Option<NonZeroUsize>) -> Result<()> {
    let Some(jobs) = jobs else { return Ok(()) };
    let pool = crate::pipeline::thread_pool(Some(jobs));
    pool.build_global().map_err(|cause| Error::new(ErrorKind::Io, format!("cannot start {jobs} threads: {cause}")))
}

#[cfg(test)]
mod tests {
    use clap::CommandFactory;

    use super::*;

    /// The words of a shell command, up to any redirection.
    fn words(line: &str) -> Vec<&str> {
        let command = line.split(" > ").next().unwrap();
        let mut words = Vec::new();
        for (position, part) in command.split('\'').enumerate() {
            if position % 2 == 1 { words.push(part) } else { words.extend(part.split_whitespace()) }
        }
        words
    }

    #[test]
    fn each_command_s_help_has_examples_that_parse() {
        let cli = Cli::command();
        for command in cli.get_subcommands().filter(|command| !command.is_hide_set()).chain([&cli]) {
            let (name, help) = (command.get_name(), command.get_after_help().unwrap().to_string());
            let examples = Vec::from_iter(help.lines().filter(|line| line.starts_with("    classweave ")).map(words));
            assert!(examples.iter().any(|example| example[..2].contains(&name)), "{name} has no example");
            for example in examples {
                assert!(Cli::try_parse_from(&example).is_ok(), "{example:?}");
            }
        }
    }
}
