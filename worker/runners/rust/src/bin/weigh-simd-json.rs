fn main() {
    harness::sample::use_both::<harness::sample::Sample>(
        |value| simd_json::to_vec(value).unwrap(),
        |message| simd_json::from_slice(message).unwrap(),
    );
}
