//! What `read` and `visit` do with each leaf.

use std::cell::RefCell;

use serde_bytes::ByteBuf;

use crate::{wire::Evidence, Float};

thread_local! {
    pub(crate) static EVIDENCE: RefCell<Evidence> = RefCell::default();
}

/// `read` adds these up and the sum is kept, so that the compiler cannot leave a read out.
#[inline(always)]
pub fn touch<T: Leaf + ?Sized>(leaf: &T) -> u64 {
    leaf.bits()
}

#[inline(never)]
pub fn report<T: Leaf + ?Sized>(leaf: &T) -> u64 {
    EVIDENCE.with_borrow_mut(|evidence| leaf.add_to(evidence));
    0
}

pub trait Leaf {
    fn bits(&self) -> u64;
    fn add_to(&self, evidence: &mut Evidence);
}

macro_rules! leaves {
    ($($type:ty),+ => |$leaf:ident, $evidence:ident| $bits:expr, $add:expr) => {$(
        impl Leaf for $type {
            #[inline(always)]
            fn bits(&self) -> u64 {
                let $leaf = self;
                $bits
            }

            fn add_to(&self, $evidence: &mut Evidence) {
                let $leaf = self;
                $add
            }
        }
    )+};
}

leaves!(bool, i8, u8, i16, u16, i32, u32, i64 => |leaf, to| *leaf as u64, to.integers.push(*leaf as i64));
leaves!(u64 => |leaf, to| *leaf, match i64::try_from(*leaf) {
    Ok(narrow) => to.integers.push(narrow),
    Err(_) => to.strings.push(leaf.to_string()),
});
leaves!(f32, f64 => |leaf, to| leaf.to_bits() as u64, to.doubles.push(*leaf as f64));
leaves!(Float => |leaf, to| leaf.0.to_bits(), to.doubles.push(leaf.0));
leaves!(str, String => |leaf, to| leaf.len() as u64, to.strings.push(leaf.to_string()));
leaves!([u8], Vec<u8>, ByteBuf => |leaf, to| leaf.len() as u64, to.blobs.push(leaf.to_vec()));
leaves!(() => |_leaf, _to| 0, ());

impl<T: Leaf + ?Sized> Leaf for &T {
    #[inline(always)]
    fn bits(&self) -> u64 {
        T::bits(self)
    }

    fn add_to(&self, evidence: &mut Evidence) {
        T::add_to(self, evidence)
    }
}
