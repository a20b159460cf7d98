//! What the `weigh-` programs share. Each writes and reads one small message with its library,
//! and its size beyond that of `weigh-nothing` is the library's.

use std::hint::black_box;

use serde::{Deserialize, Serialize};

#[derive(Default, Serialize, Deserialize)]
pub struct Sample {
    pub name: String,
    pub numbers: Vec<i64>,
    pub ratio: Option<f64>,
}

pub fn use_both<T: Default>(encode: impl Fn(&T) -> Vec<u8>, decode: impl Fn(&mut [u8]) -> T) {
    let mut message = black_box(encode(&black_box(T::default())));
    black_box(decode(&mut message));
}
