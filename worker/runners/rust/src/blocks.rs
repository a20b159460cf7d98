//! Long arrays of numbers that travel as one little-endian block.

pub fn pack<T: Copy, const N: usize>(numbers: &[T], bytes: impl Fn(T) -> [u8; N]) -> Vec<u8> {
    numbers.iter().map(|number| bytes(*number)).collect::<Vec<_>>().into_flattened()
}

pub fn unpack<'a, T, const N: usize>(
    block: &'a [u8],
    number: impl Fn([u8; N]) -> T + 'a,
) -> impl Iterator<Item = T> + 'a {
    block.as_chunks().0.iter().map(move |bytes| number(*bytes))
}
