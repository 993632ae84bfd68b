"""Many runs, error against the exact answer, and checking the work of others."""
