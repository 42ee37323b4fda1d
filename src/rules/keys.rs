//! The keys of a `[[rule]]` that belong to no action: targets, filters and the rest.

use schemars::{Schema, SchemaGenerator};

use crate::actions::KINDS;
use crate::select::{Feature, Targets};
use crate::weave::keys::OneOrMany;

pub(super) struct Key {
    pub name: &'static str,
    /// A rule that has the key needs one of these targets.
    pub targets: Targets,
    pub schema: fn(&mut SchemaGenerator) -> Schema,
    pub description: &'static str,
}

const fn key<T: schemars::JsonSchema>(name: &'static str, targets: Targets, description: &'static str) -> Key {
    Key { name, targets, schema: SchemaGenerator::subschema_for::<T>, description }
}

type Strings = OneOrMany<String>;
const ANY: Targets = Targets::all();
const CODE: Targets = Targets::METHOD.union(Targets::USE_SITES);

pub(super) const KEYS: [Key; 19] = [
    key::<String>("name", ANY, "What reports and messages call the rule."),
    key::<Strings>("class", ANY, "Target: classes, such as `app.model.*`."),
    key::<Strings>("method", ANY, "Target: methods and constructors, such as `app.Repo::save*` or `app.**`."),
    key::<Strings>("field", ANY, "Target: fields, such as `app.Repo::cache`."),
    key::<Strings>("call", ANY, "Target: calls of these methods, and references to them."),
    key::<Strings>("new", ANY, "Target: the places that make objects of these classes."),
    key::<Strings>("read", ANY, "Target: reads of these fields."),
    key::<Strings>("write", ANY, "Target: writes to these fields."),
    key::<Strings>("uses", ANY, "Target: every mention of these classes, in code or in a declaration."),
    key::<Strings>("except", ANY, "Source to leave out. A class covers its nested classes, and a method its lambdas."),
    key::<Strings>("in", Targets::ANY_USE, "Only use sites in this source."),
    key::<Strings>("from", ANY, "Only inputs whose file name matches this glob, such as `okhttp-*.jar`."),
    key::<Strings>("variants", ANY, "Only when `--variant` gives one of these."),
    key::<Strings>("calls", CODE, "Only methods whose code calls one of these."),
    key::<OneOrMany<Feature>>("has", CODE, "Only methods whose code has one of these."),
    key::<bool>("trivial", CODE, "`false` leaves out getters, setters and empty methods."),
    key::<bool>("production", ANY, "Keep this rule's `log` and `time` under `--production`."),
    key::<u64>("expect", ANY, "Fail unless there are exactly this many matches."),
    key::<bool>("optional", ANY, "Let the rule match nothing."),
];

/// The keys that each give a rule an action.
pub(super) fn action_keys<'a>() -> impl Iterator<Item = &'a str> {
    KINDS.iter().flat_map(|kind| kind.keys).copied()
}

/// Every key that a rule may have.
pub(super) fn rule_keys<'a>() -> impl Iterator<Item = &'a str> {
    let shared = KINDS.iter().flat_map(|kind| kind.shared).copied();
    KEYS.iter().map(|key| key.name).chain(action_keys()).chain(shared)
}
