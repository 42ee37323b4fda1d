//! The `time` action: count and time each call. `Timing.java` is the other half.

use schemars::JsonSchema;
use serde::Deserialize;

use crate::Result;
use crate::classfile::VerificationType;
use crate::code::{Coder, KnownMethod, Local};
use crate::edit::Advice;
use crate::select::{Match, Targets};
use crate::weave::keys::{Keys, Mistake, Toggle};
use crate::weave::probes::declared::SourceSignature;
use crate::weave::probes::probed::each_probed;
use crate::weave::probes::suspend::{self, Suspend};
use crate::weave::{Action, ClassPlan, Mark, Selection, Severity};

const TIMING: &str = "dev/classweave/runtime/Timing";
const BEGINS: &str = "(Ljava/lang/String;Ljava/lang/String;Ljava/lang/String;)Ljava/lang/Object;";
static ENTER: KnownMethod = KnownMethod::new(TIMING, "enter", BEGINS);
static COUNT: KnownMethod = KnownMethod::new(TIMING, "count", BEGINS);
static START: KnownMethod = KnownMethod::new(TIMING, "start", "(Ljava/lang/Object;)Ljava/lang/Object;");
static TRACE: KnownMethod = KnownMethod::new(TIMING, "trace", "(Ljava/lang/Object;)V");
static EXIT: KnownMethod = KnownMethod::new(TIMING, "exit", "(Ljava/lang/Object;)V");
static EXIT_WITH_LIMIT: KnownMethod = KnownMethod::new(TIMING, "exit", "(Ljava/lang/Object;J)V");

const SUSPENSION: &str = "dev/classweave/runtime/TimedSuspension";
static BEGIN_CALL: KnownMethod = KnownMethod::new(
    SUSPENSION,
    "begin",
    "(Ljava/lang/String;Ljava/lang/String;Ljava/lang/String;JZ)Ldev/classweave/runtime/Suspension;",
);
static RUN: KnownMethod =
    KnownMethod::new(SUSPENSION, "run", "(Ldev/classweave/runtime/Suspension;)Ljava/lang/Object;");

#[derive(Deserialize, JsonSchema)]
pub struct TimeKeys {
    /// Count and time each call. The results are a table on stderr at exit, or the file -Dclassweave.profile names.
    time: Toggle<TimeOptions>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
struct TimeOptions {
    /// Log each call that takes longer than this, such as "16ms". The units are ns, us, ms, s and min.
    #[schemars(with = "Option<String>")]
    slower_than: Option<Nanos>,
    /// Mark each call on a timeline: a file that Perfetto opens, or on Android the system trace.
    trace: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(try_from = "String")]
struct Nanos(i64);

impl TryFrom<String> for Nanos {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let (number, unit) = text.split_at(text.find(char::is_alphabetic).unwrap_or(text.len()));
        let scale = match unit.trim().to_lowercase().as_str() {
            "ns" => Some(1.0),
            "us" | "µs" | "μs" => Some(1e3),
            "ms" => Some(1e6),
            "s" => Some(1e9),
            "min" => Some(60e9),
            _ => None,
        };
        match (number.trim().parse::<f64>(), scale) {
            (Ok(number), Some(scale)) if number >= 0.0 => Ok(Self((number * scale).round() as i64)),
            _ => Err(format!("{text:?} is not a duration: write a number and ns, us, ms, s or min, as in \"16ms\"")),
        }
    }
}

impl Keys for TimeKeys {
    const KEYS: &[&str] = &["time"];
    const TARGETS: Targets = Targets::METHOD;

    fn into_action(self, _: Targets) -> Result<Option<Box<dyn Action>>, Mistake> {
        Ok(self.time.0.map(|options| Box::new(Time { options, mark: Mark::new("time") }) as _))
    }
}

struct Time {
    options: TimeOptions,
    mark: Mark,
}

impl Action for Time {
    fn name(&self) -> &'static str {
        "time"
    }

    fn observes(&self) -> bool {
        true
    }

    fn inserts_code(&self) -> bool {
        true
    }

    fn advise(&self, plan: &mut ClassPlan<'_>, matches: &[Match]) -> Result<()> {
        let later = later_options(plan);
        each_probed(plan, matches, |plan, method, declared| {
            let wanted = later.iter().filter(|(at, _)| *at == method).map(|(_, options)| *options);
            let Some(mut advice) = plan.advise(method, &self.mark)? else {
                self.options.warn_unless_recorded(plan, method);
                return Ok(());
            };
            let options = wanted.clone().fold(self.options, TimeOptions::with);
            match declared.suspend.filter(|suspend| suspend.can_suspend()) {
                Some(suspend) => options.weave_suspend(&mut advice, declared, suspend),
                None => options.weave(&mut advice, declared),
            }
            wanted.chain([self.options]).for_each(|options| options.record(plan, method));
            Ok(())
        });
        Ok(())
    }
}

/// What later rules ask of this class's methods. A method gets one timer, which does what all of them ask.
fn later_options(plan: &ClassPlan<'_>) -> Vec<(usize, TimeOptions)> {
    let mut wanted = Vec::new();
    for Selection { rule, action, matches } in plan.selections::<Time>() {
        if rule > plan.rule && action.options != TimeOptions::default() {
            wanted.extend(matches.iter().filter_map(|matched| match *matched {
                Match::Method(method) => Some((plan.subject.implementation(method)?, action.options)),
                Match::Lambda(lambda) => Some((lambda.body?, action.options)),
                _ => None,
            }));
        }
    }
    wanted
}

impl TimeOptions {
    fn with(self, other: Self) -> Self {
        Self {
            slower_than: self.slower_than.into_iter().chain(other.slower_than).min(),
            trace: self.trace || other.trace,
        }
    }

    fn records(self) -> impl Iterator<Item = Mark> {
        let slow = self.slower_than.map(|Nanos(limit)| Mark::new(&format!("time slower-than {limit}")));
        slow.into_iter().chain(self.trace.then(|| Mark::new("time trace")))
    }

    fn record(self, plan: &mut ClassPlan<'_>, method: usize) {
        for record in self.records() {
            if !plan.has_mark(method, &record) {
                plan.add_mark(method, &record);
            }
        }
    }

    fn warn_unless_recorded(self, plan: &mut ClassPlan<'_>, method: usize) {
        if !self.records().all(|record| plan.has_mark(method, &record)) {
            let reason = "the input has a timer there already, which keeps the options that it was woven with";
            plan.note(Severity::Skipped, plan.describe_method(method), reason);
        }
    }

    fn weave(self, advice: &mut Advice<'_, '_>, method: &SourceSignature<'_>) {
        let token = new_token(advice);
        let mut entry = advice.entry();
        method.push_signature(&mut entry);
        if method.member.is_constructor() {
            entry.call(&COUNT).store(token);
            advice.begin().load(token).call(&START).store(token);
        } else {
            entry.call(&ENTER).store(token);
        }
        if self.trace {
            advice.begin().load(token).call(&TRACE);
        }
        self.exit(&mut advice.on_return(), token);
        self.exit(&mut advice.on_throw(), token);
    }

    fn exit(self, code: &mut Coder<'_, '_>, token: Local) {
        match self.slower_than {
            Some(Nanos(limit)) => code.load(token).long(limit).call(&EXIT_WITH_LIMIT),
            None => code.load(token).call(&EXIT),
        };
    }

    fn weave_suspend(self, advice: &mut Advice<'_, '_>, method: &SourceSignature<'_>, suspend: Suspend) {
        let call = suspend.follow(advice, &method.key("time"), |code| {
            method.push_signature(code);
            code.long(self.slower_than.map_or(i64::MAX, |Nanos(limit)| limit)).int(self.trace.into()).call(&BEGIN_CALL);
        });
        let token = new_token(advice);
        advice.begin().load(call).call(&RUN).store(token);
        advice.on_return().load(token).call(&EXIT);
        advice.on_throw().load(token).call(&EXIT);
        suspend::observe_end(advice, call);
    }
}

fn new_token(advice: &mut Advice<'_, '_>) -> Local {
    let object = advice.pool.add_known_class("java/lang/Object");
    advice.local(VerificationType::Object(object))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn durations_are_read_as_people_type_them() {
        let read = |text: &str| Nanos::try_from(text.to_owned()).ok().map(|Nanos(nanos)| nanos);
        for (text, nanos) in [("16ms", 16_000_000), (" 1.5 S ", 1_500_000_000), ("2µs", 2_000), ("0ns", 0)] {
            assert_eq!(read(text), Some(nanos), "{text}");
        }
        for text in ["", "16", "ms", "-1ms", "1m", "infs", "1 s 5 ms"] {
            assert_eq!(read(text), None, "{text}");
        }
    }
}
