//! The `log` action: a line at entry and, if asked, at exit. `Log.java` is the other half.

mod fields;
mod lines;
mod redact;
mod via;

use schemars::JsonSchema;
use serde::Deserialize;

use crate::Result;
use crate::select::{Match, Targets};
use crate::weave::keys::{Keys, Mistake, Toggle};
use crate::weave::probes::probed::each_probed;
use crate::weave::{Action, ClassPlan, Mark, Severity};
use fields::{Exposure, SecretFields};
use lines::Lines;
use redact::Redact;
use via::Via;

/// A class file's strings take up to 65,535 bytes, and a character up to six of them.
const MAX_MESSAGE_CHARS: usize = 10_000;

#[derive(Deserialize, JsonSchema)]
pub struct LogKeys {
    /// Print a line when the method is entered.
    log: Toggle<LogOptions>,
}

#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
struct LogOptions {
    /// Show the arguments.
    args: bool,
    /// Print a line with the result, or with the type of the exception, when the method ends.
    result: bool,
    /// Show objects by calling their toString(). This runs application code, which may be slow or have side effects.
    to_string: bool,
    /// Parameters with names like "password" are hidden by default. List more to hide, by name or as "arg0", or give
    /// false to hide none.
    redact: Redact,
    /// A fixed line to print in place of the method's name.
    message: Option<String>,
    /// Identify the code by its source file and line, and a lambda by the method that contains it.
    source: bool,
    /// Log only the calls that a library makes from classes whose names start with this prefix, such as "lib.ui.Click".
    via: Via,
    /// Where to write the log lines.
    sink: Sink,
}

/// Where to write the log lines.
#[derive(Clone, Copy, Debug, Default, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum Sink {
    // The numbers are those of `Sinks.java`.
    /// The process's standard error, or logcat on Android.
    #[default]
    #[serde(alias = "logcat")]
    Stderr = 0,
    /// The process's standard output.
    Stdout = 1,
    /// java.util.logging, at level INFO.
    Jul = 2,
    /// SLF4J, at level INFO.
    Slf4j = 3,
}

impl Keys for LogKeys {
    const KEYS: &[&str] = &["log"];
    const TARGETS: Targets = Targets::METHOD.union(Targets::CALL);

    fn into_action(self, _: Targets) -> Result<Option<Box<dyn Action>>, Mistake> {
        let Some(options) = self.log.0 else { return Ok(None) };
        if options.message.as_ref().is_some_and(|message| message.chars().count() > MAX_MESSAGE_CHARS) {
            return Err(Mistake::new("log", format!("the message is longer than {MAX_MESSAGE_CHARS} characters")));
        }
        options.via.check().map_err(|problem| Mistake::new("log", problem))?;
        let key = format!("log {}", &blake3::hash(format!("{options:?}").as_bytes()).to_hex()[..8]);
        Ok(Some(Box::new(Log { options, mark: Mark::new(&key), key })))
    }
}

struct Log {
    options: LogOptions,
    /// Equal for two rules that print the same lines.
    key: String,
    mark: Mark,
}

impl Action for Log {
    fn name(&self) -> &'static str {
        "log"
    }

    fn observes(&self) -> bool {
        true
    }

    fn inserts_code(&self) -> bool {
        true
    }

    fn sought_words(&self) -> Vec<(&'static str, &str)> {
        self.options.redact.added().iter().map(|word| ("redact", word.as_str())).collect()
    }

    fn advise(&self, plan: &mut ClassPlan<'_>, matches: &[Match]) -> Result<()> {
        if !self.options.via.may_call(plan.class) {
            return Ok(());
        }
        let mut lacks_names = false;
        let secrets = self.options.result.then(|| SecretFields::of(plan.class, &self.options.redact));
        each_probed(plan, matches, |plan, method, declared| {
            self.options.redact.record_sightings(plan, declared);
            let exposure = match &secrets {
                Some(fields) => fields.in_result_of(plan.subject, declared, &self.options.redact)?,
                None => Exposure::Nothing,
            };
            let mut lines = Lines::new(&self.options, plan.subject, declared, exposure)?;
            if self.options.source {
                lines.place = declared.source_place(plan.subject, method)?;
            }
            if let Some(mut advice) = plan.advise(method, &self.mark)? {
                lines.weave(&mut advice, &self.key);
                lacks_names |= lines.lacks_names();
            }
            Ok(())
        });
        if lacks_names {
            let reason = "this class has no parameter names, so secrets cannot be recognised and text arguments are \
                logged as <hidden>; compile with -g or -parameters, or set redact = false";
            plan.note(Severity::Warning, plan.describe_class(), reason);
        }
        Ok(())
    }
}
