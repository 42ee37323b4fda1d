//! Build-time instrumentation for JVM bytecode.
