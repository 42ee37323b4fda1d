//! `classweave exec`: weave what a `java` command would load, and start it.
//!
//! `java_command` reads the command, and `program` follows its paths to the jars and directories. An ordinary
//! incremental run weaves those into a `mirror` in the cache, to which `links` adds their neighbours. The command is
//! then given the mirror's paths, and `launch` starts it. With nothing changed, no jar or class is opened on the way.
//! When the program ends, `changes` finds what it saved and `saved` moves that out, with the help of `renamed` and
//! `transfer`. Several programs may share a mirror, and `users` knows which is the last. `witness` tells `launch` which
//! signals to forward, and `rescue` restores a real file that the program replaced with its own link.

pub mod argfile;
mod changes;
mod code_page;
mod folder;
mod jars;
pub mod java_command;
mod launch;
mod links;
mod mirror;
mod page;
mod program;
mod renamed;
mod rescue;
mod runtime_module;
mod saved;
mod transfer;
mod users;
#[cfg(unix)]
pub mod witness;

use std::env;
use std::ffi::OsString;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Instant;

use super::describe::may_need_runtime;
use super::options::{ClassPathArgs, RuleArgs};
use super::run::{self, Purpose, Settings};
use super::{Console, Status};
use crate::rules::{RuleSet, RuntimeChoice};
use crate::{Error, Result, runtime};
use changes::{Changes, Start};
use java_command::{JavaCommand, Main};
use links::Links;
use mirror::Mirror;
use page::Page;
use program::Program;
use users::{Usage, User};

#[derive(clap::Args)]
#[command(
    mut_arg("jdk", |arg| arg.help("The JDK to read the standard library from [default: the command's own]"))
)]
pub struct Args {
    /// The java command that starts the program, with its arguments
    #[arg(value_name = "COMMAND", required = true, trailing_var_arg = true)]
    command: Vec<OsString>,

    /// When the program ends, write its profile as an HTML page with a flame graph
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,

    /// Keep the instrumented copies here [default: classweave, in the user's cache directory]
    #[arg(long, value_name = "DIR")]
    cache_dir: Option<PathBuf>,

    /// Put the instrumented copies in a temporary directory, and delete it when the program ends
    #[arg(long, conflicts_with = "cache_dir")]
    no_cache: bool,

    /// Check that each changed class is valid bytecode before the program starts
    #[arg(long)]
    verify: bool,

    /// Write a JSON report with match counts, skipped members, warnings and errors
    #[arg(long, value_name = "FILE")]
    report: Option<PathBuf>,

    /// Treat warnings as errors, and do not start the program if there are any
    #[arg(long)]
    strict: bool,

    #[command(flatten)]
    rules: RuleArgs,

    #[command(flatten)]
    class_path: ClassPathArgs,
}

pub fn execute(args: Args, jobs: Option<NonZeroUsize>, console: &Console) -> Result<Status> {
    let started = Instant::now();
    let mut java = JavaCommand::parse(args.command.clone())?;
    if args.rules.is_default() && !args.rules.files()[0].exists() {
        return Err(Error::usage("no rules were given: add --time or --log, or write a classweave.toml"));
    }
    let rules = args.rules.load()?;
    let times = rules.rules.iter().flat_map(|rule| &rule.actions).any(|action| action.name() == "time");
    if args.html.is_some() && !times {
        return Err(Error::usage("`--html` draws a timing profile, but no rule times anything: add --time SELECTOR"));
    }
    let page = args.html.clone().map(|path| Page::prepare(path, &mut java)).transpose()?;
    let scratch = args.no_cache.then(|| tempfile::TempDir::with_prefix("classweave-")).transpose();
    let scratch = scratch.map_err(|cause| Error::io(env::temp_dir(), cause))?;
    let cache_dir = scratch.as_ref().map(|it| it.path().to_owned()).or(args.cache_dir.clone()).or_else(user_cache);
    let cache_dir = cache_dir
        .ok_or_else(|| Error::usage("cannot find a cache directory for this user: name one with --cache-dir"))?;

    let mirror = open_mirror(Mirror::home_of(&cache_dir, &key(&args.rules, &rules, &java))?, console)?;
    let weaving = Weaving { args: &args, mirror: &mirror, jobs, console, started };
    if weaving.weave(rules, &mut java)? != Status::Done {
        return Ok(Status::Failed);
    }
    let program = java.program.clone();
    let mut command = Command::new(&program);
    command.args(java.into_arguments(|text| mirror.save_arguments(text))?);
    let home = mirror.home.clone();
    let user = User::join(&home).map_err(|cause| Error::io(&home, cause))?;
    let held = rescue::hold_linked_files(&home);
    drop(mirror);

    // The page may be written to `/dev/stdout`.
    let ended = launch::run(&mut command, &user.lock, page.is_some());
    rescue::restore(held, &home, console);
    let returned = saved::return_after(user, &home, console);
    if let Err(error) = &returned {
        console.error(format_args!("{error}; the files that the program saved are still in {}", home.display()));
    }
    if let Some(scratch) = scratch.filter(|_| returned.is_err() || saved::has_kept_files(&home)) {
        let _ = scratch.keep();
    }
    let ended = ended.map_err(|cause| Error::io(&program, cause))?;
    if let Some(page) = page {
        page.draw(ended.process, console);
    }
    Ok(ended.status)
}

/// First moves the files that an `exec` left when it was killed. That may have been this program under other rules.
fn open_mirror(home: PathBuf, console: &Console) -> Result<Mirror> {
    for other in Mirror::others(&home) {
        if let Err(error) = saved::return_if_abandoned(&other, console) {
            console.error(error);
        }
    }
    let mirror = Mirror::open(home, &|| console.status("Waiting for another run that weaves the same program"))?;
    if mirror.usage == Usage::Abandoned {
        saved::return_files(&mirror.home, console)?;
    }
    Ok(mirror)
}

/// Not the working directory, which may be read-only, and whose copies and backups should not follow the links.
fn user_cache() -> Option<PathBuf> {
    Some(dirs::cache_dir()?.join("classweave"))
}

/// The JVM loads classes late, so a start under other rules or paths must not replace those of one that still runs.
fn key(args: &RuleArgs, set: &RuleSet, java: &JavaCommand) -> Vec<u8> {
    let options = args.weave_options(&set.run);
    let rules = Vec::from_iter(set.rules.iter().map(|rule| rule.fingerprint));
    let class_path = if let Main::Jar(jar) = &java.main { Some(jar) } else { java.class_path.as_ref() };
    let paths = [class_path, java.module_path.as_ref()].map(|setting| setting.map(|it| &it.value));
    format!("{:?}", (rules, options.variants, options.production, env::current_dir().ok(), paths)).into_bytes()
}

struct Weaving<'a> {
    args: &'a Args,
    mirror: &'a Mirror,
    jobs: Option<NonZeroUsize>,
    console: &'a Console,
    started: Instant,
}

impl Weaving<'_> {
    /// Brings the mirror up to date, and points `java` at it.
    fn weave(&self, rules: RuleSet, java: &mut JavaCommand) -> Result<Status> {
        let mut program = Program::new(self.mirror);
        let old_modules = java.module_path.clone();
        let modules = old_modules.as_ref().map(|it| program.add_module_path(&it.value)).transpose()?;
        redirect_class_path(java, &mut program)?;
        if program.sources.is_empty() {
            return Err(Error::usage(
                "the command's class path and module path contain no classes to instrument; check its paths and the \
                 current directory",
            ));
        }
        let left_in_place = program.left_in_place();
        let links = Links::plan(self.mirror, &program, &left_in_place)?;
        let settings = self.settings(rules, java, &program, left_in_place)?;
        if !self.must_share_copies()? && self.refresh(&settings, &program, &links)? != Status::Done {
            return Ok(Status::Failed);
        }
        if let Some(mut modules) = modules {
            if may_need_runtime(&settings.weaver) {
                program.check_modules_lack_runtime()?;
                modules.insert(0, runtime_module::jar(self.mirror)?);
                java.add_option(format!("--add-modules={}", runtime::MODULE));
                // Kotlin's library may be on the class path.
                java.add_option(format!("--add-reads={}=ALL-UNNAMED", runtime::MODULE));
            }
            java.set("--module-path", old_modules.as_ref(), joined(&modules)?);
        }
        Ok(Status::Done)
    }

    /// Whether a program that is still running has changed the mirror, so that it must be used as it is.
    fn must_share_copies(&self) -> Result<bool> {
        if self.mirror.usage != Usage::Running {
            return Ok(false);
        }
        let changes = Changes::find(&self.mirror.home)?;
        let Some(changed) = changes.at_risk() else { return Ok(false) };
        let needs_weaving = self.args.report.is_some() || self.args.verify || self.args.strict;
        let need = match changes.outdated() {
            Some(original) => format!("{} has changed", original.display()),
            None if needs_weaving => "--report, --verify or --strict was given".to_owned(),
            None => return Ok(true),
        };
        let cause = format!(
            "a program that is still running has changed its copy of this file, and the copies must be woven again \
             because {need}; wait until that program ends, or use --no-cache"
        );
        Err(Error::refused(cause).in_file(changed.original.display()))
    }

    fn refresh(&self, settings: &Settings, program: &Program<'_>, links: &Links) -> Result<Status> {
        links.remove_stale()?;
        let jars = program.sources.iter().filter(|it| !changes::is_named_as_code(&it.path) && it.path.is_file());
        let jars = jars.map(|jar| self.mirror.path_of(&jar.path)).collect::<Result<_>>()?;
        Start::forget(&self.mirror.home);
        let report = settings.run();
        // Even after a failure, since another program may be running.
        Start { are_resources_verbatim: !settings.weaver.renames(), jars }.note(&self.mirror.home)?;
        let report = report?;
        links.check_intact()?;
        program.remember()?;
        program.warnings.iter().for_each(|warning| settings.console.warning(warning));
        if settings.tell(&report, self.started)? != Status::Done {
            return Ok(Status::Failed);
        }
        match links.create() {
            // Links take a privilege there, and most programs do without their neighbours.
            Err(error) if cfg!(windows) => settings.console.warning(format_args!(
                "the program will not find the files beside its jars, because links to them could not be created; turn \
                 on Developer Mode in Windows to allow links: {error}"
            )),
            other => other?,
        }
        Ok(Status::Done)
    }

    fn settings(
        &self,
        mut rules: RuleSet,
        java: &JavaCommand,
        program: &Program<'_>,
        left_in_place: Vec<PathBuf>,
    ) -> Result<Settings> {
        let mut class_path = self.args.class_path.clone();
        if class_path.boot_classpath.is_empty() {
            class_path.jdk = class_path.jdk.or_else(|| java.jdk());
        }
        let inputs = program.sources.iter().map(|source| source.input.clone()).collect();
        let mut args = run::Args::new(inputs, self.args.rules.clone(), class_path);
        args.output = Some(self.mirror.output());
        args.cache_dir = Some(self.mirror.home.join("index"));
        args.report = self.args.report.clone();
        args.verify = self.args.verify;
        args.strict = self.args.strict;
        rules.run.report = None;
        let mut settings = Settings::new(args, rules, Purpose::Launch, self.jobs, self.console)?;
        let options = &mut settings.options;
        for (position, source) in program.sources.iter().enumerate() {
            options.places.insert(position, Mirror::place_of(&source.path)?);
        }
        options.excluded.extend(left_in_place.into_iter().chain([self.mirror.cache.clone()]));
        // Stored classes are the quickest to write and to load.
        options.compression = Some(0);
        // No two modules may hold the runtime, so with a module path it is a module of its own.
        options.runtime = java.module_path.is_some().then_some(RuntimeChoice::None);
        Ok(settings)
    }
}

fn redirect_class_path(java: &mut JavaCommand, program: &mut Program<'_>) -> Result<()> {
    let old = java.class_path.clone();
    let paths = old.as_ref().map_or("", |it| &it.value);
    match java.main.clone() {
        Main::Jar(jar) => {
            let woven = program.add_main_jar(Path::new(&jar.value))?;
            java.set("-jar", Some(&jar), woven.display().to_string());
        }
        // With a main module, the class path does not default to the working directory.
        Main::Module if paths.is_empty() => {}
        _ => java.set("-cp", old.as_ref(), joined(&program.add_class_path(paths)?)?),
    }
    Ok(())
}

fn joined(paths: &[PathBuf]) -> Result<String> {
    let joined = env::join_paths(paths).ok().and_then(|joined| joined.into_string().ok());
    joined.ok_or_else(|| {
        Error::usage(
            "the path of the cache or of the program contains the class path separator, or is not UTF-8, so it cannot \
             be put on a class path",
        )
    })
}
