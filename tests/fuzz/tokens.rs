#![no_main]

libfuzzer_sys::fuzz_target!(|choices: &[u8]| iac_ls::fuzzing::exercise_tokens(choices));
