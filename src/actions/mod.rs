//! The actions that a rule can have. A new one is a file here and a line in [`KINDS`], which the loader and the schema read.

pub mod access;
mod forbid;
mod hooks;
pub mod implements;
mod log;
mod redirect;
mod remove;
mod rename;
mod strip_debug;
mod subclass;
mod timing;

use crate::weave::keys::Kind;

/// Every kind of action. Where one rule has several, the earlier is the outer.
pub const KINDS: &[Kind] = &[
    Kind::of::<log::LogKeys>(),
    Kind::of::<timing::TimeKeys>(),
    Kind::of::<hooks::SkipKeys>(),
    Kind::of::<hooks::GuardKeys>(),
    Kind::of::<hooks::AdviceKeys>(),
    Kind::of::<hooks::AroundKeys>(),
    Kind::of::<access::AccessKeys>(),
    Kind::of::<redirect::RedirectKeys>(),
    Kind::of::<remove::RemoveKeys>(),
    Kind::of::<forbid::ForbidKeys>(),
    Kind::of::<strip_debug::StripDebugKeys>(),
    Kind::of::<rename::RenameKeys>(),
    Kind::of::<subclass::SubclassKeys>(),
    Kind::of::<implements::ImplementsKeys>(),
];
