//! Physics.
fn main(){}
