#![no_main]

libfuzzer_sys::fuzz_target!(|archive: &[u8]| iac_ls::fuzzing::exercise_archive(archive));
