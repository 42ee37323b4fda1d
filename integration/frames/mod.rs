//! `--frames`: computing stack map frames, and the class hierarchy that this needs.

mod awkward;
mod hierarchy;
mod libraries;
