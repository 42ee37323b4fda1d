//! `classweave verify` and `run --verify`, with HotSpot as the second opinion.

mod agreement;
mod findings;
mod hotspot;
mod links;
mod mutation;
mod sound;
