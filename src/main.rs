fn main() -> std::process::ExitCode {
    mergelog::run()
}
