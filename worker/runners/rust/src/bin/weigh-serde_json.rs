fn main() {
    harness::sample::use_both::<harness::sample::Sample>(
        |value| serde_json::to_vec(value).unwrap(),
        |message| serde_json::from_slice(message).unwrap(),
    );
}
