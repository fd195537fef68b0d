fn main() -> std::process::ExitCode {
    seedscan::internal::run_command_line(std::env::args_os()).into()
}
