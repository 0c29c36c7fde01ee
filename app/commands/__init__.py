"""The subcommands of `polyplay`. Each imports what it needs only when it runs."""
