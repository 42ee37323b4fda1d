//! `time`: counts and times calls. This decides what each method's one timer is to do, and `timer` writes its code.

mod duration;
mod instant;
mod timer;

use std::borrow::Cow;

use schemars::JsonSchema;
use serde::Deserialize;

use crate::Result;
use crate::select::{Match, Targets};
use crate::weave::keys::{Keys, Mistake, Toggle};
use crate::weave::probes::future::is_named_future;
use crate::weave::probes::probed::each_probed;
use crate::weave::{Action, ClassPlan, Mark, Selection, Severity};
use duration::Nanos;
use instant::is_instant;
use timer::{Slots, Timer};

#[derive(Deserialize, JsonSchema)]
pub struct TimeKeys {
    /// Count and time each call. When the program exits, it prints a table to stderr, or writes a profile to the file
    /// that -Dclassweave.profile names.
    time: Toggle<TimeOptions>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
struct TimeOptions {
    /// Log each call that takes longer than this, such as "16ms". The units are ns, us, ms, s and min.
    #[schemars(with = "Option<String>")]
    slower_than: Option<Nanos>,
    /// Record each call on a timeline, in a file that Perfetto opens or, on Android, in the system trace.
    trace: bool,
    /// Time and count every call. Without this, a method that is selected only by a wildcard stops being timed if it
    /// proves too short to measure.
    exact: bool,
}

impl Keys for TimeKeys {
    const KEYS: &[&str] = &["time"];
    const TARGETS: Targets = Targets::METHOD.union(Targets::CALL);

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
        let (later, slots) = (later_options(plan)?, Slots::of(plan.class));
        let (class, is_only_timed) = (plan.class, plan.has_only::<Self>());
        for (own, matches) in self.options_for(plan, plan.rule, matches)? {
            each_probed(plan, &matches, |plan, method, declared| {
                let place = declared.made_at.map_or((method, None), |(maker, offset)| (maker, Some(offset)));
                let wanted = later.iter().filter(|(at, _)| *at == place).map(|(_, options)| *options);
                let returns_future = is_named_future(declared.method_type.result(), plan.subject.lookup)?;
                let Some(mut advice) = plan.advise(method, &self.mark)? else {
                    own.warn_unless_recorded(plan, method, place.0);
                    return Ok(());
                };
                let options = wanted.clone().fold(own, TimeOptions::with);
                let slot = (!options.exact).then(|| slots.for_method(method, declared));
                let is_plain = slot.is_some() && is_only_timed && declared.made_at.is_none();
                let is_instant = is_plain && is_instant(class, declared.member)?;
                let timer =
                    Timer { slower_than: options.slower_than, trace: options.trace, slot, is_instant, returns_future };
                timer.weave(&mut advice, declared);
                wanted.chain([own]).for_each(|options| options.record(plan, method));
                Ok(())
            });
        }
        Ok(())
    }
}

impl Time {
    /// What a rule singles out is never muted, and neither is what must report each call.
    fn options_for<'m>(
        &self,
        plan: &ClassPlan<'_>,
        rule: usize,
        matches: &'m [Match],
    ) -> Result<[(TimeOptions, Cow<'m, [Match]>); 2]> {
        let [named, others] = plan.rules.rules[rule].query.split_off_named(plan.subject, matches)?;
        let exact = self.options.exact || self.options.trace || self.options.slower_than.is_some();
        Ok([(TimeOptions { exact: true, ..self.options }, named), (TimeOptions { exact, ..self.options }, others)])
    }
}

/// The position of a method, and for a call or a method reference its offset there.
type Place = (usize, Option<u32>);

/// What later rules ask of this class's timers. A method gets one timer, which does what all of them ask.
fn later_options(plan: &ClassPlan<'_>) -> Result<Vec<(Place, TimeOptions)>> {
    let place = |matched: &Match| match matched {
        Match::Method(method) => Some((plan.subject.implementation(*method)?, None)),
        Match::Lambda(lambda) => Some(lambda.body.map_or((lambda.method, Some(lambda.offset)), |body| (body, None))),
        Match::Site(site) => Some((site.method, Some(site.offset))),
        _ => None,
    };
    let mut wanted = Vec::new();
    for Selection { rule, action, matches } in
        plan.selections::<Time>().into_iter().filter(|later| later.rule > plan.rule)
    {
        for (options, matches) in action.options_for(plan, rule, matches)? {
            if options != TimeOptions::default() {
                wanted.extend(matches.iter().filter_map(place).map(|place| (place, options)));
            }
        }
    }
    Ok(wanted)
}

impl TimeOptions {
    fn with(self, other: Self) -> Self {
        Self {
            slower_than: self.slower_than.into_iter().chain(other.slower_than).min(),
            trace: self.trace || other.trace,
            exact: self.exact || other.exact,
        }
    }

    fn records(self) -> impl Iterator<Item = Mark> {
        let slow = self.slower_than.map(|Nanos(limit)| Mark::new(&format!("time slower-than {limit}")));
        slow.into_iter()
            .chain(self.trace.then(|| Mark::new("time trace")))
            .chain(self.exact.then(|| Mark::new("time exact")))
    }

    fn record(self, plan: &mut ClassPlan<'_>, method: usize) {
        for record in self.records() {
            if !plan.has_mark(method, &record) {
                plan.add_mark(method, &record);
            }
        }
    }

    fn warn_unless_recorded(self, plan: &mut ClassPlan<'_>, method: usize, holder: usize) {
        if !self.records().all(|record| plan.has_mark(method, &record)) {
            let reason = "the input is already timed here, and keeps the `time` options that it was woven with; to \
                change them, weave the original class";
            plan.note(Severity::Skipped, plan.describe_method(holder), reason);
        }
    }
}
