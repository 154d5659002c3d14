fn main() -> std::process::ExitCode {
    skill_lint::main()
}
