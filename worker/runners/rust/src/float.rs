//! A document may hold 10 beside 10.5, and ciborium refuses an integer where it expects an `f64`.

use serde::{de::Visitor, Deserialize, Deserializer, Serialize};

#[derive(Serialize)]
#[serde(transparent)]
pub struct Float(pub f64);

impl<'de> Deserialize<'de> for Float {
    #[inline]
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(AnyNumber).map(Float)
    }
}

struct AnyNumber;

macro_rules! accept {
    ($($method:ident($type:ty)),+) => {$(
        fn $method<E>(self, number: $type) -> Result<f64, E> {
            Ok(number as f64)
        }
    )+};
}

impl Visitor<'_> for AnyNumber {
    type Value = f64;

    fn expecting(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        out.write_str("a number")
    }

    accept!(visit_f64(f64), visit_i64(i64), visit_u64(u64), visit_i128(i128), visit_u128(u128));
}
