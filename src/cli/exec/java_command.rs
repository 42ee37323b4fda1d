//! A `java` command line, read as the launcher reads it, and written again with other paths.

use std::ffi::OsString;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::{env, fs};

use super::{argfile, code_page};
use crate::{Error, Result};

/// The launcher's other options whose value is the next argument.
const WITH_VALUE: [&str; 7] = [
    "--upgrade-module-path",
    "--add-modules",
    "--enable-native-access",
    "--limit-modules",
    "--add-exports",
    "--add-opens",
    "--add-reads",
];
const WITHOUT_PROGRAM: &str = "-version --version -fullversion --full-version -h -? -help --help -X --help-extra \
    --list-modules -d --describe-module --validate-modules --dry-run";
const LAUNCHER_VARIABLE: &str = "JDK_JAVA_OPTIONS";
const MOST_ARGFILE_MIB: u64 = 64;
/// A command line may be 32,767 characters long on Windows, and one argument 128 KiB on Linux.
const LONGEST_ARGUMENT: usize = if cfg!(windows) { 12_000 } else { 100_000 };

/// The value of an option, and where it is written.
#[derive(Clone)]
pub struct Setting {
    pub value: String,
    /// The positions of its argument, and of its word within that. `None` if it is not on the command line.
    place: Option<(usize, usize)>,
    /// What precedes the value in that word.
    prefix: String,
}

#[derive(Clone)]
pub enum Main {
    Class,
    Jar(Setting),
    Module,
}

/// One argument as it was given, and the words that it stands for.
struct Argument {
    given: String,
    words: Vec<String>,
    is_file: bool,
    is_changed: bool,
}

pub struct JavaCommand {
    pub program: PathBuf,
    pub main: Main,
    pub class_path: Option<Setting>,
    pub module_path: Option<Setting>,
    /// The value of `-Dclassweave.profile`.
    pub profile: Option<String>,
    /// They go before all others.
    added: Vec<String>,
    /// Up to the one that names what is run.
    arguments: Vec<Argument>,
    program_arguments: Vec<OsString>,
}

impl JavaCommand {
    pub fn parse(command: Vec<OsString>) -> Result<Self> {
        let mut command = command.into_iter();
        let program = PathBuf::from(command.next().unwrap_or_default());
        if !program.file_stem().is_some_and(|name| ["java", "javaw"].iter().any(|it| name.eq_ignore_ascii_case(it))) {
            return Err(Error::usage(format!(
                "exec needs a `java` command, and cannot tell which classes `{}` would load; after `--`, give the java \
                 command that it runs",
                program.display()
            )));
        }
        let mut reader = Reader::default();
        reader.read_environment()?;
        let mut arguments = Vec::new();
        let main = loop {
            if let Some(main) = reader.main.take() {
                break main;
            }
            let given = command.next().ok_or_else(|| reader.unfinished())?;
            let given = given.into_string().map_err(|it| Error::usage(format!("`{}` is not UTF-8", it.display())))?;
            arguments.push(reader.read_argument(given, Some(arguments.len()))?);
        };
        let Reader { class_path, module_path, profile, .. } = reader;
        let from_environment = || {
            let value = env::var_os("CLASSPATH")?.to_string_lossy().into_owned();
            Some(Setting { value, place: None, prefix: String::new() })
        };
        let class_path = class_path.or_else(from_environment);
        let program_arguments = command.collect();
        Ok(Self { program, main, class_path, module_path, profile, added: Vec::new(), arguments, program_arguments })
    }

    /// Gives `option` this value: where it is written, or else in front, where it overrides the environment.
    pub fn set(&mut self, option: &str, old: Option<&Setting>, value: String) {
        match old {
            Some(Setting { place: Some((argument, word)), prefix, .. }) => {
                let argument = &mut self.arguments[*argument];
                argument.words[*word] = format!("{prefix}{value}");
                argument.is_changed = true;
            }
            _ => self.added.extend([option.to_owned(), value]),
        }
    }

    pub fn add_option(&mut self, option: String) {
        self.added.push(option);
    }

    /// The arguments to start it with. What was in a file stays in one, which `save` writes.
    pub fn into_arguments(self, save: impl Fn(&[u8]) -> Result<PathBuf>) -> Result<Vec<OsString>> {
        let reads_files = self.jdk().is_none_or(|home| home.join("lib/modules").is_file());
        let checked = |word: String| code_page::encode(&word).map(|_| word);
        let in_file = |words: &[String]| {
            let encoded = words.iter().map(|word| code_page::encode(word)).collect::<Result<Vec<_>>>()?;
            checked(format!("@{}", save(&argfile::render(&encoded))?.display()))
        };
        let alone = |word: &String| match word.len() > LONGEST_ARGUMENT && reads_files {
            true => in_file(std::slice::from_ref(word)),
            false => checked(word.clone()),
        };
        let rewritten = self.arguments.iter().map(|argument| match argument {
            Argument { is_changed: false, given, .. } => Ok(given.clone()),
            Argument { is_file: true, words, .. } => in_file(words),
            Argument { words, .. } => alone(&words[0]),
        });
        let options = self.added.iter().map(alone).chain(rewritten).collect::<Result<Vec<_>>>()?;
        Ok(options.into_iter().map(OsString::from).chain(self.program_arguments).collect())
    }

    /// The home of this `java`, unless it is a stand-in that starts another.
    pub fn jdk(&self) -> Option<PathBuf> {
        let file = self.program.with_extension(env::consts::EXE_EXTENSION);
        let on_path = || env::split_paths(&env::var_os("PATH")?).map(|it| it.join(&file)).find(|it| it.is_file());
        let java = if file.components().count() > 1 { file.clone() } else { on_path()? };
        let home = java.canonicalize().ok()?.ancestors().nth(2)?.to_owned();
        ["lib/modules", "lib/rt.jar", "jre/lib/rt.jar"].iter().any(|it| home.join(it).is_file()).then_some(home)
    }
}

/// What has been read so far. Of two settings of one option, the later counts.
#[derive(Default)]
struct Reader {
    /// The option whose value comes next.
    pending: Option<String>,
    is_jar: bool,
    ignores_files: bool,
    main: Option<Main>,
    class_path: Option<Setting>,
    module_path: Option<Setting>,
    profile: Option<String>,
}

impl Reader {
    fn read_environment(&mut self) -> Result<()> {
        let variable = |name| env::var_os(name).unwrap_or_default().to_string_lossy().into_owned();
        for name in ["JAVA_TOOL_OPTIONS", "_JAVA_OPTIONS"] {
            self.read_vm_options(&variable(name)).map_err(|error| error.in_file(name))?;
        }
        let mut read = || {
            let words = argfile::words_of_variable(&variable(LAUNCHER_VARIABLE));
            for word in words.ok_or_else(|| Error::usage("a quote is not closed"))? {
                self.read_argument(word, None)?;
            }
            if self.main.is_some() || self.is_jar || self.pending.is_some() {
                return Err(Error::usage(
                    "this variable may contain only complete options, and not the main class, jar or module to run",
                ));
            }
            Ok(())
        };
        read().map_err(|error| error.in_file(LAUNCHER_VARIABLE))
    }

    /// Options that the JVM reads itself, where the launcher does not see them.
    fn read_vm_options(&mut self, text: &str) -> Result<()> {
        for word in argfile::words_of_variable(text).unwrap_or_default() {
            match word.split_once('=').unwrap_or_default() {
                (name @ ("--module-path" | "--patch-module" | "-Djava.class.path"), _) => {
                    return Err(Error::usage(format!(
                        "exec does not support `{name}` here; move it to the command line"
                    )));
                }
                ("-Dclassweave.profile", file) => self.profile = Some(file.to_owned()),
                _ => {}
            }
        }
        Ok(())
    }

    fn read_argument(&mut self, given: String, position: Option<usize>) -> Result<Argument> {
        let (words, is_file) = match given.strip_prefix('@').filter(|rest| !rest.is_empty() && !self.ignores_files) {
            Some(escaped) if escaped.starts_with('@') => (vec![escaped.to_owned()], false),
            Some(path) => (read_argfile(Path::new(path)).map_err(|error| error.in_file(path))?, true),
            None => (vec![given.clone()], false),
        };
        for (index, word) in words.iter().enumerate() {
            if self.main.is_none() {
                self.read_word(word, position.map(|position| (position, index)))?;
            }
        }
        // A pipe, as in `@<(...)`, has nothing left for the launcher to read.
        let is_changed = is_file && !Path::new(&given[1..]).is_file();
        Ok(Argument { given, words, is_file, is_changed })
    }

    fn read_word(&mut self, word: &str, place: Option<(usize, usize)>) -> Result<()> {
        let setting = |value: &str| {
            let prefix = word[..word.len() - value.len()].to_owned();
            Setting { value: value.to_owned(), place, prefix }
        };
        let (name, value) = match self.pending.take() {
            Some(option) if word.starts_with('-') => return Err(Error::usage(format!("`{option}` has no value"))),
            Some(option) => (option, Some(word)),
            None if !word.starts_with('-') => return self.read_main(setting(word)),
            None => {
                word.split_once('=').map_or((word.to_owned(), None), |(name, value)| (name.to_owned(), Some(value)))
            }
        };
        match (name.as_str(), value) {
            ("-cp" | "-classpath" | "--class-path" | "-p" | "--module-path" | "-m" | "--module", None) => {
                self.pending = Some(name);
            }
            ("-cp" | "-classpath" | "--class-path" | "-Djava.class.path", Some(paths)) => {
                self.class_path = Some(setting(paths));
            }
            ("-p" | "--module-path", Some(paths)) => self.module_path = Some(setting(paths)),
            ("-m" | "--module", Some(_)) => self.main = Some(Main::Module),
            ("-jar", None) => self.is_jar = true,
            ("--disable-@files", None) => self.ignores_files = true,
            ("-Dclassweave.profile", Some(file)) => self.profile = Some(file.to_owned()),
            ("-XX:VMOptionsFile", Some(file)) => {
                let text = fs::read(file).map_err(|cause| Error::io(file, cause))?;
                self.read_vm_options(&String::from_utf8_lossy(&text)).map_err(|error| error.in_file(file))?;
            }
            ("--patch-module", _) => {
                return Err(Error::usage(
                    "exec does not support `--patch-module`; put those classes into their module's jar",
                ));
            }
            (option, _) if option.starts_with("--source") => return Err(is_source()),
            (option, _) if WITHOUT_PROGRAM.split(' ').any(|it| it == option) => {
                return Err(Error::usage(format!(
                    "with `{option}`, java runs no program, so there is nothing to instrument; remove that option"
                )));
            }
            (option, None) if WITH_VALUE.contains(&option) => self.pending = Some(name),
            _ => {}
        }
        Ok(())
    }

    fn read_main(&mut self, main: Setting) -> Result<()> {
        if !self.is_jar && main.value.ends_with(".java") && Path::new(&main.value).exists() {
            return Err(is_source());
        }
        if !self.is_jar && main.value.ends_with(".jar") && Path::new(&main.value).is_file() {
            return Err(Error::usage(format!(
                "java would take `{}` for a class name; put `-jar` before it",
                main.value
            )));
        }
        self.main = Some(if self.is_jar { Main::Jar(main) } else { Main::Class });
        Ok(())
    }

    fn unfinished(&self) -> Error {
        match &self.pending {
            Some(option) => Error::usage(format!("`{option}` has no value")),
            None => Error::usage("the java command names no main class, jar or module"),
        }
    }
}

fn read_argfile(path: &Path) -> Result<Vec<String>> {
    let mut bytes = Vec::new();
    let read = fs::File::open(path).and_then(|file| file.take((MOST_ARGFILE_MIB << 20) + 1).read_to_end(&mut bytes));
    if read.map_err(|cause| Error::usage(format!("cannot read this argument file: {cause}")))? as u64
        > MOST_ARGFILE_MIB << 20
    {
        return Err(Error::usage(format!("an argument file may be at most {MOST_ARGFILE_MIB} MiB long")));
    }
    if [&b"\xEF\xBB\xBF"[..], b"\xFF\xFE", b"\xFE\xFF"].iter().any(|mark| bytes.starts_with(mark)) {
        return Err(Error::usage(
            "this argument file begins with a byte-order mark, which java would read as part of the first argument; \
             save it without one",
        ));
    }
    let words = argfile::words(&bytes).map_err(|line| {
        Error::usage(format!(
            "line {line}: java ignores an argument that is directly followed by `#`; quote the argument, or put a \
             space before the `#`"
        ))
    })?;
    words.iter().map(|word| code_page::decode(word)).collect()
}

fn is_source() -> Error {
    Error::usage("exec cannot instrument a source file; compile it with javac first, and run the class")
}
