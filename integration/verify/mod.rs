//! `classweave verify` and `run --verify`, with HotSpot as the second opinion.

mod agreement;
mod hotspot;
mod mutation;
