//! Options that several subcommands share.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use clap::Args;

use crate::error::SyntaxError;
use crate::explain::misspelt_variant;
use crate::jvm::ClassPath;
use crate::rules::{self, RuleSet, RunTable};
use crate::select::Target;
use crate::weave::{Rule, WeaveOptions};
use crate::{Error, Result};

/// Which rules apply.
#[derive(Args, Clone, Debug, Default)]
#[command(next_help_heading = "Rules")]
pub struct RuleArgs {
    /// Read rules from this file; may be repeated [default: classweave.toml, unless --time or --log is given]
    #[arg(short, long = "rules", value_name = "FILE")]
    rules: Vec<PathBuf>,

    /// Time these methods, such as 'com.example.**'; may be repeated
    #[arg(long, value_name = "SELECTOR", value_parser = method_selector, conflicts_with = "production")]
    time: Vec<String>,

    /// Log each call of these methods, such as 'com.example.Shop::checkout'; may be repeated
    #[arg(long, value_name = "SELECTOR", value_parser = method_selector, conflicts_with = "production")]
    log: Vec<String>,

    /// Also apply the rules that have this name in their `variants`, such as debug; may be repeated
    #[arg(long = "variant", value_name = "NAME")]
    pub variants: Vec<String>,

    /// Turn off `log` and `time`, except in rules that say `production = true`
    #[arg(long)]
    pub production: bool,
}

fn method_selector(text: &str) -> Result<String, SyntaxError> {
    Target::Method.parse(text).map(|_| text.to_owned())
}

impl RuleArgs {
    /// Whether the command line names no rules.
    pub fn is_default(&self) -> bool {
        self.rules.is_empty() && self.time.is_empty() && self.log.is_empty()
    }

    /// The rule files to read.
    pub fn files(&self) -> Vec<PathBuf> {
        if self.is_default() { vec!["classweave.toml".into()] } else { self.rules.clone() }
    }

    pub fn load(&self) -> Result<RuleSet> {
        self.add_probes(rules::load(&self.files())?)
    }

    /// Adds a rule for each `--log` and `--time` to those of the files.
    pub fn add_probes(&self, mut set: RuleSet) -> Result<RuleSet> {
        for (action, selectors) in [("log", &self.log), ("time", &self.time)] {
            if selectors.is_empty() {
                continue;
            }
            // One rule to a line, so that messages call the second selector `--time:2`.
            let rule = |selector: &String| {
                let quoted = serde_json::Value::from(selector.as_str());
                format!("{{ method = {quoted}, {action} = true, production = true }}")
            };
            let text = format!("rule = [{}]", Vec::from_iter(selectors.iter().map(rule)).join(",\n"));
            set.rules.extend(rules::load_text(Path::new(&format!("--{action}")), &text)?.rules);
        }
        Ok(set)
    }

    /// These options, with the `[run]` table's for what they leave out.
    pub fn weave_options(&self, table: &RunTable) -> WeaveOptions {
        WeaveOptions {
            variants: table.variants_or(self.variants.clone()),
            production: self.production || table.production == Some(true),
            frames: table.frames.unwrap_or_default(),
            verify: table.verify == Some(true),
        }
    }
}

/// Refuses a variant that is a slip away from the one that was meant. A build tool that names the variants itself gives
/// all that are `declared`, and then it is the rules that may have the slip.
pub fn check_variants(rules: &[Rule], chosen: &[String], declared: &[String]) -> Result<()> {
    if declared.is_empty() {
        let known = Vec::from_iter(rules.iter().flat_map(|rule| &rule.variants).filter(|name| !chosen.contains(name)));
        let unknown = chosen.iter().filter(|name| !rules.iter().any(|rule| rule.variants.contains(name)));
        if let Some((written, meant)) = misspelt_variant(unknown, &known) {
            let message = format!("no rule has the variant {written:?}; did you mean {meant:?}?");
            return Err(Error::usage(message));
        }
    }
    for rule in rules {
        if let Some((written, meant)) = misspelt_variant(&rule.variants, &Vec::from_iter(declared)) {
            return Err(Error::refused(format!(
                "{rule}: the project has no variant {written:?}; did you mean {meant:?}?"
            )));
        }
    }
    Ok(())
}

/// Where classes that are not inputs are found.
#[derive(Args, Clone, Debug, Default)]
#[command(next_help_heading = "Other classes")]
pub(super) struct ClassPathArgs {
    /// The inputs' dependencies, written as for `java -cp`; they are read but not changed; may be repeated
    #[arg(long, value_name = "PATHS", visible_alias = "class-path")]
    pub classpath: Vec<OsString>,

    /// The JDK to read the Java standard library from [default: JAVA_HOME, then the `java` on PATH]
    #[arg(long, value_name = "HOME")]
    pub jdk: Option<PathBuf>,

    /// Read the standard library from these files instead of a JDK, such as android.jar
    #[arg(long, value_name = "PATHS", conflicts_with = "jdk")]
    pub boot_classpath: Vec<OsString>,
}

impl From<ClassPathArgs> for ClassPath {
    fn from(ClassPathArgs { classpath, jdk, boot_classpath }: ClassPathArgs) -> Self {
        Self { classpath, jdk, boot_classpath }
    }
}
