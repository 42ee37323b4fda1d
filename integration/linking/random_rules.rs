//! Random rules that change the shapes of a random program's classes.

use proptest::prelude::RngExt;
use proptest::test_runner::TestRng;

use super::random_program::{Program, VISIBILITIES, pick};

pub struct Rule {
    /// What it does, for the counts.
    pub kind: &'static str,
    /// Its keys, as an inline table has them.
    pub keys: String,
}

impl Rule {
    /// Whether it is meant to change which method a call runs.
    pub fn may_change_results(&self) -> bool {
        matches!(self.kind, "remove a member" | "implements" | "redirect to a subclass")
    }
}

pub fn random_rules(program: &Program, random: &mut TestRng) -> Vec<Rule> {
    let mut rules = Vec::new();
    let count = pick(random, &[1, 1, 1, 2, 2, 3]);
    while rules.len() < count {
        rules.extend(random_rule(program, random));
    }
    rules
}

/// `None` if the program has nothing for the kind of rule that was drawn.
fn random_rule(program: &Program, random: &mut TestRng) -> Option<Rule> {
    let [position, other] = [(); 2].map(|()| random.random_range(0..program.types.len()));
    let (own, other_name) = (&program.types[position], &program.types[other].name);
    let class = format!("class = '{}'", own.name);
    let member = own.members.get(random.random_range(0..6)).map(|member| {
        let owner = pick(random, &[&*own.name, &own.name, &format!("{}+", own.name), &format!("{}.**", own.package)])
            .to_owned();
        format!("{} = '{owner}::{}'", if member.is_field() { "field" } else { "method" }, member.name)
    });
    let top_level = Some(&own.name).filter(|name| !name.contains('$'));
    let (kind, keys) = match random.random_range(0..14) {
        0..3 => ("member visibility", format!("{}, access = '{}'", member?, pick(random, &VISIBILITIES))),
        3 => (
            "member finality",
            format!("{}, access = '{}'", member?, pick(random, &["final", "!final", "public final"])),
        ),
        4 | 5 => {
            let flags = pick(random, &["public", "package", "package", "final", "abstract", "public !final !sealed"]);
            ("class flags", format!("{class}, access = '{flags}'"))
        }
        6 | 7 => ("remove a member", format!("{}, remove = true", member?)),
        8 if position + 2 >= program.types.len() => ("remove a class", format!("{class}, remove = true")),
        9 => {
            let (_, simple) = top_level?.split_once('.')?;
            ("move a class", format!("{class}, rename = '{}.{simple}x'", pick(random, &["a", "b", "c"])))
        }
        10 => (
            "move a package",
            format!("class = '{}.**', rename = '{}.**'", own.package, pick(random, &["a", "b", "c"])),
        ),
        11 if program.types[other].is_interface => ("implements", format!("{class}, implements = '{other_name}'")),
        12 if other != position && !own.is_interface && program.lineage(other).contains(&position) => {
            ("redirect to a subclass", format!("new = '{}', redirect = '{other_name}', optional = true", own.name))
        }
        13 if !own.is_interface => {
            let name = format!("{}.T{}", pick(random, &["a", "b"]), 90 + position);
            let redirect = format!("new = '{}', redirect = '{name}', optional = true", own.name);
            ("redirect to a subclass", format!("{class}, subclass = '{name}' }},\n{{ {redirect}"))
        }
        _ => return None,
    };
    Some(Rule { kind, keys })
}
