"""A study: its config, its plan of jobs and the function behind each stage."""
