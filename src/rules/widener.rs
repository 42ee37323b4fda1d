//! Fabric's access wideners and class tweakers.

use super::access_file::{Agreements, Aim, LineWord, WordLine, lines};
use super::diagnostic::{Checked, Problem};
use super::source::RuleText;
use crate::actions::access::{Access, FlagChange};
use crate::actions::implements::Implements;
use crate::weave::Rule;

const HEADER: &str = "accessWidener v2 NAMESPACE";
const VERBS: [&str; 3] = ["accessible", "extendable", "mutable"];

/// The versions of the format. Each includes the one before.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Level {
    Widener1,
    Widener2,
    Tweaker,
}

/// A rule or a mistake for each entry.
pub(super) fn read(source: &RuleText, agreements: &mut Agreements) -> Vec<Checked<Rule>> {
    let mut lines = lines(source);
    match lines.next().ok_or_else(|| no_header(0..0)).and_then(|line| header(&line, agreements)) {
        Ok(level) => lines.map(|line| entry(&line, level)).collect(),
        Err(problem) => vec![Err(problem)],
    }
}

fn no_header(span: std::ops::Range<usize>) -> Problem {
    Problem::new(span, "an access widener must begin with a header").help(format!("the form is `{HEADER}`"))
}

fn header(line: &WordLine<'_>, agreements: &mut Agreements) -> Checked<Level> {
    let is_tweaker = line.words[0].text.eq_ignore_ascii_case("classTweaker");
    if !is_tweaker && !line.words[0].text.eq_ignore_ascii_case("accessWidener") {
        return Err(no_header(line.words[0].span()));
    }
    let [_, version, namespace] = line.exactly(HEADER)?;
    let (agreed, origin) = agreements.namespace.get_or_insert_with(|| (namespace.text.to_owned(), line.origin()));
    if agreed != namespace.text {
        let problem = Problem::new(namespace.span(), "all access wideners must use one namespace");
        return Err(problem.help(format!("{origin} uses `{agreed}`")));
    }
    match &*version.text.to_ascii_lowercase() {
        "v1" | "v2" if is_tweaker => Ok(Level::Tweaker),
        "v1" => Ok(Level::Widener1),
        "v2" => Ok(Level::Widener2),
        _ => Err(Problem::new(version.span(), format!("unknown version `{}`", version.text))
            .help("expected `v1` or `v2`".to_owned())),
    }
}

fn entry(line: &WordLine<'_>, level: Level) -> Checked<Rule> {
    let first = line.words[0];
    let verb = first.text.to_ascii_lowercase();
    let refuse = |message: &str| Problem::new(first.span(), message);
    // `transitive-` tells build tools to hand an entry on to dependent projects. It changes no bytes.
    let verb = match verb.strip_prefix("transitive-") {
        Some(_) if level == Level::Widener1 => return Err(refuse("`transitive-` needs the header `accessWidener v2`")),
        plain => plain.unwrap_or(&verb),
    };
    match verb {
        "extend-enum" => {
            let help = "it only declares a constant that Mixin adds at run time; remove the line".to_owned();
            Err(refuse("classweave does not apply `extend-enum`").help(help))
        }
        "inject-interface" if level < Level::Tweaker => {
            Err(refuse("`inject-interface` needs the header `classTweaker v1`"))
        }
        "inject-interface" => inject_interface(line),
        _ if VERBS.contains(&verb) => {
            let [accessible, extendable, mutable] = VERBS.map(|known| known == verb);
            line.rule(aim(line, verb)?, Box::new(Access(FlagChange::Widener { accessible, extendable, mutable })))
        }
        _ => Err(Problem::unknown(first.span(), "access", verb, &VERBS)),
    }
}

fn aim(line: &WordLine<'_>, verb: &str) -> Checked<Aim> {
    let kind = line.words.get(1).copied().unwrap_or(LineWord { text: "class", ..line.words[0] });
    match (&*kind.text.to_ascii_lowercase(), verb) {
        (kind @ ("class" | "method"), "mutable") | (kind @ "field", "extendable") => {
            let problem = Problem::new(line.words[0].span(), format!("a {kind} cannot be made {verb}"));
            Err(problem.help(format!("did you mean `{}`?", if kind == "field" { "mutable" } else { "extendable" })))
        }
        ("class", _) => Aim::class(line.exactly::<3>(&format!("{verb} class CLASS"))?[2]),
        ("method", _) => {
            let [.., class, name, descriptor] = line.exactly::<5>(&format!("{verb} method CLASS NAME DESCRIPTOR"))?;
            Aim::method(class, name, descriptor)
        }
        ("field", _) => {
            let [.., class, name, descriptor] = line.exactly::<5>(&format!("{verb} field CLASS NAME DESCRIPTOR"))?;
            Aim::field(class, name, Some(descriptor))
        }
        _ => Err(Problem::unknown(kind.span(), "kind", kind.text, &["class", "method", "field"])),
    }
}

fn inject_interface(line: &WordLine<'_>) -> Checked<Rule> {
    let [_, class, interface] = line.exactly("inject-interface CLASS INTERFACE")?;
    let action = Implements::injecting(interface.text).map_err(|cause| Problem::new(interface.span(), cause))?;
    line.rule(Aim::class(class)?, Box::new(action))
}
