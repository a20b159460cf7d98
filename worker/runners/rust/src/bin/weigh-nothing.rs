fn main() {
    harness::sample::use_both(|_| Vec::new(), |_| ());
}
