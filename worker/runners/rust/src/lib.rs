//! Linked into every program. A program is a shared library, to which the runner passes requests.

pub mod blocks;
mod cases;
pub mod clock;
mod counting;
mod float;
pub mod leaves;
pub mod plain;
pub mod sample;
mod serving;
pub mod wire;

pub use cases::{Codec, Compression, Finished, Format};
pub use float::Float;
pub use serving::answer;

/// What a program exports under the name `answer`. One compiler builds both sides.
pub type Answer = fn(request: &[u8]) -> Vec<u8>;
