fn main() -> std::process::ExitCode {
    iac_ls::run()
}
