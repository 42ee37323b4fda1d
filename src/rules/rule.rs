//! One `[[rule]]` table, checked and turned into a rule.

use globset::{GlobBuilder, GlobMatcher};
use serde::Deserialize;

use super::diagnostic::{Checked, Problem, either};
use super::keys::{KEYS, action_keys, rule_keys};
use super::schema::option_owner;
use super::table::TomlTable;
use crate::actions::KINDS;
use crate::error::{SyntaxError, did_you_mean};
use crate::select::{DefaultStubs, Query, Selector, Target, Targets};
use crate::weave::keys::{KeySet, OneOrMany};
use crate::weave::{Action, Rule};

pub(super) fn read(table: &TomlTable<'_>) -> Checked<Rule> {
    check_keys_are_known(table)?;
    // An empty list could be taken for "all" or for "none", except where it leaves things out.
    if let Some(key) = KEYS.iter().map(|key| key.name).find(|&key| key != "except" && table.is_empty_list(key)) {
        return Err(Problem::new(table.value_span(key), format!("the list for `{key}` is empty")));
    }
    let mut query = query(table)?;
    let actions = actions(table, &query)?;
    if actions.iter().any(|action| matches!(action.name(), "forbid" | "remove")) {
        query.default_stubs = DefaultStubs::Same;
    }
    query.forbids = actions.iter().any(|action| action.name() == "forbid");
    let (optional, expect) = (table.get("optional")?.unwrap_or(false), table.get("expect")?);
    if optional && expect.is_some() {
        let problem = Problem::new(table.key_span("optional"), "`optional` and `expect` contradict each other");
        return Err(problem.help("remove one of them: `expect` already says how many matches there must be".to_owned()));
    }
    Ok(Rule {
        name: table.get("name")?.unwrap_or_else(|| query.targets[0].1.to_string()),
        origin: table.source.origin(table.span.start),
        query,
        actions,
        optional,
        expect,
        production: table.get("production")?.unwrap_or(false),
        variants: table.parsed("variants", |name| Ok(name.to_owned()))?,
        fingerprint: fingerprint(table)?,
    })
}

fn check_keys_are_known(table: &TomlTable<'_>) -> Checked<()> {
    let Some((key, span)) = table.keys().into_iter().find(|(key, _)| rule_keys().all(|known| known != *key)) else {
        return Ok(());
    };
    let help = match key {
        "import" => Some("`import` goes at the top of the file, before the first `[[rule]]`".to_owned()),
        "exclude" => Some("did you mean `except`?".to_owned()),
        _ if let Some(action) = option_owner(key) => {
            Some(format!("it is an option of `{action}`: `{action} = {{ {key} = … }}`"))
        }
        _ => did_you_mean(key, rule_keys()),
    };
    let help = help.unwrap_or_else(|| "`classweave schema` describes every key".to_owned());
    Err(Problem::new(span, format!("unknown key `{key}` in a rule")).help(help))
}

fn query(table: &TomlTable<'_>) -> Checked<Query> {
    let mut targets = Vec::new();
    for target in Target::ALL {
        targets.extend(table.parsed(target.key(), |text| Ok((target, target.parse(text)?)))?);
    }
    let query = Query {
        targets,
        except: table.parsed("except", Selector::parse)?,
        within: table.parsed("in", Selector::parse)?,
        from: input_names(table)?,
        calls: table.parsed("calls", Selector::parse)?,
        has: table.get::<OneOrMany<_>>("has")?.unwrap_or_default().0,
        skips_trivial: table.get("trivial")? == Some(false),
        ..Query::default()
    };
    if query.targets.is_empty() {
        let help = format!("add {}", target_keys(Targets::all()));
        return Err(Problem::new(table.span.clone(), "this rule has no target").help(help));
    }
    for key in KEYS.iter().filter(|key| table.has(key.name)) {
        check_targets(table, key.name, key.targets, query.kinds())?;
    }
    Ok(query)
}

fn input_names(table: &TomlTable<'_>) -> Checked<Vec<GlobMatcher>> {
    table.parsed("from", |text| {
        let mistake = |message: String| SyntaxError { span: 0..text.len(), message, help: None };
        if text.contains(['/', '\\']) {
            return Err(mistake(
                "`from` is matched against an input's file name only, so it cannot contain a directory".to_owned(),
            ));
        }
        let glob = GlobBuilder::new(text).build().map_err(|error| mistake(format!("bad glob: {}", error.kind())))?;
        Ok(glob.compile_matcher())
    })
}

fn actions(table: &TomlTable<'_>, query: &Query) -> Checked<Vec<Box<dyn Action>>> {
    // `returns` is an action only in a rule where no other action reads it.
    let is_read = |key| KINDS.iter().any(|kind| kind.shared.contains(&key) && kind.keys.iter().any(|it| table.has(it)));
    let written = |kind: &KeySet| kind.keys.iter().copied().find(|&key| table.has(key) && !is_read(key));
    for shared in KINDS.iter().flat_map(|kind| kind.shared).filter(|key| table.has(key)) {
        if action_keys().any(|key| key == *shared) {
            continue;
        }
        let readers = Vec::from_iter(KINDS.iter().filter(|kind| kind.shared.contains(shared)));
        if !readers.iter().any(|kind| written(kind).is_some()) {
            let keys = Vec::from_iter(readers.iter().flat_map(|kind| kind.keys).copied());
            return Err(Problem::new(
                table.key_span(shared),
                format!("`{shared}` needs {} in the same rule", either(&keys)),
            ));
        }
    }
    if !action_keys().any(|key| table.has(key)) {
        let help = format!("add {}", either(&Vec::from_iter(action_keys())));
        return Err(Problem::new(table.span.clone(), "this rule has no action").help(help));
    }
    let mut actions = Vec::new();
    for (kind, key) in KINDS.iter().filter_map(|kind| Some((kind, written(kind)?))) {
        check_targets(table, key, kind.targets, query.kinds())?;
        let built = (kind.read)(table.part(|key| kind.keys.contains(&key) || kind.shared.contains(&key)), query)?;
        actions.extend(built.map_err(|mistake| Problem::new(table.value_span(mistake.key), mistake.message))?);
    }
    Ok(actions)
}

/// A key must suit every target of its rule, or it would be ignored for some.
fn check_targets(table: &TomlTable<'_>, key: &str, suited: Targets, targets: Targets) -> Checked<()> {
    let Some(target) = targets.difference(suited).each().next() else { return Ok(()) };
    let problem = Problem::new(table.key_span(key), format!("`{key}` does not apply to the target `{}`", target.key()));
    Err(problem.help(format!("it applies to {}", target_keys(suited))))
}

fn target_keys(targets: Targets) -> String {
    either(&Vec::from_iter(targets.each().map(Target::key)))
}

/// A digest of the rule's values, which comments, spacing and its name do not affect.
fn fingerprint(table: &TomlTable<'_>) -> Checked<[u8; 32]> {
    let values = toml::Table::deserialize(table.part(|key| key != "name"))?;
    Ok(blake3::hash(values.to_string().as_bytes()).into())
}
