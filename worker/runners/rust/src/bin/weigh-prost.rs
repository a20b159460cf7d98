fn main() {
    harness::sample::use_both::<harness::wire::Case>(prost::Message::encode_to_vec, |message| {
        prost::Message::decode(&*message).unwrap()
    });
}
