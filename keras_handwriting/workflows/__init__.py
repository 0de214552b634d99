"""The jobs that the commands and `kh` offer, one module each."""
