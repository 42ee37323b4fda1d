//! What the actions that put code around a method share: the method as its source declares it, the values that stand
//! in for its result, and following Kotlin's suspensions.

pub mod composed;
pub mod coverage;
pub mod declared;
pub mod future;
pub mod outline;
pub mod probed;
pub mod resumable;
pub mod stand_in;
pub mod suspend;
pub mod trace;
