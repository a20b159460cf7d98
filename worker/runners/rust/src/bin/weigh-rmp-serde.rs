fn main() {
    harness::sample::use_both::<harness::sample::Sample>(
        |value| rmp_serde::to_vec_named(value).unwrap(),
        |message| rmp_serde::from_slice(message).unwrap(),
    );
}
