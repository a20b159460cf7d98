fn main() {
    harness::sample::use_both::<harness::sample::Sample>(
        |value| {
            let mut message = Vec::new();
            ciborium::into_writer(value, &mut message).unwrap();
            message
        },
        |message| ciborium::from_reader(&*message).unwrap(),
    );
}
