use std::process::ExitCode;

fn main() -> ExitCode {
    sidetrack::main()
}
