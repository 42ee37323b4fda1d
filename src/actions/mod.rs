//! The actions that a rule can have. A new one is a file here and a line in [`KINDS`], which the loader and the schema read.

pub mod access;
mod annotate;
mod constant;
mod forbid;
mod hooks;
pub mod implements;
mod log;
mod mixin;
mod redirect;
mod remove;
mod rename;
mod strip_debug;
mod subclass;
mod timing;

use crate::weave::keys::KeySet;

/// Every kind of action. Where one rule has several, the earlier is the outer.
pub const KINDS: &[KeySet] = &[
    KeySet::of::<log::LogKeys>(),
    KeySet::of::<timing::TimeKeys>(),
    KeySet::of::<hooks::SkipKeys>(),
    KeySet::of::<hooks::GuardKeys>(),
    KeySet::of::<hooks::AdviceKeys>(),
    KeySet::of::<hooks::MapResultKeys>(),
    KeySet::of::<hooks::AroundKeys>(),
    KeySet::of::<access::AccessKeys>(),
    KeySet::of::<redirect::RedirectKeys>(),
    KeySet::of::<remove::RemoveKeys>(),
    KeySet::of::<hooks::StubKeys>(),
    KeySet::of::<forbid::ForbidKeys>(),
    KeySet::of::<strip_debug::StripDebugKeys>(),
    KeySet::of::<rename::RenameKeys>(),
    KeySet::of::<subclass::SubclassKeys>(),
    KeySet::of::<implements::ImplementsKeys>(),
    KeySet::of::<mixin::MixinKeys>(),
    KeySet::of::<constant::ConstantKeys>(),
    KeySet::of::<annotate::AnnotateKeys>(),
];
