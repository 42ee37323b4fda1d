//! The value of `access`, such as `"public !final"`.

use serde::Deserialize;

use crate::classfile::Flags;
use crate::error::did_you_mean;
use crate::jvm::Visibility;
use crate::select::Targets;

/// Each flag that can be set or cleared, and what can have it. Some share a bit.
const FLAGS: [(&str, Flags, Targets); 10] = [
    ("final", Flags::FINAL, Targets::CLASS.union(Targets::METHOD).union(Targets::FIELD)),
    ("synthetic", Flags::SYNTHETIC, Targets::CLASS.union(Targets::METHOD).union(Targets::FIELD)),
    ("static", Flags::STATIC, Targets::CLASS.union(Targets::METHOD).union(Targets::FIELD)),
    ("abstract", Flags::ABSTRACT, Targets::CLASS.union(Targets::METHOD)),
    ("synchronized", Flags::SYNCHRONIZED, Targets::METHOD),
    ("native", Flags::NATIVE, Targets::METHOD),
    ("varargs", Flags::VARARGS, Targets::METHOD),
    ("bridge", Flags::BRIDGE, Targets::METHOD),
    ("volatile", Flags::VOLATILE, Targets::FIELD),
    ("transient", Flags::TRANSIENT, Targets::FIELD),
];

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(try_from = "String")]
pub struct Words {
    pub visibility: Option<Visibility>,
    pub set: Flags,
    pub clear: Flags,
    pub unseals: bool,
    /// The words that were used, each with what can have it.
    used: Vec<(&'static str, Targets)>,
}

impl TryFrom<String> for Words {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let text = text.to_lowercase();
        let (mut words, mut clears) = (Self::default(), false);
        for word in text.split_inclusive('!').flat_map(|part| part.split([' ', '\t', '\r', '\n', ','])) {
            let name = word.trim_end_matches('!');
            if !name.is_empty() {
                words.add(name, std::mem::take(&mut clears))?;
            }
            clears |= word.ends_with('!');
        }
        if clears || (words.visibility.is_none() && words.used.is_empty()) {
            return Err("expected flags, such as \"public !final\"".into());
        }
        Ok(words)
    }
}

impl Words {
    fn add(&mut self, word: &str, clears: bool) -> Result<(), String> {
        if let Some(visibility) = Visibility::ALL.into_iter().find(|visibility| visibility.word() == word) {
            return match self.visibility.replace(visibility) {
                _ if clears => Err(format!(
                    "`!{word}` does not say which visibility to use instead; name the visibility that you want"
                )),
                Some(other) if other != visibility => {
                    Err(format!("nothing can be both `{}` and `{word}`", other.word()))
                }
                _ => Ok(()),
            };
        }
        if word == "sealed" {
            self.unseals = true;
            self.used.push(("sealed", Targets::CLASS));
            return if clears {
                Ok(())
            } else {
                Err("`sealed` cannot be added to a class; it can only be removed, with `!sealed`".into())
            };
        }
        let Some(&(word, flag, targets)) = FLAGS.iter().find(|(name, ..)| *name == word) else {
            let known =
                Visibility::ALL.map(Visibility::word).into_iter().chain(FLAGS.map(|(name, ..)| name)).chain(["sealed"]);
            return Err(match did_you_mean(word, known.clone()) {
                Some(near) => format!("`{word}` is not a flag; {near}"),
                None => format!("`{word}` is not a flag; the flags are {}", known.collect::<Vec<_>>().join(", ")),
            });
        };
        self.used.push((word, targets));
        let changed = if clears { &mut self.clear } else { &mut self.set };
        *changed = changed.with(flag);
        if self.set.has(self.clear) { Err(format!("`{word}` is both set and cleared")) } else { Ok(()) }
    }

    /// Fails if a word means nothing on one of the rule's kinds of target.
    pub fn check_targets(&self, targets: Targets) -> Result<(), String> {
        for (kind, target) in [("class", Targets::CLASS), ("method", Targets::METHOD), ("field", Targets::FIELD)] {
            if let Some((word, _)) =
                self.used.iter().find(|(_, allowed)| targets.contains(target) && !allowed.contains(target))
            {
                return Err(format!("the flag `{word}` does not apply to a {kind}"));
            }
        }
        Ok(())
    }
}
