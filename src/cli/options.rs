//! Options that several subcommands share.

use std::ffi::OsString;
use std::path::PathBuf;

use clap::Args;

use crate::explain::misspelt_variant;
use crate::jvm::ClassPath;
use crate::rules::RunTable;
use crate::weave::{Rule, WeaveOptions};
use crate::{Error, ErrorKind, Result};

/// Which rules apply.
#[derive(Args, Clone, Debug, Default)]
#[command(next_help_heading = "Rules")]
pub struct RuleArgs {
    /// A rule file; may be repeated
    #[arg(short, long = "rules", value_name = "FILE", default_value = "classweave.toml")]
    pub rules: Vec<PathBuf>,

    /// Apply the rules whose `variants` list this name; may be repeated
    #[arg(long = "variant", value_name = "NAME")]
    pub variants: Vec<String>,

    /// Leave out `log` and `time`, except in rules that say `production = true`
    #[arg(long)]
    pub production: bool,
}

impl RuleArgs {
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
            return Err(Error::new(ErrorKind::Usage, message));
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
    /// Classes to consult and not to change, written as for `java -cp`; may be repeated
    #[arg(long, value_name = "PATHS", visible_alias = "class-path")]
    pub classpath: Vec<OsString>,

    /// The JDK that holds the platform classes [default: JAVA_HOME, then the `java` on PATH]
    #[arg(long, value_name = "HOME")]
    pub jdk: Option<PathBuf>,

    /// Platform classes to use instead of a JDK's, such as android.jar
    #[arg(long, value_name = "PATHS", conflicts_with = "jdk")]
    pub boot_classpath: Vec<OsString>,
}

impl From<ClassPathArgs> for ClassPath {
    fn from(ClassPathArgs { classpath, jdk, boot_classpath }: ClassPathArgs) -> Self {
        Self { classpath, jdk, boot_classpath }
    }
}
