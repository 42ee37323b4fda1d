//! Forge's and NeoForge's access transformers.

use super::access_file::{Agreements, Aim, LineWord, WordLine, lines};
use super::diagnostic::{Checked, Problem};
use super::source::RuleText;
use crate::actions::access::{Access, FlagChange};
use crate::jvm::Visibility;
use crate::select::Target;
use crate::weave::Rule;

const FORM: &str = "public-f CLASS [FIELD | METHOD(PARAMETERS)RESULT | * | *()]";
const VISIBILITIES: [(&str, Visibility); 4] = [
    ("public", Visibility::Public),
    ("protected", Visibility::Protected),
    ("default", Visibility::Package),
    ("private", Visibility::Private),
];

/// A rule or a mistake for each entry.
pub(super) fn read(source: &RuleText, agreements: &mut Agreements) -> Vec<Checked<Rule>> {
    lines(source).map(|line| entry(&line, agreements)).collect()
}

fn entry(line: &WordLine<'_>, agreements: &mut Agreements) -> Checked<Rule> {
    let (visibility, is_final) = modifier(line.words[0])?;
    let aim = aim(line)?;
    if let Some(is_final) = is_final {
        let key = format!("{} {}", aim.target.key(), aim.selector);
        let (agreed, origin) = agreements.finality.entry(key).or_insert_with(|| (is_final, line.origin()));
        if *agreed != is_final {
            let problem = Problem::new(
                line.words[0].span(),
                "the same class or member is made both final (`+f`) and not final (`-f`)",
            );
            return Err(problem.help(format!("the other is at {origin}")));
        }
    }
    let is_wildcard = aim.selector.ends_with("::*");
    let rule = line.rule(aim, Box::new(Access(FlagChange::Transformer { visibility, is_final })))?;
    // A class need have no field, and an interface no method.
    Ok(Rule { optional: is_wildcard, ..rule })
}

fn modifier(word: LineWord<'_>) -> Checked<(Visibility, Option<bool>)> {
    let (name, suffix) = word.split_at(word.text.find(['+', '-']).unwrap_or(word.text.len()));
    let visibility = VISIBILITIES.iter().find(|(known, _)| known.eq_ignore_ascii_case(name.text));
    let visibility =
        visibility.ok_or_else(|| Problem::unknown(name.span(), "access", name.text, &VISIBILITIES.map(|it| it.0)))?;
    let is_final = match suffix.text {
        "" => None,
        "+f" | "+F" => Some(true),
        "-f" | "-F" => Some(false),
        _ => return Err(Problem::new(suffix.span(), "expected `+f` or `-f`")),
    };
    Ok((visibility.1, is_final))
}

fn aim(line: &WordLine<'_>) -> Checked<Aim> {
    let (class, member) = match line.words[..] {
        [_, class] => return Aim::class(class),
        [_, class, name, descriptor] if descriptor.text.starts_with('(') => {
            return Aim::method(class, name, descriptor);
        }
        _ => line.exactly(FORM).map(|[_, class, member]| (class, member))?,
    };
    match (member.text, member.text.find('(')) {
        ("*", _) => Aim::every(Target::Field, class),
        ("*()", _) => Aim::every(Target::Method, class),
        (_, Some(at)) => Aim::method(class, member.split_at(at).0, member.split_at(at).1),
        (_, None) => Aim::field(class, member, None),
    }
}
