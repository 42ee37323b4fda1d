//! Reads rule files and what they import, in order.

use std::io;
use std::path::{Path, PathBuf};

use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::access_file::Agreements;
use super::diagnostic::{Checked, Diagnostics, Problem};
use super::keys::rule_keys;
use super::packs::{PACKS, PREFIX};
use super::source::RuleText;
use super::table::TomlTable;
use super::{RunTable, rule, transformer, widener};
use crate::error::did_you_mean;
use crate::weave::Rule;

const MAX_IMPORT_DEPTH: usize = 32;
const TOP_KEYS: [&str; 3] = ["import", "run", "rule"];

/// All that a run's rule files say.
#[derive(Default)]
pub struct RuleSet {
    /// The rules in order, imported ones before those of the file that imports them.
    pub rules: Vec<Rule>,
    /// The `[run]` tables. Where several set one option, the one that is read last wins.
    pub run: RunTable,
    /// Every file that was read.
    pub files: Vec<PathBuf>,
    /// The names of those that say nothing at all.
    pub empty_files: Vec<String>,
}

/// Reads the files, which may also be named as in an `import`. A file that is reached twice counts once.
pub fn load(paths: &[PathBuf]) -> Result<RuleSet, Diagnostics> {
    let mut loader = Loader::default();
    for path in paths {
        if let Err(problem) = loader.import(Path::new(""), path) {
            let is_default = path == Path::new("classweave.toml") && !path.exists();
            let help = is_default.then(|| "to create a rule file, run `classweave init`".to_owned());
            loader.diagnostics.add_unplaced(Problem { help: problem.help.or(help), ..problem });
        }
    }
    loader.finish()
}

/// Reads rules from `text`, as if it were the file at `path`.
pub fn load_text(path: &Path, text: &str) -> Result<RuleSet, Diagnostics> {
    let mut loader = Loader::default();
    loader.read_rules(&RuleText::new(path.display().to_string(), text, path.parent().unwrap_or(path)));
    loader.finish()
}

#[derive(Default)]
struct Loader {
    set: RuleSet,
    diagnostics: Diagnostics,
    agreements: Agreements,
    /// The canonical paths of the files met so far, and the names of the packs.
    seen: Vec<PathBuf>,
    /// Those that are being read.
    open: Vec<PathBuf>,
}

impl Loader {
    fn finish(mut self) -> Result<RuleSet, Diagnostics> {
        if self.diagnostics.is_empty() {
            return Ok(self.set);
        }
        self.diagnostics.files = self.set.files;
        Err(self.diagnostics)
    }

    /// A problem in the imported file is noted. One with the import itself is returned, without a place.
    fn import(&mut self, directory: &Path, name: &Path) -> Checked<()> {
        let (identity, source) = match name.to_str().and_then(|name| name.strip_prefix(PREFIX)) {
            Some(pack) => (name.to_owned(), open_pack(pack)?),
            None => {
                let path = directory.join(name);
                self.set.files.push(path.clone());
                let source = RuleText::read(&path).map_err(|cause| unreadable(&path, &cause))?;
                (path.canonicalize().unwrap_or(path), source)
            }
        };
        if self.open.contains(&identity) {
            return Err(Problem::new(0..0, format!("{} imports itself through this line", source.name)));
        }
        if self.open.len() == MAX_IMPORT_DEPTH {
            return Err(Problem::new(0..0, format!("imports nest more than {MAX_IMPORT_DEPTH} deep")));
        }
        if !self.seen.contains(&identity) {
            self.seen.push(identity.clone());
            self.open.push(identity);
            self.read_by_extension(name, &source);
            self.open.pop();
        }
        Ok(())
    }

    fn read_by_extension(&mut self, name: &Path, source: &RuleText) {
        let entries = match name.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
            Some("accesswidener" | "aw" | "classtweaker" | "ct") => widener::read(source, &mut self.agreements),
            Some("cfg") => transformer::read(source, &mut self.agreements),
            _ => return self.read_rules(source),
        };
        if source.text.trim().is_empty() {
            self.set.empty_files.push(source.name.clone());
        }
        entries.into_iter().for_each(|entry| self.add(source, entry));
    }

    fn read_rules(&mut self, source: &RuleText) {
        let outcome = DeTable::parse(&source.text)
            .map_err(Problem::from)
            .and_then(|document| self.read_document(&TomlTable { source, entries: document.get_ref(), span: 0..0 }));
        self.note(source, outcome);
    }

    fn read_document(&mut self, document: &TomlTable<'_>) -> Checked<()> {
        let source = document.source;
        if document.entries.is_empty() {
            self.set.empty_files.push(source.name.clone());
        }
        if let Some((key, span)) = document.keys().into_iter().find(|(key, _)| !TOP_KEYS.contains(key)) {
            let problem = Problem::unknown(span, "key", key, &TOP_KEYS);
            let belongs_in_rule = rule_keys().any(|known| known == key);
            return Err(if belongs_in_rule {
                problem.help("a rule begins with the line `[[rule]]`".to_owned())
            } else {
                problem
            });
        }
        for name in document.strings("import")? {
            let outcome = self.import(&source.directory, Path::new(name.get_ref()));
            self.note(source, outcome.map_err(|problem| Problem { span: name.span(), ..problem }));
        }
        if let Some(run) = document.entries.get("run") {
            let outcome = as_table(source, run, "[run]").and_then(|table| self.set.run.overlay(&table));
            self.note(source, outcome);
        }
        let Some(rules) = document.entries.get("rule") else { return Ok(()) };
        let help = || "each rule begins with `[[rule]]`, in double brackets".to_owned();
        let list = rules.get_ref().as_array();
        for table in list.ok_or_else(|| Problem::new(rules.span(), "`rule` must be a list of tables").help(help()))? {
            self.add(source, as_table(source, table, "[[rule]]").and_then(|table| rule::read(&table)));
        }
        Ok(())
    }

    fn add(&mut self, source: &RuleText, rule: Checked<Rule>) {
        let outcome = rule.map(|rule| self.set.rules.push(rule));
        self.note(source, outcome);
    }

    fn note(&mut self, source: &RuleText, outcome: Checked<()>) {
        if let Err(problem) = outcome {
            self.diagnostics.add(source, problem);
        }
    }
}

fn as_table<'t>(source: &'t RuleText, value: &'t Spanned<DeValue<'t>>, header: &str) -> Checked<TomlTable<'t>> {
    let span = value.span();
    match value.get_ref() {
        DeValue::Table(entries) => Ok(TomlTable { source, entries, span }),
        _ => Err(Problem::new(span, "expected a table").help(format!("begin it with the line `{header}`"))),
    }
}

fn open_pack(name: &str) -> Checked<RuleText> {
    match PACKS.iter().find(|(known, _)| *known == name) {
        Some((_, text)) => Ok(RuleText::new(format!("{PREFIX}{name}"), text, Path::new(""))),
        None => Err(Problem::unknown(0..0, "pack", name, &Vec::from_iter(PACKS.iter().map(|(known, _)| *known)))),
    }
}

fn unreadable(path: &Path, cause: &io::Error) -> Problem {
    let problem = Problem::new(0..0, format!("cannot read {}: {cause}", path.display()));
    if cause.kind() != io::ErrorKind::NotFound {
        return problem;
    }
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    if PACKS.iter().any(|(pack, _)| *pack == name) {
        return problem.help(format!("did you mean `{PREFIX}{name}`?"));
    }
    let neighbours = path.with_file_name(".").read_dir().into_iter().flatten().flatten();
    let neighbours = Vec::from_iter(neighbours.filter_map(|entry| entry.file_name().into_string().ok()));
    problem.help(did_you_mean(&name, neighbours.iter().map(String::as_str)))
}
