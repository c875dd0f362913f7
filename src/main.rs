//! The `gridwright` command.

fn main() -> std::process::ExitCode {
    gridwright::__main()
}
