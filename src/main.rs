fn main() -> std::process::ExitCode {
    seedscan::internal::run_command_line()
}
