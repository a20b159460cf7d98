//! Fills a program's own structs from a file of MessagePack, outside any timing.
//!
//! Serde could do it, but would double the time that a program takes to compile.

use std::collections::HashMap;
use std::hash::Hash;

pub use ciborium::Value as Plain;
use serde_bytes::ByteBuf;

use crate::Float;

/// Null gives the type's zero, as an absent field must.
pub trait Load: Sized {
    fn load(plain: &Plain) -> Self;
}

pub fn parse(msgpack: &[u8]) -> Plain {
    rmp_serde::from_slice(msgpack).unwrap()
}

/// A record's fields, by key.
pub struct Fields<'a>(HashMap<&'a str, &'a Plain>);

impl<'a> Fields<'a> {
    #[inline(never)]
    pub fn of(record: &'a Plain) -> Self {
        Fields(entries(record).iter().map(|(key, item)| (key.as_text().unwrap(), item)).collect())
    }

    #[inline(never)]
    pub fn find(&self, key: &str) -> Option<&Plain> {
        self.0.get(key).copied()
    }

    #[inline(never)]
    pub fn get<T: Load>(&self, key: &str) -> T {
        T::load(self.find(key).unwrap_or(&Plain::Null))
    }

    /// `default` is MessagePack.
    #[inline(never)]
    pub fn get_or<T: Load>(&self, key: &str, default: &[u8]) -> T {
        self.find(key).map_or_else(|| T::load(&parse(default)), T::load)
    }
}

fn entries(plain: &Plain) -> &[(Plain, Plain)] {
    plain.as_map().map_or(&[], Vec::as_slice)
}

macro_rules! load {
    ($($type:ty),+ => |$plain:ident| $made:expr) => {$(
        impl Load for $type {
            #[inline(never)]
            fn load($plain: &Plain) -> Self {
                $made
            }
        }
    )+};
}

load!(i8, u8, i16, u16, i32, u32, i64, u64, f32, f64 => |plain| match *plain {
    Plain::Integer(number) => i128::from(number) as Self,
    Plain::Float(number) => number as Self,
    _ => 0 as Self,
});
load!(Float => |plain| Float(f64::load(plain)));
load!(bool => |plain| plain.as_bool().unwrap_or_default());
load!(String => |plain| plain.as_text().unwrap_or_default().into());
load!(ByteBuf => |plain| plain.as_bytes().cloned().unwrap_or_default().into());
load!(() => |_plain| ());

impl<T: Load> Load for Option<T> {
    fn load(plain: &Plain) -> Self {
        (!plain.is_null()).then(|| T::load(plain))
    }
}

impl<T: Load> Load for Box<T> {
    fn load(plain: &Plain) -> Self {
        Box::new(T::load(plain))
    }
}

impl<T: Load> Load for Vec<T> {
    #[inline(never)]
    fn load(plain: &Plain) -> Self {
        let items = plain.as_array().map_or(&[][..], Vec::as_slice);
        let mut list = Vec::with_capacity(items.len());
        for item in items {
            list.push(T::load(item));
        }
        list
    }
}

impl<K: Load + Eq + Hash, V: Load> Load for HashMap<K, V> {
    #[inline(never)]
    fn load(plain: &Plain) -> Self {
        let mut map = HashMap::new();
        for (key, item) in entries(plain) {
            map.insert(K::load(key), V::load(item));
        }
        map
    }
}
