//! The value of `redirect`.

use serde::Deserialize;

use crate::classfile::mutf8;
use crate::weave::keys::class_name::{ClassName, is_name};

/// `app.Pools`, or `app.Pools::fixed`, either perhaps followed by `(.., caller, site)`.
#[derive(Deserialize)]
#[serde(try_from = "String")]
pub struct Substitute {
    pub class: ClassName,
    pub method: Option<Vec<u8>>,
    pub extras: Vec<Extra>,
}

/// A string that is passed after the site's own operands.
#[derive(Clone, Copy)]
pub enum Extra {
    /// The method that holds the site.
    Caller,
    /// The member that the site uses.
    Site,
}

impl TryFrom<String> for Substitute {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let (name, arguments) = text.split_once('(').unwrap_or((&text, "..)"));
        let mut arguments = arguments.trim_end().strip_suffix(')').unwrap_or_default().split(',').map(str::trim);
        let usage = "the replacement receives the original arguments automatically, so no argument list is needed; to \
            pass more, write `(.., caller)` or `(.., site)`";
        if arguments.next() != Some("..") {
            return Err(usage.to_owned());
        }
        let extras = arguments.map(|argument| match argument {
            "caller" => Ok(Extra::Caller),
            "site" => Ok(Extra::Site),
            _ => Err(usage),
        });
        let (class, method) =
            name.split_once("::").map_or((name, None), |(class, method)| (class, Some(method.trim())));
        if method.is_some_and(|method| !is_name(method)) {
            return Err("expected a method's name after `::`, as in `app.Pools::fixed`".to_owned());
        }
        Ok(Self {
            class: class.to_owned().try_into()?,
            method: method.map(|method| mutf8::encode(method).into_owned()),
            extras: extras.collect::<Result<_, _>>()?,
        })
    }
}
