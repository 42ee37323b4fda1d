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
    key::<String>("name", ANY, "A name for the rule, used in messages and reports. The default is its first selector."),
    key::<Strings>("class", ANY, "Apply the rule to these classes, such as `app.model.*`."),
    key::<Strings>(
        "method",
        ANY,
        "Apply the rule to these methods and constructors, such as `app.Repo::save*` or `app.**`.",
    ),
    key::<Strings>("field", ANY, "Apply the rule to these fields, such as `app.Repo::cache`."),
    key::<Strings>("call", ANY, "Apply the rule to calls of these methods, and to method references to them."),
    key::<Strings>("new", ANY, "Apply the rule to the places that create objects of these classes."),
    key::<Strings>("read", ANY, "Apply the rule to the places that read these fields."),
    key::<Strings>("write", ANY, "Apply the rule to the places that write these fields."),
    key::<Strings>("uses", ANY, "Apply `forbid` to every mention of these classes, in code or in a declaration."),
    key::<Strings>(
        "except",
        ANY,
        "Classes and members to leave out. A class includes its nested classes, and a method includes its lambdas.",
    ),
    key::<Strings>(
        "in",
        Targets::ANY_USE,
        "Match only the calls and other uses that are inside these classes or methods.",
    ),
    key::<Strings>("from", ANY, "Match only in inputs whose file name matches this glob, such as `okhttp-*.jar`."),
    key::<Strings>("variants", ANY, "Apply the rule only when `--variant` gives one of these names."),
    key::<Strings>(
        "calls",
        CODE,
        "Match only methods whose own code calls one of these methods, or creates an object of one of these classes.",
    ),
    key::<OneOrMany<Feature>>("has", CODE, "Match only methods whose code has one of these features."),
    key::<bool>(
        "trivial",
        CODE,
        "Set to `false` to leave out getters, setters, empty methods and methods that only return a constant.",
    ),
    key::<bool>("production", ANY, "Keep this rule's `log` and `time` even when `--production` is given."),
    key::<u64>("expect", ANY, "Fail the run unless the rule has exactly this many matches."),
    key::<bool>("optional", ANY, "Allow the rule to match nothing, and to name classes or members that do not exist."),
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
