//! Rules that change the shape of a class leave a program that links, or are refused.

mod random_program;
mod random_rules;
mod random_runs;
mod reweaving;
mod unseen_users;
mod uses;
