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

const BUILD: &str = concat!(env!("CARGO_PKG_VERSION"), "+", env!("CLASSWEAVE_SOURCES"));

/// Build-time instrumentation for JVM bytecode, driven by a few lines of TOML.
#[derive(Parser)]
#[command(name = "classweave", version, long_version = BUILD)]
struct Cli {
    #[command(subcommand)]
    command: Command,

    /// Use N threads [default: one per core]
    #[arg(short, long, value_name = "N", global = true, help_heading = "General")]
    jobs: Option<NonZeroUsize>,

    /// Print only results and errors
    #[arg(short, long, global = true, conflicts_with = "verbose", help_heading = "General")]
    quiet: bool,

    /// Print more, such as every skipped member
    #[arg(short, long, global = true, help_heading = "General")]
    verbose: bool,
}

#[derive(Subcommand)]
enum Command {
    /// List what each rule matches and skips, and write nothing
    Explain(explain::Args),
    /// Instrument jars, classes and directories
    Run(run::Args),
    /// Instrument what a java command would load, and start it
    Exec(exec::Args),
    /// Make all of a run's checks, and write nothing
    Check(check::Args),
    /// Run, and run again whenever an input, the class path or a rule file changes
    Watch(watch::Args),
    /// Check structure and types as the JVM would, with no JVM
    Verify(verify::Args),
    /// List classes as text
    Dump(dump::Args),
    /// Turn that text into class files
    Assemble(assemble::Args),
    /// Show how two classes, archives or directories differ
    Diff(diff::Args),
    /// Show a timing profile as a table, a flame graph or folded stacks
    Report(report::Args),
    /// Write a classweave.toml to start from
    Init(init::Args),
    /// Print the JSON Schema of a rule file, for editors
    Schema,
    /// Print a completion script for a shell
    Completions(completions::Args),
    /// Write the jar that woven code calls, to compile against or to ship yourself
    Runtime(runtime::Args),
    /// List the rule files that are read and the actions in force, for build tools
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
