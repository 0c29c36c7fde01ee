"""What widgets are made from: dials, frames and a layout. See docs/architecture.md."""
