"""`polyplay serve`: plain Tornado for prebuilt files, in front of a Panel process for live visitors."""
