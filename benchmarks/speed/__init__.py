"""The speed benchmark. `benchmarks/speed.sh` installs its peers and runs it."""
