//! `classweave verify` and `run --verify`, with HotSpot as the second opinion.

mod agreement;
mod findings;
mod hotspot;
mod mutation;
mod sound;
