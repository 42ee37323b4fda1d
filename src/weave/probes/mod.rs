//! What the actions that put code around a method share: how the method is named, and following Kotlin's suspensions.

pub mod declared;
pub mod outline;
pub mod probed;
pub mod resumable;
pub mod suspend;
pub mod trace;
