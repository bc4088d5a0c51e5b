"""One script per page: widgets in, core calls, pictures out."""
