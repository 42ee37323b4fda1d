//! The rules of the JVM and of Java that actions must keep to. Nothing here knows of rules or plans.

pub mod convert;
pub mod uses;
pub mod visibility;
