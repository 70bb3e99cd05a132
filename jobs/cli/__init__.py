"""The command lines of all that runs jobs: flags, messages and exit codes."""
