//! Tests that run the binary and judge its output on a real JVM.
