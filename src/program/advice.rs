//! Remedies that a compiler's complaint leaves out.

/// How gcc and clang say that the header is missing.
const NO_TESTLIB: [&str; 2] = ["testlib.h: No such file", "testlib.h' file not found"];
const GET_TESTLIB: &str = "testlib.h does not come with refute. Get it from \
https://github.com/MikeMirzayanov/testlib\nand put it beside the source, or name its folder with -I.";
const OPEN_SANDBOX: &str = "The sandbox lets a compiler read only headers and libraries. If you \
trust this source,\nname the folder that it needs with -I, or give --no-sandbox.";

/// Advice goes first, since a report may show only the start of a complaint.
pub fn with_advice(complaint: String, is_sandboxed: bool) -> String {
    if NO_TESTLIB.iter().any(|sign| complaint.contains(sign)) {
        format!("{GET_TESTLIB}\n{complaint}")
    } else if is_sandboxed && complaint.contains("Permission denied") {
        format!("{OPEN_SANDBOX}\n{complaint}")
    } else {
        complaint
    }
}
